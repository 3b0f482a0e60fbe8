//! What only tools read of an agent.

use super::{AgentCopy, AgentView};
use crate::engine::{Nanos, Storage, flag};
use crate::expr::{KeyId, Scope};
use crate::model::{Gate, NodeId};
use crate::value::Value;

/// A node's gates as the `Priority` or `Utility` above it would find them now.
pub enum GateState {
    /// The `When`, `Check`, `Cooldown` and `Failure` nodes that close them.
    Closed(Vec<NodeId>),
    /// `is_new` says that one has opened since it was last noted.
    Open { is_new: bool },
}

impl AgentView<'_> {
    /// Whether an option of a running `Utility` has failed, and is out until its gate opens.
    pub fn is_excluded(self, option: NodeId) -> bool {
        self.has(option, flag::FAILED)
    }

    /// The state of the gates that begin at a node.
    pub fn gate(self, node: NodeId) -> GateState {
        let compiled = self.compiled(node);
        let (open, below) = self.gate_path(node, compiled, true);
        if !open {
            return GateState::Closed(vec![node]);
        }
        let renewed = matches!((compiled.op.gate(), &*compiled.values), (Gate::Change(value), [Storage::Slot(slot)])
            if !self.memory.holds(slot, &self.scope().eval(value)));
        let gates = below.iter().map(|&child| self.gate(child));
        let gate = gates.reduce(|all, next| match (all, next) {
            (GateState::Closed(mut all), GateState::Closed(next)) => {
                all.extend(next);
                GateState::Closed(all)
            }
            (GateState::Open { is_new: true }, _) => GateState::Open { is_new: true },
            (open, GateState::Closed(_)) | (_, open) => open,
        });
        match gate {
            None => GateState::Open { is_new: !self.has(node, flag::OPEN) },
            Some(GateState::Open { is_new }) => GateState::Open { is_new: is_new || renewed },
            Some(closed) => closed,
        }
    }
}

impl AgentCopy {
    pub fn view(&self, now: Nanos) -> AgentView<'_> {
        AgentView { memory: &self.memory, plan: self.tree.plan(), entity: self.entity, now }
    }

    pub fn set_key(&mut self, key: KeyId, value: &Value) {
        self.memory.store(&self.tree.plan().slots[key as usize], value);
    }

    pub fn has_keys_of(&self, other: AgentView<'_>) -> bool {
        let mut slots = self.tree.plan().slots.iter();
        slots.all(|slot| self.memory.holds(slot, &other.memory.load(slot)))
    }
}
