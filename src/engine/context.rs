//! What a task sees of its agent.

use std::fmt;
use std::time::Duration;

use super::random::unit;
use super::{
    Agent, AgentId, CompiledNode, EngineEvent, Nanos, Output, RandomStreams, Scratch, Storage,
    Ticket, Tree, run_number, word,
};
use crate::error::{Error, ErrorKind};
use crate::model::{NodeId, Op, TaskCall};
use crate::signature::{In, Out, Signature};
use crate::value::{Data, Entity, Value};

/// A task's view of its agent during one call.
pub struct Context<'a> {
    tree: &'a Tree,
    compiled: &'a CompiledNode,
    pub(super) node: NodeId,
    pub(super) agent: &'a mut Agent,
    pub(super) scratch: &'a mut Scratch,
    now: Nanos,
    changed: u64,
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context")
            .field("task", &self.signature().name())
            .field("ticket", &self.ticket())
            .finish_non_exhaustive()
    }
}

impl<'a> Context<'a> {
    #[inline]
    pub(super) fn new(
        tree: &'a Tree,
        compiled: &'a CompiledNode,
        node: NodeId,
        agent: &'a mut Agent,
        scratch: &'a mut Scratch,
        now: Nanos,
        changed: u64,
    ) -> Self {
        Self { tree, compiled, node, agent, scratch, now, changed }
    }

    /// Ports from the 64th on share a bit.
    pub(super) fn port_bit(port: u32) -> u64 {
        1 << port.min(63)
    }

    /// An input's value as this call began. In a halt, its value at the call before.
    ///
    /// # Panics
    ///
    /// If `T` does not fit the port's type. A handle from another task's signature panics too, or
    /// reads the wrong port.
    #[inline]
    #[track_caller]
    pub fn get<T: Data>(&self, port: In<T>) -> T {
        let point = match self.compiled.values.get(port.0 as usize) {
            Some(Storage::Slot(slot)) => self.agent.memory.point(slot),
            _ => None,
        };
        let value = match point {
            Some(point) => T::from_value(Value::Vec3(point)),
            None => self.read(port.0).and_then(T::from_value),
        };
        match value {
            Some(value) => value,
            None => self.foreign(port.0),
        }
    }

    /// Whether an input has changed since this run was last called. True at the start.
    pub fn changed<T>(&self, port: In<T>) -> bool {
        self.changed & Self::port_bit(port.0) != 0
    }

    /// Writes an output's key at once. A value that the key refuses, such as a number that is not
    /// finite, is not written, and the game gets an [`Output::Problem`].
    #[inline]
    pub fn set<T: Data>(&mut self, port: Out<T>, value: T) {
        self.write(port.0, value.into());
    }

    /// As [`Context::set`], but a refusal comes back to the task and not to the game.
    pub fn try_set<T: Data>(&mut self, port: Out<T>, value: T) -> Result<(), Error> {
        self.try_write(port.0, value.into())
    }

    /// The game's own id for the agent.
    #[inline]
    pub fn entity(&self) -> Entity {
        self.agent.entity
    }

    /// The runtime's id for the agent.
    #[inline]
    pub fn agent(&self) -> AgentId {
        self.agent.id
    }

    /// The game time, or the agent's own if the game has [scaled](crate::Runtime::set_time_scale) it.
    #[inline]
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.now)
    }

    /// The time since this run was last called, however many ticks that was. Zero at the
    /// start.
    #[inline]
    pub fn dt(&self) -> Duration {
        Duration::from_nanos(
            self.now.saturating_sub(self.word(word::LAST_CALL).unwrap_or(self.now)),
        )
    }

    /// The ticket of this run.
    #[inline]
    pub fn ticket(&self) -> Ticket {
        let run = self.word(word::RUN).unwrap_or(run_number(self.agent.runs));
        Ticket { agent: self.agent.id, run }
    }

    /// A number in `[0, 1)` from the agent's stream for tasks, which snapshots save.
    pub fn random(&mut self) -> f32 {
        unit(self.agent.draw(RandomStreams::task_bits))
    }

    /// A number in `0..count` from the same stream, or 0 if `count` is.
    pub fn random_below(&mut self, count: u32) -> u32 {
        ((u64::from(self.agent.draw(RandomStreams::task_bits)) * u64::from(count)) >> 32) as u32
    }

    /// This context for a shorter time, to hand on by value: into an ECS system, say.
    pub fn reborrow(&mut self) -> Context<'_> {
        Context { agent: self.agent, scratch: self.scratch, ..*self }
    }

    /// `None` for an instant task, which keeps no state between ticks.
    #[inline]
    fn word(&self, index: u32) -> Option<u64> {
        (self.compiled.word_count != 0).then(|| self.agent.word(self.compiled, index))
    }

    pub(crate) fn signature(&self) -> &'a Signature {
        self.tree.model().signature(self.node).expect("a context is made only for a task")
    }

    #[inline]
    pub(crate) fn read(&self, port: u32) -> Option<Value> {
        Some(self.compiled.values.get(port as usize)?.load(&self.agent.memory))
    }

    pub(crate) fn write(&mut self, port: u32, value: Value) {
        if let Err(error) = self.try_write(port, value) {
            self.scratch.outputs.push(Output::Problem { agent: Some(self.agent.id), error });
        }
    }

    fn try_write(&mut self, port: u32, value: Value) -> Result<(), Error> {
        let refused = |cause| {
            Error::new(ErrorKind::WrongType, format!("{}: {cause}", self.tree.place(self.node)))
        };
        let value = self.signature().admit_output(port as usize, value).map_err(refused)?;
        let node = self.node;
        if self.agent.listeners.any() {
            let run = self.ticket().number();
            self.scratch.journal.push(EngineEvent::TaskWrote {
                node,
                run,
                port,
                value: value.clone(),
            });
        }
        if let Op::Task { call: TaskCall { ports, .. } } = &self.compiled.op
            && let Some(key) = ports[port as usize].write
        {
            self.agent.write_as(node, self.tree.plan(), key, value, self.scratch);
        }
        Ok(())
    }

    #[cold]
    #[track_caller]
    fn foreign(&self, port: u32) -> ! {
        panic!(
            "task `{}` has no input number {port} of this handle's type",
            self.signature().name()
        )
    }
}
