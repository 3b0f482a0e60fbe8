//! One agent's state.

use super::{
    AgentId, AgentView, BoundTask, BoundTree, Clock, CompiledNode, EngineEvent, InlineTest,
    KeyStore, Listeners, Memory, NEVER, Nanos, Plan, Poll, PublicKey, RandomStreams, Request,
    Scratch, Slot, Status, TaskState, Ticket, Tree, WakeConditions, WrittenBit, flag, key_bit,
    word,
};
use crate::expr::KeyId;
use crate::model::NodeId;
use crate::value::{Data, Entity, Value};

/// What a read or a write of a key needs comes first, to lie in one cache line.
#[repr(C)]
pub(crate) struct Agent {
    pub id: AgentId,
    pub(super) memory: Memory,
    pub entity: Entity,
    pub(super) wake: WakeConditions,
    /// The root's result on its last tick.
    pub status: Option<Status>,
    pub listeners: Listeners,
    /// Its interval gave it a turn, but the budget did not reach it. This and `has_timer` belong to
    /// the schedule. They fill padding here, which keeps a stored agent to two cache lines.
    pub turn_pending: bool,
    /// The timer queue holds its deadline.
    pub has_timer: bool,
    /// How many tasks it has started.
    pub(super) runs: u64,
    pub(super) queues: Option<Box<Queues>>,
}

/// What only some trees need.
#[derive(Clone, Default)]
pub(super) struct Queues {
    /// Waiting events with their payloads.
    pub events: Vec<(u32, Value)>,
    /// How many of those, from the first, other agents have told.
    pub told: usize,
    /// The state of each running task that has any.
    pub states: Vec<(NodeId, Box<dyn TaskState>)>,
    /// Outputs that came with finished tickets: node, port and value.
    pub results: Vec<(NodeId, u32, Value)>,
    pub clock: Option<Clock>,
}

impl Queues {
    /// As `clone_from`, into the room that it has.
    #[inline]
    fn copy_from(&mut self, other: &Self) {
        let Self { events, told, states, results, clock } = self;
        (*told, *clock) = (other.told, other.clock);
        // Between ticks these are nearly always empty.
        if events.len() | other.events.len() | results.len() | other.results.len() != 0 {
            events.clone_from(&other.events);
            results.clone_from(&other.results);
        }
        states.truncate(other.states.len());
        for (own, (node, state)) in states.iter_mut().zip(&other.states) {
            own.0 = *node;
            own.1.clone_from(state);
        }
        if states.len() < other.states.len() {
            states.extend_from_slice(&other.states[states.len()..]);
        }
    }
}

impl Clone for Agent {
    fn clone(&self) -> Self {
        Self { memory: self.memory.clone(), queues: self.queues.clone(), ..*self }
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        let Self {
            id,
            entity,
            memory,
            wake,
            runs,
            status,
            listeners,
            turn_pending,
            has_timer,
            queues,
        } = self;
        (*id, *entity, *wake, *runs) = (other.id, other.entity, other.wake, other.runs);
        (*status, *listeners) = (other.status, other.listeners);
        (*turn_pending, *has_timer) = (other.turn_pending, other.has_timer);
        memory.copy_from(&other.memory);
        match (&mut *queues, &other.queues) {
            (Some(own), Some(other)) => own.copy_from(other),
            _ => queues.clone_from(&other.queues),
        }
    }
}

impl Agent {
    /// The most events that wait for one agent.
    pub(crate) const EVENT_LIMIT: usize = 4096;

    /// It has no id until it is added to a store.
    #[inline]
    pub(crate) fn new(entity: Entity, seed: u64, tree: &Tree) -> Self {
        let (memory, wake, listeners) =
            (tree.plan().fresh.clone(), WakeConditions::AWAKE, Listeners::default());
        let mut agent = Self {
            id: AgentId(0),
            entity,
            memory,
            wake,
            runs: 0,
            status: None,
            turn_pending: false,
            has_timer: false,
            listeners,
            queues: None,
        };
        agent.set_random(RandomStreams::new(seed));
        agent
    }

    /// Makes room for its tasks' states now, so that no tick has to.
    pub(crate) fn reserve(&mut self, bound: &BoundTree) {
        if bound.tree.plan().lasting.iter().any(|&node| bound.tasks[node as usize].stateful) {
            self.queues().states.reserve_exact(bound.tree.plan().lasting_tasks as usize);
        }
    }

