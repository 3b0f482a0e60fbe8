//! An agent's side of its claims. This is their whole state: the runtime's pools are an index of it.

use super::{Agent, ClaimView, CompiledNode, EngineEvent, Poll, Storage, Tree, claim_value, word};
use crate::value::Value;

impl Agent {
    /// Those that have a place or an element, in the order of the tree.
    pub(crate) fn claims<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = ClaimView> {
        self.view(tree, 0).claims()
    }

    /// The engine does not know the tick's number, so the runtime gives it to those that have just
    /// asked. One from a clock that was ahead counts as having just asked too.
    pub(crate) fn date_claims(&mut self, tree: &Tree, tick: u64) {
        for &(node, _) in &tree.plan().claims {
            let compiled = &tree.plan().nodes[node as usize];
            if self.is_running(node) && self.word(compiled, word::ASKED) > tick {
                self.set_word(compiled, word::ASKED, tick);
            }
        }
    }

    /// Gives a waiting claim one of the elements that it wants.
    pub(crate) fn grant(&mut self, tree: &Tree, claim: ClaimView, element: Value) -> EngineEvent {
        let compiled = &tree.plan().nodes[claim.node as usize];
        self.set_claim_value(compiled, claim_value::WANTED, &Value::Unset);
        self.set_claim_value(compiled, claim_value::ELEMENT, &element);
        self.wake.poll = Poll::WALK;
        EngineEvent::Granted { node: claim.node, pool: claim.pool, element }
    }

    pub(crate) fn revoke(&mut self, tree: &Tree, claim: ClaimView) -> EngineEvent {
        let compiled = &tree.plan().nodes[claim.node as usize];
        self.set_word(compiled, word::REVOKED, 1);
        self.wake.poll = Poll::WALK;
        EngineEvent::Revoked { node: claim.node, pool: claim.pool, element: claim.element }
    }

    pub(super) fn set_claim_value(&mut self, compiled: &CompiledNode, index: usize, value: &Value) {
        if let Storage::Slot(slot) = &compiled.values[index] {
            self.memory.store(slot, value);
        }
    }
}
