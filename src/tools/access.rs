//! Access to the private parts of released types. These are free functions, so that the types
//! gain no methods.

use std::io;
use std::path::Path;

use crate::engine::{AgentCopy, AgentId, EngineEvent, Pool, Tree};
use crate::error::{Error, Result};
use crate::model::Model;
use crate::runtime::{AgentRef, JumpCause, Moment, Observation, Runtime};
use crate::task::Game;
use crate::trace::{Replay, ReplayEvent, Replayed};
use crate::value::{Entity, Value};

/// A tree's nodes, keys, events and files.
pub fn model_of(tree: &Tree) -> &Model {
    tree.model()
}

/// An agent as it is now.
pub fn agent_ref<G: Game + ?Sized>(runtime: &Runtime<G>, agent: AgentId) -> Result<AgentRef<'_>> {
    runtime.core.agent_ref(agent)
}

/// The entity of the agent that holds an element of a pool, as the members of `group` know that.
pub fn holder_of<G: Game + ?Sized>(
    runtime: &Runtime<G>,
    group: u64,
    pool: &Pool,
    element: &Value,
) -> Option<Entity> {
    Some(runtime.core.store.holder(group, pool, element)?.entity)
}

/// As [`Runtime::observations`], with the engine's decisions and the agents' whole states.
pub fn all_observations<G: Game + ?Sized>(runtime: &mut Runtime<G>) -> Vec<Observation> {
    runtime.all_observations().collect()
}

/// As [`Replay::run`], and tells `follower` what the agent does.
pub fn follow_replay(
    replay: &Replay,
    follower: &mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
) -> Result<Replayed> {
    replay.run_followed(follower)
}

/// The error for a file that cannot be read.
pub fn read_error(path: &Path, cause: &io::Error) -> Error {
    Error::io("read", path, cause)
}

/// The contents of an [`Observation`].
#[derive(Clone, Copy)]
pub struct ObservationView<'a> {
    /// When it happened.
    pub at: Moment,
    /// The tree that the event's nodes and keys belong to.
    pub tree: &'a Tree,
    /// What happened.
    pub event: &'a EngineEvent,
    /// For [`EngineEvent::Began`], the agent's whole state.
    pub state: Option<&'a AgentCopy>,
    /// Why that state replaced another.
    pub jump: Option<JumpCause>,
}

impl<'a> ObservationView<'a> {
    /// Borrows an observation's parts.
    pub fn of(observation: &'a Observation) -> Self {
        let Observation { at, tree, event, state, jump, .. } = observation;
        Self { at: *at, tree, event, state: state.as_deref(), jump: *jump }
    }
}