    /// For an agent that runs nothing. Its shared keys stay.
    pub(crate) fn reset(&mut self, tree: &Tree) {
        let plan = tree.plan();
        let written = tree.shared_keys().filter(|&(key, _)| self.is_written(plan, key));
        let shared: Vec<_> = written.map(|(key, _)| (key, self.read(plan, key))).collect();
        let random = self.random();
        self.memory.copy_from(&plan.fresh);
        self.set_random(random);
        shared.iter().for_each(|(key, value)| _ = self.write(plan, *key, value));
        (self.wake, self.status) = (WakeConditions::AWAKE, None);
        if let Some(queues) = &mut self.queues {
            queues.events.clear();
            queues.told = 0;
        }
    }

    /// Frees the memory of an agent that has been despawned.
    pub(crate) fn discard(&mut self) {
        (self.memory, self.queues) = Default::default();
    }

    /// Takes on another's state. Its id, its listeners, its clock and its turn stay.
    pub(crate) fn replace_with(&mut self, mut new: Self) {
        new.set_clock(self.clock());
        *self =
            Self { id: self.id, listeners: self.listeners, turn_pending: self.turn_pending, ..new };
    }

    pub(crate) fn set_entity(&mut self, entity: Entity) {
        if self.entity != entity {
            (self.entity, self.wake) = (entity, WakeConditions::AWAKE);
        }
    }

    #[inline]
    pub(crate) fn view<'a>(&'a self, tree: &'a Tree, now: Nanos) -> AgentView<'a> {
        AgentView::new(self, tree.plan(), now)
    }

    #[inline]
    pub(crate) fn is_running(&self, node: NodeId) -> bool {
        self.has(node, flag::RUNNING)
    }

    /// Whether a turn at `now` could do anything.
    #[inline]
    pub(crate) fn is_due(&self, now: Nanos) -> bool {
        self.wake.is_due(now)
    }

    /// The one task that needs an update, if that is all that it is due for.
    #[inline(always)]
    pub(crate) fn polled_task(&self, bound: &BoundTree, now: Nanos) -> Option<(NodeId, BoundTask)> {
        let Poll(node) = self.wake.poll;
        let task = *bound.tasks.get(node as usize)?;
        (!self.wake.is_triggered(now)).then_some((node, task))
    }

    /// When time alone will make it due, on its own clock. [`NEVER`] if it will not.
    #[inline]
    pub(crate) fn deadline(&self) -> Nanos {
        self.wake.deadline
    }

    /// Whether a key that it watches has changed since its last turn.
    #[inline]
    pub(crate) fn has_changed_key(&self) -> bool {
        self.wake.changed & self.wake.watch != 0
    }

    #[inline]
    pub(crate) fn key(&self, tree: &Tree, key: KeyId) -> Value {
        self.read(tree.plan(), key)
    }

