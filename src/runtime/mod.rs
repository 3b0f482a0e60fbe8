//! Many agents on one clock.

mod agent_hashes;
#[allow(missing_docs, reason = "public only through `tools`")]
mod agent_ref;
mod agents;
mod attached;
mod backlog;
mod bookmark;
mod core;
mod cuts;
#[cfg(feature = "debug-port")]
#[allow(missing_docs, reason = "public only through `tools`")]
pub(crate) mod debugging;
mod group;
mod inspect;
mod keys;
mod log;
mod observe;
mod observed;
#[cfg(feature = "parallel")]
mod parallel;
mod profile;
mod recorder;
mod retired;
mod schedule;
mod set_each;
mod spawn;
mod store;
mod tick_history;
mod tickets;
mod time_scale;
mod timer_queue;
mod tracker;
mod turn;
mod worker;

use std::fmt;
use std::time::Duration;

use crate::engine::{AgentId, Output, Status, Tree};
use crate::error::Result;
use crate::signature::Signatures;
use crate::task::{Game, Tasks};
use crate::value::Entity;

pub(crate) use self::core::RuntimeCore;
pub use agent_ref::AgentRef;
use agents::Agents;
pub(crate) use agents::Mark;
use attached::Attached;
pub(crate) use bookmark::Bookmark;
use group::Groups;
pub(crate) use group::SavedGroups;
pub use inspect::{Activity, ClaimState, Inspection, KeyState};
pub use keys::{Key, KeyName};
pub(crate) use log::{EventLog, LogEntry};
pub use observe::Observation;
pub use observed::{Observed, Reason};
pub use profile::NodeCost;
use profile::Profile;
pub use recorder::JumpCause;
pub(crate) use recorder::{EarlierPoint, Jump, RecordSink, Recorder};
use schedule::Schedule;
pub use spawn::Spawn;
pub use store::Moment;
pub(crate) use store::{AgentStore, Globals, StoredAgent, TickInterval, Trees, slot_of};
pub(crate) use tick_history::{TickHistory, TickRange};
pub use tracker::KeyTracker;
use worker::{PRELOADED, Worker};

/// Runs agents: spawn them, write their keys, and tick.
///
/// A method that takes an [`AgentId`] refuses a stale one with
/// [`ErrorKind::Stale`](crate::ErrorKind::Stale). If a task panics and the game catches that, every
/// method that can fail, except [`Runtime::dump`], gives
/// [`ErrorKind::Poisoned`](crate::ErrorKind::Poisoned) until the runtime is restored or rolled
/// back. Dropping a runtime calls no task.
pub struct Runtime<G: Game + ?Sized> {
    pub(crate) tasks: Tasks<G>,
    pub(crate) core: RuntimeCore,
}

impl<G: Game + ?Sized> Runtime<G> {
    /// A runtime with no agents, a clock at zero and the seed 0.
    pub fn new(tasks: Tasks<G>) -> Self {
        Self::with_seed(tasks, 0)
    }

    /// As [`Runtime::new`], with the seed that its agents' seeds are made from.
    pub fn with_seed(tasks: Tasks<G>, seed: u64) -> Self {
        Self { tasks, core: RuntimeCore::new(seed) }
    }

    /// What trees for this runtime are checked against.
    pub fn signatures(&self) -> &Signatures {
        self.tasks.signatures()
    }

    /// Takes what agents have emitted and logged, in agent order within each tick. A rollback or a
    /// restore drops what is still waiting from the ticks that it undoes.
    pub fn drain(&mut self) -> impl Iterator<Item = Output> + '_ {
        self.core.drain_outputs()
    }

    /// The game time.
    pub fn now(&self) -> Duration {
        Duration::from_nanos(self.core.store.globals.now.time)
    }

    /// How many times the clock has moved. The first tick is tick 1.
    pub fn ticks(&self) -> u64 {
        self.core.store.globals.now.tick
    }

    /// The agents, in spawn order.
    pub fn agents(&self) -> impl Iterator<Item = AgentId> + '_ {
        self.core.store.living().map(|stored| stored.agent.id)
    }

    /// Whether an agent exists.
    pub fn contains(&self, agent: AgentId) -> bool {
        self.core.store.index(agent).is_ok()
    }

    /// How many agents are due. The others cost nothing until a key, an event or a timer wakes
    /// them.
    pub fn awake(&self) -> usize {
        self.core.store.schedule.count()
    }

    /// The trees that have agents.
    pub fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.core.store.trees.iter()
    }

    /// The tree that an agent runs.
    pub fn tree(&self, agent: AgentId) -> Result<&Tree> {
        Ok(self.core.agent_ref(agent)?.tree)
    }

    /// The game's id for an agent.
    pub fn entity(&self, agent: AgentId) -> Result<Entity> {
        Ok(self.core.agent_ref(agent)?.agent.entity)
    }

    /// What an agent's root answered on its last tick. `None` before its first.
    pub fn status(&self, agent: AgentId) -> Result<Option<Status>> {
        Ok(self.core.agent_ref(agent)?.agent.status)
    }
}

impl<G: Game + ?Sized> fmt::Debug for Runtime<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let agents = self.core.store.len();
        f.debug_struct("Runtime")
            .field("now", &self.now())
            .field("agents", &agents)
            .finish_non_exhaustive()
    }
}
