//! One agent's state.

use std::fmt;

use super::{Bound, Happening, NEVER, Nanos, Status, Streams, TaskState, reached};
use crate::expr::{KeyId, Scope};
use crate::tree::{Mask, NodeId, Plan, Step, Tree, key_bit};
use crate::value::portable::{Number, Portable};
use crate::value::{Entity, Memory, Value};

/// An agent of a [`Runtime`](crate::Runtime). The id of a despawned agent is refused for good.
/// Ids survive snapshots.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(transparent)]
pub struct AgentId(pub(crate) u64);

impl AgentId {
    /// The id as a number, which is never zero.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`AgentId::to_bits`]. Any other number gives an id that is refused.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Portable for AgentId {
    type Form = Number;

    fn to_form(&self) -> Number {
        Number(self.0)
    }

    fn from_form(form: Number) -> Self {
        Self(form.0)
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.0)
    }
}

/// The bits of a node's flag byte. Snapshots store them.
pub(crate) mod flag {
    pub(crate) const RUNNING: u8 = 1;
    /// The gate that ends at this node was open when it was last noted.
    pub(crate) const OPEN: u8 = 2;
    /// A `Once` whose child has succeeded.
    pub(crate) const DONE: u8 = 4;
    /// Set by a `Parallel`, `Utility` or `RandomSelector` on a child that has ended.
    pub(crate) const SUCCEEDED: u8 = 8;
    pub(crate) const FAILED: u8 = 16;
    /// A reactive node whose earlier children did nothing when they last ran.
    pub(crate) const QUIET: u8 = 32;
    /// A task whose ticket has been finished, and with which result.
    pub(crate) const FINISHED: u8 = 64;
    pub(crate) const FINISHED_WELL: u8 = 128;
}

/// What an agent needs on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Poll(pub NodeId);

impl Poll {
    pub(crate) const NOTHING: Self = Self(NodeId::MAX);
    pub(crate) const WALK: Self = Self(NodeId::MAX - 1);

    /// The one task that it needs updated.
    #[inline]
    pub(crate) fn task(self) -> Option<NodeId> {
        (self.0 < Self::WALK.0).then_some(self.0)
    }
}

/// What would give an agent's next walk something to do.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub(crate) struct Rest {
    /// What has changed since its last walk began.
    pub changed: Mask,
    pub watch: Mask,
    pub deadline: Nanos,
    pub poll: Poll,
}

impl Rest {
    /// For an agent of which nothing is known: look at everything.
    pub(crate) const AWAKE: Self =
        Self { changed: !0, watch: !0, deadline: NEVER, poll: Poll::WALK };

    #[inline]
    pub(crate) fn is_disturbed(&self, now: Nanos) -> bool {
        self.changed & self.watch != 0 || reached(now, self.deadline)
    }

    #[inline]
    pub(crate) fn is_due(&self, now: Nanos) -> bool {
        self.poll != Poll::NOTHING || self.is_disturbed(now)
    }
}

/// Who is watching an agent, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Detail(u8);

impl Detail {
    /// A recorder wants tasks and writes.
    pub(crate) const CALLS: Self = Self(1);
    /// An observer wants every node too.
    pub(crate) const NODES: Self = Self(2);

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn set(&mut self, other: Self, on: bool) {
        self.0 = if on { self.0 | other.0 } else { self.0 & !other.0 };
    }
}

pub(crate) struct Agent {
    pub id: AgentId,
    pub entity: Entity,
    pub memory: Memory,
    pub rest: Rest,
    /// How many tasks it has started.
    pub runs: u64,
    pub random: Streams,
    /// The root's result on its last tick.
    pub status: Option<Status>,
    pub detail: Detail,
    /// These two are the schedule's. They fill this struct's padding, which keeps a member of a
    /// crowd to two cache lines. Its turn came, but the budget did not reach it:
    pub owed: bool,
    /// The schedule holds an alarm for its deadline.
    pub alarmed: bool,
    pub queues: Option<Box<Queues>>,
}

/// What only some trees need.
#[derive(Clone, Default)]
pub(crate) struct Queues {
    /// Waiting events with their payloads.
    pub events: Vec<(u32, Value)>,
    /// The state of each running task that has any.
    pub states: Vec<(NodeId, Box<dyn TaskState>)>,
    /// Outputs that came with finished tickets: node, port and value.
    pub results: Vec<(NodeId, u32, Value)>,
}

impl Clone for Agent {
    fn clone(&self) -> Self {
        Self { memory: self.memory.clone(), queues: self.queues.clone(), ..*self }
    }