    /// `None` if the value is not a `T`.
    #[inline(always)]
    pub(crate) fn key_as<T: Data>(&self, key: &PublicKey) -> Option<T> {
        match self.memory.variant(&key.slot) {
            Some(name) => T::from_variant(name),
            None => T::from_value(self.memory.load(&key.slot)),
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, key: &PublicKey, value: &Value) -> bool {
        self.memory.holds(&key.slot, value)
    }

    /// Whether [`Agent::set_key`] would do nothing.
    #[inline(always)]
    pub(crate) fn was_given(&self, key: &PublicKey, value: &Value) -> bool {
        self.holds(key, value) && self.has_bit(key.written)
    }

    /// As `was_given`, but it may say no where that says yes.
    #[inline(always)]
    pub(crate) fn was_given_inline(&self, test: InlineTest, value: &Value) -> bool {
        test.was_given(&self.memory, value)
    }

    /// Writes a value of the key's type. Returns whether that changed it, or was its first write.
    #[inline]
    pub(crate) fn set_key(&mut self, tree: &Tree, key: KeyId, value: &Value) -> bool {
        self.write(tree.plan(), key, value)
    }

    /// As [`Agent::set_key`], for a key that is at hand.
    #[inline(always)]
    pub(crate) fn give(&mut self, key: &PublicKey, value: &Value) {
        self.change(&key.slot, key.id, value);
        self.set_bit(key.written, true);
    }

    /// See [`Memory::preload`]. The number means nothing.
    #[inline]
    pub(crate) fn preload(&self) -> usize {
        let queues = self.queues.as_ref().filter(|_| !self.has_changed_key());
        let queued = queues.map_or(0, |it| it.states.first().map_or(0, |it| it.0 as usize));
        queued | usize::from(self.memory.preload())
    }

    /// As `preload`, for a copy.
    #[inline]
    pub(crate) fn preload_whole(&self) -> usize {
        let state = self.queues.as_ref().and_then(|it| it.states.first());
        let shared = self.memory.shared.first().is_some_and(Value::is_set);
        state.map_or(0, |it| it.0 as usize) | usize::from(self.memory.preload() | u8::from(shared))
    }

    /// As `preload`, for one key. One of another tree does no harm.
    #[inline]
    pub(crate) fn preload_key(&self, key: &PublicKey) -> u8 {
        let byte = |at: u32| self.memory.bytes.get(at as usize).copied().unwrap_or(0);
        byte(key.slot.at) | byte(key.written.at)
    }

    pub(crate) fn has_written(&self, tree: &Tree, key: KeyId) -> bool {
        self.is_written(tree.plan(), key)
    }

    /// Queues an event. False if [`Agent::EVENT_LIMIT`] are waiting.
    pub(crate) fn send(&mut self, event: u32, payload: Value) -> bool {
        let has_room = self.queues().events.len() < Self::EVENT_LIMIT;
        if has_room {
            self.queues().events.push((event, payload));
            self.wake.poll = Poll::WALK;
        }
        has_room
    }

    /// As `send`, but ahead of the game's events.
    pub(crate) fn tell(&mut self, event: u32, payload: Value) -> bool {
        let has_room = self.send(event, payload);
        if has_room {
            let Queues { events, told, .. } = self.queues();
            events[*told..].rotate_right(1);
            *told += 1;
        }
        has_room
    }

    /// The waiting events that other agents have told, with their payloads.
    #[cfg(feature = "unstable-tools")]
    pub(crate) fn told_events(&self) -> &[(u32, Value)] {
        self.queues.as_ref().map_or(&[], |queues| &queues.events[..queues.told])
    }

    /// The tickets that can still be finished, each with its task's node.
    pub(crate) fn tickets<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = (NodeId, Ticket)> {
        let plan = tree.plan();
        let is_open = |&node: &NodeId| {
            self.is_running(node) && !self.has(node, flag::FINISHED | flag::SUSPENDED)
        };
        plan.lasting.iter().copied().filter(is_open).map(|node| {
            (node, Ticket { agent: self.id, run: self.word(&plan.nodes[node as usize], word::RUN) })
        })
    }

    /// Gives the running task at `node` its result, with a value for some of its ports.
    pub(crate) fn finish_task(
        &mut self,
        node: NodeId,
        succeeded: bool,
        outputs: Vec<(u32, Value)>,
    ) {
        for (port, value) in outputs {
            self.queues().results.push((node, port, value));
        }
        self.mark(node, flag::FINISHED, true);
        self.mark(node, flag::FINISHED_WELL, succeeded);
        self.wake.poll = Poll::WALK;
    }

    /// Has the running task at `node` updated in its next tick.
    pub(crate) fn wake_task(&mut self, tree: &Tree, node: NodeId) {
        self.set_word(&tree.plan().nodes[node as usize], word::NEXT_CALL, 0);
        self.wake.poll = Poll::WALK;
    }

    /// Parks every running task.
    pub(crate) fn park_tasks(&mut self, tree: &Tree) {
        let plan = tree.plan();
        for &node in &plan.lasting {
            if self.is_running(node) && !self.has(node, flag::SUSPENDED) {
                self.set_word(&plan.nodes[node as usize], word::NEXT_CALL, NEVER);
            }
        }
    }

    /// The state of the running task at `node`, if it has any.
    pub(crate) fn task_state(&self, node: NodeId) -> Option<&dyn TaskState> {
        let states = &self.queues.as_ref()?.states;
        states.iter().find(|(other, _)| *other == node).map(|(_, state)| &**state)
    }
}

/// The engine's own access, which knows the layout.
impl Agent {
    #[inline]
    pub(super) fn has_events(&self) -> bool {
        self.queues.as_ref().is_some_and(|queues| !queues.events.is_empty())
    }

