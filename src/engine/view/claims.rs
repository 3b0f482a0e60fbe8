//! Reading an agent's claims.

use super::AgentView;
use crate::engine::{CompiledNode, Pool, Storage, claim_value, word};
use crate::model::NodeId;
use crate::value::{List, Value};

/// A `Claim` that has a place in a queue, or an element.
#[derive(Clone, Debug, PartialEq)]
pub struct ClaimView {
    pub node: NodeId,
    pub pool: Pool,
    /// The tick in which it asked.
    pub asked: u64,
    /// The elements that it would take, best first. `None` if there are none, or it is passed over.
    pub wanted: Option<List>,
    /// Unset while it waits.
    pub element: Value,
}

impl ClaimView {
    pub(in crate::engine) fn wanted(from: Value) -> Option<List> {
        if let Value::List(list) = from
            && !list.is_empty()
        {
            Some(list)
        } else {
            None
        }
    }
}

impl AgentView<'_> {
    /// In the order of the tree.
    pub fn claims(self) -> impl Iterator<Item = ClaimView> {
        self.plan.claims.iter().filter_map(move |&(node, _)| self.claim(node))
    }

    /// `node` is a `Claim`. `None` if it is not running, or has been revoked.
    pub fn claim(self, node: NodeId) -> Option<ClaimView> {
        self.is_running(node).then(|| self.claim_of_started(node))?
    }

    /// As `claim`, for one that is in its first tick or being halted, and so not marked as running.
    pub(in crate::engine) fn claim_of_started(self, node: NodeId) -> Option<ClaimView> {
        let compiled = self.compiled(node);
        let word = |index| self.memory.u64(compiled.word_offset(index));
        let value = |index| self.claim_value(compiled, index);
        let Value::Text(name) = value(claim_value::POOL) else { return None };
        (word(word::REVOKED) == 0).then(|| ClaimView {
            node,
            pool: Pool { name, everyone: word(word::EVERYONE) != 0 },
            asked: word(word::ASKED),
            wanted: ClaimView::wanted(value(claim_value::WANTED)),
            element: value(claim_value::ELEMENT),
        })
    }

    pub(in crate::engine) fn claim_value(self, compiled: &CompiledNode, index: usize) -> Value {
        match &compiled.values[index] {
            Storage::Slot(slot) => self.memory.load(slot),
            Storage::Constant(value) => value.clone(),
        }
    }
}
