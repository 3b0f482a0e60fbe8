//! Reading an agent without knowing its bytes.

use std::fmt;
use std::slice;

use super::{
    Agent, CompiledNode, KeyStore, Memory, Nanos, Plan, Storage, Tree, flag, reached, word,
};
use crate::expr::{KeyId, Scope};
use crate::model::{Gate, NodeId};
use crate::value::{Entity, Value};

/// An agent at one moment.
#[derive(Clone, Copy)]
pub(crate) struct AgentView<'a> {
    memory: &'a Memory,
    plan: &'a Plan,
    entity: Entity,
    now: Nanos,
}

/// A node's gates as the `Priority` or `Utility` above it would find them now.
pub(crate) enum GateState {
    /// The `When`, `Check`, `Cooldown` and `Failure` nodes that close them.
    Closed(Vec<NodeId>),
    /// `is_new` says that one has opened since it was last noted.
    Open { is_new: bool },
}

impl<'a> AgentView<'a> {
    #[inline(always)]
    pub(super) fn new(agent: &'a Agent, plan: &'a Plan, now: Nanos) -> Self {
        Self { memory: &agent.memory, plan, entity: agent.entity, now }
    }

    #[inline(always)]
    fn scope(self) -> KeyStore<'a> {
        KeyStore { memory: self.memory, slots: &self.plan.slots, entity: self.entity }
    }

    fn compiled(self, node: NodeId) -> &'a CompiledNode {
        &self.plan.nodes[node as usize]
    }

    #[inline(always)]
    fn has(self, node: NodeId, flags: u8) -> bool {
        self.memory.u8(node) & flags != 0
    }

    pub(crate) fn is_running(self, node: NodeId) -> bool {
        self.has(node, flag::RUNNING)
    }

    /// Whether an option of a running `Utility` has failed, and is out until its gate opens.
    pub(crate) fn is_excluded(self, option: NodeId) -> bool {
        self.has(option, flag::FAILED)
    }

    /// The margin that a running `Utility` read as it started.
    pub(crate) fn margin(self, utility: NodeId) -> f32 {
        f32::from_bits(self.memory.u64(self.compiled(utility).words + 8 * word::MARGIN) as u32)
    }

    /// A running `Commit` below a node.
    #[inline]
    pub(crate) fn running_commit(self, node: NodeId) -> Option<NodeId> {
        self.plan.below(node, &self.plan.commits).iter().copied().find(|&id| self.is_running(id))
    }

    /// When a `Cooldown` stops, or stopped, cooling. Zero if it never cooled.
    pub(crate) fn cooldown_end(self, node: NodeId) -> Nanos {
        self.plan.cooldowns.of(self.compiled(node), &self.scope())
    }

    #[inline]
    pub(super) fn is_cooling(self, compiled: &CompiledNode) -> bool {
        !reached(self.now, self.plan.cooldowns.of(compiled, &self.scope()))
    }

    /// Whether the node's `cond` holds.
    #[inline(always)]
    pub(super) fn holds(self, compiled: &CompiledNode) -> bool {
        let Some(cond) = &compiled.cond else { return true };
        cond.as_range_test()
            .map_or_else(|| cond.holds(&self.scope()), |test| test.holds(self.memory))
    }

    /// One step on the way to a gate: whether the way is still `open` past this node, and the
    /// children by which it goes on. With none, the gate ends here.
    #[inline(always)]
    pub(super) fn gate_path(
        self,
        node: NodeId,
        compiled: &CompiledNode,
        open: bool,
    ) -> (bool, &[NodeId]) {
        let child = |index: usize| compiled.children.get(index).map_or(&[][..], slice::from_ref);
        match compiled.op.gate() {
            Gate::Open => (open, &[]),
            Gate::Closed => (false, &[]),
            Gate::Child(index) => (open, child(index)),
            Gate::Children => (open, &compiled.children),
            Gate::FirstThenSecond => (open, child(usize::from(self.has(node, flag::DONE)))),
            Gate::Condition(_) => (open && self.holds(compiled), child(0)),
            Gate::Cooling => (open && !self.is_cooling(compiled), child(0)),
            Gate::Change(_) => (open, child(0)),
        }
    }

    pub(crate) fn gate(self, node: NodeId) -> GateState {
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

impl Scope for AgentView<'_> {
    fn key(&self, key: KeyId) -> Value {
        self.scope().key(key)
    }

    fn entity(&self) -> Entity {
        self.entity
    }
}

/// A copy of an agent that outlasts the moment at which it was taken.
#[derive(Clone)]
pub(crate) struct AgentCopy {
    tree: Tree,
    memory: Memory,
    entity: Entity,
    /// Whether its root had been ticked since it was spawned or reset.
    pub has_run: bool,
}

impl AgentCopy {
    pub(crate) fn new(agent: &Agent, tree: &Tree) -> Self {
        let (memory, has_run) = (agent.memory.clone(), agent.status.is_some());
        Self { tree: tree.clone(), memory, entity: agent.entity, has_run }
    }

    pub(crate) fn view(&self, now: Nanos) -> AgentView<'_> {
        AgentView { memory: &self.memory, plan: self.tree.plan(), entity: self.entity, now }
    }

    pub(crate) fn set_key(&mut self, key: KeyId, value: &Value) {
        self.memory.store(&self.tree.plan().slots[key as usize], value);
    }

    pub(crate) fn has_keys_of(&self, other: AgentView<'_>) -> bool {
        let mut slots = self.tree.plan().slots.iter();
        slots.all(|slot| self.memory.holds(slot, &other.memory.load(slot)))
    }
}

impl fmt::Debug for AgentCopy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentCopy").finish_non_exhaustive()
    }
}
