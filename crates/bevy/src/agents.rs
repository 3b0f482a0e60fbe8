//! The game's way to its agents, by entity.

use std::collections::BTreeMap;
use std::path::Path;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use ronwood::{AgentId, Data, KeyName, Runtime, Ticket, Tree, Value};
use serde::{Deserialize, Serialize};

use crate::Ecs;
use crate::frame::entity_bits;

/// As many as the runtime lets wait for one agent.
const EVENT_LIMIT: usize = 4096;

/// Reads and writes the keys of entities that have an [`Agent`](crate::Agent).
///
/// An agent is out of reach while its tree loads, and during the tick, which is when tasks and the
/// observers that they trigger run. Writes and events are then kept for its next tick, and a
/// mistake in them comes as a [`Problem`](crate::Problem). The other methods return an error.
#[derive(Resource, Debug)]
pub struct Agents {
    /// `None` until the tasks are complete, and while it is taken out to run them.
    pub(crate) runtime: Option<Runtime<Ecs>>,
    pub(crate) states: EntityHashMap<AgentState>,
    /// In the order added. An entry whose state is not `Waiting` is left over, and is skipped.
    pub(crate) waiting: Vec<Entity>,
    /// Agents that have lost their component and are still to be halted.
    pub(crate) removed: Vec<(Entity, AgentId)>,
    /// Agents that are still to be moved, each with its new group.
    pub(crate) regrouped: Vec<(Entity, u64)>,
    pub(crate) deferred: EntityHashMap<DeferredInputs>,
    /// The running agents that have deferred inputs.
    pub(crate) with_deferred: Vec<Entity>,
    pub(crate) finished: Vec<FinishedTask>,
    /// Set while the game puts its world back. No task runs then.
    pub(crate) is_suspended: bool,
    /// The entities whose names the debug port has yet to be given. `None` stands for all.
    #[cfg(feature = "debug-port")]
    pub(crate) unnamed: Option<Vec<Entity>>,
}

#[derive(Debug)]
pub(crate) enum AgentState {
    /// `refused` is the version of its tree with which it could not start.
    Waiting {
        refused: Option<Tree>,
    },
    Running(AgentId),
}

/// Writes and events that wait until their agent can take them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct DeferredInputs {
    pub keys: BTreeMap<String, Value>,
    pub events: Vec<(String, Value)>,
}

/// How a component task ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FinishedTask {
    #[serde(with = "entity_bits")]
    pub entity: Entity,
    pub ticket: Ticket,
    pub succeeded: bool,
    pub outputs: Vec<(String, Value)>,
}

impl Agents {
    pub(crate) fn new() -> Self {
        Self {
            runtime: None,
            states: EntityHashMap::default(),
            waiting: Vec::new(),
            removed: Vec::new(),
            regrouped: Vec::new(),
            deferred: EntityHashMap::default(),
            with_deferred: Vec::new(),
            finished: Vec::new(),
            is_suspended: false,
            #[cfg(feature = "debug-port")]
            unnamed: None,
        }
    }

    /// Writes a key. `None` unsets a `Vec3` or an `Entity`. Writing the value that it already has
    /// wakes nobody, so a sensing system may write on every tick. A shared key is written for the
    /// whole [`Group`](crate::Group).
    ///
    /// # Errors
    ///
    /// If the entity has no agent, its tree has no such key, or the value does not fit.
    pub fn set<T: Into<Value>>(
        &mut self,
        entity: Entity,
        key: impl KeyName<T>,
        value: T,
    ) -> Result {
        match (self.lookup(entity)?, &mut self.runtime) {
            (Some(id), Some(runtime)) => runtime.set(id, key, value)?,
            _ => {
                let deferred = self.deferred(entity);
                deferred.keys.insert(key.name().to_owned(), value.into());
            }
        }
        Ok(())
    }

    /// Sends an event to an agent's tree. Give `()` for no payload.
    ///
    /// # Errors
    ///
    /// If the entity has no agent, its tree has no such event, the payload does not fit, or 4,096
    /// events are already waiting.
    pub fn send(&mut self, entity: Entity, event: &str, payload: impl Into<Value>) -> Result {
        match (self.lookup(entity)?, &mut self.runtime) {
            (Some(id), Some(runtime)) => runtime.send(id, event, payload)?,
            _ => {
                let events = &mut self.deferred(entity).events;
                if events.len() >= EVENT_LIMIT {
                    let cause = format!("agent {entity} has the limit of {EVENT_LIMIT} waiting");
                    return Err(format!("cannot send `{event}`: {cause}").into());
                }
                events.push((event.to_owned(), payload.into()));
            }
        }
        Ok(())
    }

