//! Reading an agent without knowing its bytes.

mod claims;
#[cfg(feature = "unstable-tools")]
pub(super) mod inspect;

use std::fmt;
use std::slice;

use super::nodes::{outro, pause};
use super::{Agent, CompiledNode, KeyStore, Memory, Nanos, Plan, Tree, flag, reached, word};
use crate::expr::{KeyId, Scope};
use crate::model::{Gate, NodeId, Op};
use crate::value::{Entity, Value};

pub use claims::ClaimView;

/// An agent at one moment.
#[derive(Clone, Copy)]
pub struct AgentView<'a> {
    memory: &'a Memory,
    plan: &'a Plan,
    entity: Entity,
    now: Nanos,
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

    pub fn is_running(self, node: NodeId) -> bool {
        self.has(node, flag::RUNNING)
    }

    /// The margin that a running `Utility` read as it started.
    pub fn margin(self, utility: NodeId) -> f32 {
        f32::from_bits(self.memory.u64(self.compiled(utility).words + 8 * word::MARGIN) as u32)
    }

    /// A running `Commit` below a node, other than one that is set aside.
    #[inline]
    pub fn running_commit(self, node: NodeId) -> Option<NodeId> {
        let mut commits = self.plan.below(node, &self.plan.commits).iter().copied();
        commits.find(|&id| self.is_running(id) && self.set_aside_by(id).is_none())
    }

    /// Whether a running `Pause` has set its child aside.
    pub fn is_paused(self, pause: NodeId) -> bool {
        self.memory.u32(self.compiled(pause).cursor) as usize == pause::MEANWHILE
    }

    /// Each node above a running node, from its parent up, with the child that leads down to it.
    fn ancestors(self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId)> {
        let step = move |child| Some((self.compiled(child).parent?, child));
        std::iter::successors(step(node), move |&(parent, _)| step(parent))
    }

    /// The nearest `Pause` that has set a running node aside.
    pub fn set_aside_by(self, node: NodeId) -> Option<NodeId> {
        let pauses = |&(above, child): &(NodeId, NodeId)| {
            let compiled = self.compiled(above);
            matches!(compiled.op, Op::Pause { .. })
                && child == compiled.children[pause::CHILD]
                && self.is_paused(above)
        };
        self.ancestors(node).find(pauses).map(|(above, _)| above)
    }

    /// Whether a node is waiting for the exits below it.
    pub fn is_winding_down(self, node: NodeId) -> bool {
        self.compiled(node).has_outro && self.has(node, flag::WINDING)
    }

    /// The nearest node whose wind-down a running node waits in. An exit runs, and does not wait.
    pub fn wound_down_by(self, node: NodeId) -> Option<NodeId> {
        let is_exit = |&(above, child): &(NodeId, NodeId)| {
            let compiled = self.compiled(above);
            matches!(compiled.op, Op::Outro { .. }) && child == compiled.children[outro::EXIT]
        };
        let mut below_exit = self.ancestors(node).take_while(|step| !is_exit(step));
        below_exit.find(|&(above, _)| self.has(above, flag::WINDING)).map(|(above, _)| above)
    }

    /// Whether a running node is still ticked: it is neither set aside nor waiting in a wind-down.
    pub fn is_active(self, node: NodeId) -> bool {
        self.set_aside_by(node).is_none() && self.wound_down_by(node).is_none()
    }

    /// When a `Cooldown` stops, or stopped, cooling. Zero if it never cooled.
    pub fn cooldown_end(self, node: NodeId) -> Nanos {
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
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code, reason = "only tools read it"))]
pub struct AgentCopy {
    tree: Tree,
    memory: Memory,
    entity: Entity,
    /// Whether its root had been ticked since it was spawned or reset.
    pub has_run: bool,
    /// How many of its waiting events were told. Those are handled first.
    pub told: usize,
}

impl AgentCopy {
    pub(crate) fn new(agent: &Agent, tree: &Tree) -> Self {
        let (memory, has_run) = (agent.memory.clone(), agent.status.is_some());
        let told = agent.queues.as_ref().map_or(0, |queues| queues.told);
        Self { tree: tree.clone(), memory, entity: agent.entity, has_run, told }
    }
}

impl fmt::Debug for AgentCopy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgentCopy").finish_non_exhaustive()
    }
}