    fn clone_from(&mut self, other: &Self) {
        let (mut memory, mut queues) = (std::mem::take(&mut self.memory), self.queues.take());
        memory.clone_from(&other.memory);
        match (&mut queues, &other.queues) {
            (Some(own), Some(other)) => {
                own.events.clone_from(&other.events);
                own.states.clone_from(&other.states);
                own.results.clone_from(&other.results);
            }
            _ => queues.clone_from(&other.queues),
        }
        *self = Self { memory, queues, ..*other };
    }
}

impl Agent {
    /// The most events that wait for one agent.
    pub(crate) const EVENT_LIMIT: usize = 4096;

    /// It has no id until it joins a crowd.
    pub(crate) fn new(entity: Entity, random: Streams, tree: &Tree) -> Self {
        let (memory, rest, detail) = (tree.plan().fresh.clone(), Rest::AWAKE, Detail::default());
        Self {
            id: AgentId(0),
            entity,
            memory,
            rest,
            runs: 0,
            random,
            status: None,
            owed: false,
            alarmed: false,
            detail,
            queues: None,
        }
    }

    /// Makes room for its tasks' states now, so that no tick has to.
    pub(crate) fn reserve(&mut self, bound: &Bound) {
        if bound.tree.plan().lasting.iter().any(|&node| bound.tasks[node as usize].stateful) {
            self.queues().states.reserve_exact(bound.tree.plan().lanes as usize);
        }
    }

    /// For an agent that runs nothing.
    pub(crate) fn reset(&mut self, tree: &Tree) {
        self.memory.clone_from(&tree.plan().fresh);
        (self.rest, self.status) = (Rest::AWAKE, None);
        self.queues.iter_mut().for_each(|queues| queues.events.clear());
    }

    pub(crate) fn queues(&mut self) -> &mut Queues {
        self.queues.get_or_insert_default()
    }

    #[inline]
    pub(crate) fn scope<'a>(&'a self, plan: &'a Plan) -> Scope<'a> {
        Scope { memory: &self.memory, slots: &plan.slots, entity: self.entity }
    }

    #[inline]
    pub(crate) fn has(&self, node: NodeId, flags: u8) -> bool {
        self.memory.u8(node) & flags != 0
    }

    #[inline]
    pub(crate) fn is_running(&self, node: NodeId) -> bool {
        self.has(node, flag::RUNNING)
    }

    #[inline]
    pub(crate) fn mark(&mut self, node: NodeId, flags: u8, on: bool) {
        let byte = &mut self.memory.bytes[node as usize];
        *byte = if on { *byte | flags } else { *byte & !flags };
    }

    #[inline]
    pub(crate) fn cursor(&self, step: &Step) -> usize {
        self.memory.u32(step.cursor) as usize
    }

    #[inline]
    pub(crate) fn set_cursor(&mut self, step: &Step, index: usize) {
        self.memory.set_u32(step.cursor, index as u32);
    }

    #[inline]
    pub(crate) fn word(&self, step: &Step, index: u32) -> u64 {
        self.memory.u64(step.words + 8 * index)
    }

    #[inline]
    pub(crate) fn set_word(&mut self, step: &Step, index: u32, word: u64) {
        self.memory.set_u64(step.words + 8 * index, word);
    }

    #[inline]
    pub(crate) fn read(&self, plan: &Plan, key: KeyId) -> Value {
        self.memory.load(&plan.slots[key as usize])
    }

    /// Whether anyone has written the key. One that nobody has written follows its declaration
    /// when the tree is edited.
    #[inline]
    pub(crate) fn is_written(&self, plan: &Plan, key: KeyId) -> bool {
        self.has(plan.written + key / 8, 1 << (key % 8))
    }

    #[inline]
    pub(crate) fn set_written(&mut self, plan: &Plan, key: KeyId, on: bool) {
        self.mark(plan.written + key / 8, 1 << (key % 8), on);
    }

    /// Writes a value of the key's type. Returns whether that is news to an observer.
    #[inline]
    pub(crate) fn write(&mut self, plan: &Plan, key: KeyId, value: &Value) -> bool {
        let slot = &plan.slots[key as usize];
        let changed = !self.memory.holds(slot, value);
        if changed {
            self.memory.store(slot, value);
            self.rest.changed |= key_bit(key);
        }
        let first = !self.is_written(plan, key);
        self.set_written(plan, key, true);
        changed || first
    }

    /// As `write`, for a node.
    #[inline]
    pub(crate) fn write_as(
        &mut self,
        node: NodeId,
        plan: &Plan,
        key: KeyId,
        value: Value,
        journal: &mut Vec<Happening>,
    ) {
        if self.write(plan, key, &value) && self.detail.any() {
            journal.push(Happening::Wrote { key, value, by: Some(node) });
        }
    }
}