    /// Reads a key. Read one that may be unset as an `Option`.
    ///
    /// # Errors
    ///
    /// If the agent is out of reach, its tree has no such key, or the value is not a `T`.
    pub fn get<T: Data>(&self, entity: Entity, key: impl KeyName<T>) -> Result<T> {
        let id = self.started(entity)?;
        Ok(self.runtime.as_ref().ok_or(IN_TICK)?.get(id, key)?)
    }

    /// Writes what [`Agent::record_last`](crate::Agent::record_last) has kept as a trace.
    ///
    /// # Errors
    ///
    /// If the agent is out of reach or keeps nothing, or the file cannot be written.
    pub fn dump(&mut self, entity: Entity, path: impl AsRef<Path>) -> Result {
        let id = self.started(entity)?;
        Ok(self.runtime.as_mut().ok_or(IN_TICK)?.dump(id, path.as_ref())?)
    }

    /// Ends an agent's recording.
    ///
    /// # Errors
    ///
    /// If the agent is out of reach, or the trace cannot be completed.
    pub fn stop_recording(&mut self, entity: Entity) -> Result {
        let id = self.started(entity)?;
        Ok(self.runtime.as_mut().ok_or(IN_TICK)?.stop_recording(id)?)
    }

    /// A checksum for rollback netcode. It is [`Runtime::state_hash`] without Bevy's entity ids,
    /// which differ between peers and after a rollback: an entity with an agent counts as that
    /// agent, and all others count as one.
    ///
    /// # Errors
    ///
    /// During the tick, or if a task's state cannot be serialized.
    pub fn state_hash(&self) -> Result<u64> {
        let runtime = self.runtime.as_ref().ok_or(NO_RUNTIME)?;
        let entities = runtime.agents().filter_map(|id| runtime.entity(id).ok());
        Ok(runtime.state_hash_with(entities.zip(0..))?)
    }

    /// The runtime's id for an entity's agent, once it has started.
    pub fn id(&self, entity: Entity) -> Option<AgentId> {
        match self.states.get(&entity)? {
            AgentState::Running(id) => Some(*id),
            AgentState::Waiting { .. } => None,
        }
    }

    /// The runtime, for all that this type does not repeat. `None` before `Startup` and during
    /// the tick.
    pub fn runtime(&self) -> Option<&Runtime<Ecs>> {
        self.runtime.as_ref()
    }

    /// As [`runtime`](Self::runtime), to set a budget, finish a ticket or start a recording.
    /// Leave it to the plugin to spawn and tick, and to [`RonwoodWorld`](crate::RonwoodWorld) to
    /// restore and roll back.
    pub fn runtime_mut(&mut self) -> Option<&mut Runtime<Ecs>> {
        self.runtime.as_mut()
    }

    fn lookup(&self, entity: Entity) -> Result<Option<AgentId>> {
        match self.id(entity) {
            None if !self.states.contains_key(&entity) => {
                Err(format!("entity {entity} has no `Agent`").into())
            }
            id => Ok(id),
        }
    }

    fn started(&self, entity: Entity) -> Result<AgentId> {
        self.lookup(entity)?.ok_or_else(|| {
            format!("agent {entity} has not started; `Agents::id` tells when it has").into()
        })
    }

    fn deferred(&mut self, entity: Entity) -> &mut DeferredInputs {
        if self.id(entity).is_some() {
            self.with_deferred.push(entity);
        }
        self.deferred.entry(entity).or_default()
    }

    pub(crate) fn add(&mut self, entity: Entity) {
        self.states.insert(entity, AgentState::Waiting { refused: None });
        self.waiting.push(entity);
    }

    /// Whether there is an agent to move. One that could not start tries again.
    pub(crate) fn regroup(&mut self, entity: Entity, group: u64) -> bool {
        match self.states.get_mut(&entity) {
            Some(AgentState::Running(_)) => self.regrouped.push((entity, group)),
            Some(AgentState::Waiting { refused }) => *refused = None,
            None => {}
        }
        !self.regrouped.is_empty()
    }

    /// Whether there is anything to halt.
    pub(crate) fn remove(&mut self, entity: Entity) -> bool {
        self.deferred.remove(&entity);
        let Some(AgentState::Running(id)) = self.states.remove(&entity) else { return false };
        self.removed.push((entity, id));
        true
    }
}

pub(crate) const NO_RUNTIME: &str = "agents are out of reach before `Startup` and during the tick";

const IN_TICK: &str =
    "agents are out of reach during the tick; a task reads keys through its ports";
