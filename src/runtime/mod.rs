//! Many agents on one clock.

mod backlog;
mod bookmark;
mod calendar;
mod crowd;
mod keys;
mod log;
mod machine;
mod observe;
#[cfg(feature = "parallel")]
mod parallel;
mod profile;
mod schedule;
mod spawn;
mod tap;
mod tickets;
mod turn;

use std::fmt;
use std::time::Duration;

use crate::engine::{AgentId, Output, Status};
use crate::error::Result;
use crate::signature::Signatures;
use crate::task::{Game, Tasks};
use crate::tree::Tree;
use crate::value::Entity;

pub(crate) use bookmark::Bookmark;
pub(crate) use calendar::{Calendar, Turns};
pub(crate) use crowd::{Crowd, Ledger, Member, Moment, Pace, Trees, slot_of};
pub use keys::{Key, KeyName};
pub(crate) use log::{Entry, Log};
pub(crate) use machine::Machine;
pub use observe::Observation;
pub use profile::NodeCost;
use profile::Tally;
use schedule::Schedule;
pub use spawn::Spawn;
pub(crate) use tap::{Earlier, Jump, JumpCause, Sink, Subject, Tap};
use turn::Worker;

/// Runs agents: spawn them, write their keys, and tick.
///
/// A method that takes an [`AgentId`] refuses a stale one with
/// [`ErrorKind::Stale`](crate::ErrorKind::Stale). If a task panics and the game catches that, every
/// method that can fail, except [`Runtime::dump`], gives
/// [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned) until the runtime is restored or rolled
/// back. Dropping a runtime calls no task.
pub struct Runtime<G: Game + ?Sized> {
    pub(crate) tasks: Tasks<G>,
    pub(crate) machine: Machine,
}

impl<G: Game + ?Sized> Runtime<G> {
    /// A runtime with no agents, a clock at zero and the seed 0.
    pub fn new(tasks: Tasks<G>) -> Self {
        Self::with_seed(tasks, 0)
    }

    /// As [`Runtime::new`], with the seed that its agents' seeds are made from.
    pub fn with_seed(tasks: Tasks<G>, seed: u64) -> Self {
        Self { tasks, machine: Machine::new(seed) }
    }

    /// What trees for this runtime are checked against.
    pub fn signatures(&self) -> &Signatures {
        self.tasks.signatures()
    }

    /// Takes what agents have emitted and logged, in agent order within each tick. A rollback or a
    /// restore drops what is still waiting from the ticks that it undoes.
    pub fn drain(&mut self) -> impl Iterator<Item = Output> + '_ {
        self.machine.drain_outputs()
    }

    /// The game time.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.machine.crowd.ledger.now.time)
    }

    /// How many times the clock has moved. The first tick is tick 1.
    pub fn ticks(&self) -> u64 {
        self.machine.crowd.ledger.now.tick
    }

    /// The agents, in spawn order.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.machine.crowd.living().map(|member| member.agent.id)
    }

    /// Whether an agent exists.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.machine.crowd.index(agent).is_ok()
    }

    /// How many agents are due. The others cost nothing until a key, an event or a timer wakes
    /// them.
    pub fn awake(&self) -> usize {
        self.machine.crowd.schedule.count()
    }

    /// The trees that have agents.
    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.machine.crowd.trees.iter()
    }

    /// The tree that an agent runs.
    pub fn tree(&self, agent: AgentId) -> Result<&Tree> {
        Ok(self.machine.subject(agent)?.tree)
    }

    /// The game's id for an agent.
    pub fn entity(&self, agent: AgentId) -> Result<Entity> {
        Ok(self.machine.subject(agent)?.agent.entity)
    }

    /// What an agent's root answered on its last tick. `None` before its first.
    pub fn status(&self, agent: AgentId) -> Result<Option<Status>> {
        Ok(self.machine.subject(agent)?.agent.status)
    }
}

impl<G: Game + ?Sized> fmt::Debug for Runtime<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents = self.machine.crowd.len();
        f.debug_struct("Runtime")
            .field("now", &self.now())
            .field("agents", &agents)
            .finish_non_exhaustive()
    }
}