    pub(super) fn queues(&mut self) -> &mut Queues {
        self.queues.get_or_insert_default()
    }

    #[inline]
    pub(super) fn scope<'a>(&'a self, plan: &'a Plan) -> KeyStore<'a> {
        KeyStore { memory: &self.memory, slots: &plan.slots, entity: self.entity }
    }

    #[inline]
    pub(super) fn has(&self, node: NodeId, flags: u8) -> bool {
        self.memory.u8(node) & flags != 0
    }

    #[inline]
    pub(super) fn mark(&mut self, node: NodeId, flags: u8, on: bool) {
        let byte = self.memory.u8(node);
        self.memory.set_u8(node, if on { byte | flags } else { byte & !flags });
    }

    #[inline]
    pub(super) fn cursor(&self, compiled: &CompiledNode) -> usize {
        self.memory.u32(compiled.cursor) as usize
    }

    #[inline]
    pub(super) fn set_cursor(&mut self, compiled: &CompiledNode, index: usize) {
        self.memory.set_u32(compiled.cursor, index as u32);
    }

    #[inline]
    pub(super) fn word(&self, compiled: &CompiledNode, index: u32) -> u64 {
        self.memory.u64(compiled.word_offset(index))
    }

    #[inline]
    pub(super) fn set_word(&mut self, compiled: &CompiledNode, index: u32, word: u64) {
        self.memory.set_u64(compiled.word_offset(index), word);
    }

    pub(super) fn read(&self, plan: &Plan, key: KeyId) -> Value {
        self.memory.load(&plan.slots[key as usize])
    }

    /// Whether anyone has written the key. One that nobody has written follows its declaration
    /// when the tree is edited.
    #[inline]
    pub(super) fn is_written(&self, plan: &Plan, key: KeyId) -> bool {
        self.has_bit(plan.written[key as usize])
    }

    #[inline(always)]
    fn has_bit(&self, WrittenBit { at, mask }: WrittenBit) -> bool {
        self.memory.key_u8(at) & mask != 0
    }

    #[inline]
    pub(super) fn set_written(&mut self, plan: &Plan, key: KeyId, on: bool) {
        self.set_bit(plan.written[key as usize], on);
    }

    #[inline(always)]
    fn set_bit(&mut self, WrittenBit { at, mask }: WrittenBit, on: bool) {
        let byte = self.memory.key_u8(at);
        self.memory.set_key_u8(at, if on { byte | mask } else { byte & !mask });
    }

    /// Writes a value of the key's type. Returns whether that changed it, or was its first write.
    #[inline]
    pub(super) fn write(&mut self, plan: &Plan, key: KeyId, value: &Value) -> bool {
        self.change(&plan.slots[key as usize], key, value) | self.mark_written(plan, key)
    }

    #[inline(always)]
    fn change(&mut self, slot: &Slot, key: KeyId, value: &Value) -> bool {
        let changed = self.memory.change(slot, value);
        if changed {
            self.wake.changed |= key_bit(key);
        }
        changed
    }

    /// Returns whether this is the key's first write.
    #[inline(always)]
    pub(super) fn mark_written(&mut self, plan: &Plan, key: KeyId) -> bool {
        let first = !self.is_written(plan, key);
        if first {
            self.set_written(plan, key, true);
        }
        first
    }

    /// As `write`, for a node.
    #[inline]
    pub(super) fn write_as(
        &mut self,
        node: NodeId,
        plan: &Plan,
        key: KeyId,
        value: Value,
        scratch: &mut Scratch,
    ) {
        let changed = self.change(&plan.slots[key as usize], key, &value);
        if changed {
            self.share(plan, key, scratch);
        }
        if (changed | self.mark_written(plan, key)) && self.listeners.any() {
            scratch.journal.push(EngineEvent::Wrote { key, value, by: Some(node) });
        }
    }

    /// For a key that a node has changed.
    #[inline(always)]
    pub(super) fn share(&self, plan: &Plan, key: KeyId, scratch: &mut Scratch) {
        if plan.is_shared(key) {
            scratch.request_once(self.id, Request::Share(key));
        }
    }
}
