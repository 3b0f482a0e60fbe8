//! Rollback in memory.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::entity::EntityHashSet;
use bevy_ecs::prelude::*;
use ronwood::{Checkpoint, Patch, Runtime, Tree};

use super::doings::{Copies, DoingTypes};
use super::new_ids::NewIds;
use super::pending::Pending;
use crate::agents::AgentState;
use crate::{Agent, Agents, Ecs, Group, OnMap};

/// A copy of a world's agents, for [`rollback_agents`](crate::RonwoodWorld::rollback_agents). It
/// keeps their trees and maps loaded. Cloning it copies nothing.
#[derive(Clone)]
pub struct AgentsCheckpoint(Arc<Contents>);

struct Contents {
    runtime: Checkpoint,
    entities: Vec<AgentEntity>,
    doings: Vec<Option<Copies>>,
    pending: Pending,
}

struct AgentEntity {
    entity: Entity,
    agent: Agent,
    group: Option<Group>,
    map: Option<OnMap>,
    /// As in [`AgentState::Waiting`].
    refused: Option<Tree>,
}

impl AgentsCheckpoint {
    pub(super) fn new(runtime: &Runtime<Ecs>, world: &World) -> Result<Self> {
        let copy = |(&entity, state): (&Entity, &AgentState)| {
            let of = world.get_entity(entity).ok()?;
            let refused = match state {
                AgentState::Waiting { refused } => refused.clone(),
                AgentState::Running(_) => None,
            };
            let (agent, group, map) = (of.get().cloned()?, of.get().copied(), of.get().cloned());
            Some(AgentEntity { entity, agent, group, map, refused })
        };
        Ok(Self(Arc::new(Contents {
            runtime: runtime.checkpoint()?,
            entities: world.resource::<Agents>().states.iter().filter_map(copy).collect(),
            doings: DoingTypes::copy(world)?,
            pending: Pending::new(world),
        })))
    }

    pub(super) fn put_back(
        &self,
        runtime: &mut Runtime<Ecs>,
        world: &mut World,
        ids: &NewIds,
    ) -> Result {
        let Contents { runtime: checkpoint, entities, doings, pending } = &*self.0;
        runtime.rollback(checkpoint)?;
        let mapped = if ids.changes_any() { map_entities(runtime, ids) } else { Ok(()) };

        let kept: EntityHashSet = entities.iter().map(|it| ids.entity(it.entity)).collect();
        let present = world.resource::<Agents>().states.keys().copied();
        for later in present.filter(|entity| !kept.contains(entity)).collect::<Vec<_>>() {
            set(world, later, None, Agent::is_copy_of);
        }
        entities.iter().for_each(|saved| saved.put_back(world, ids));
        DoingTypes::put_back(doings, world, ids);
        pending.put_back(runtime, world, ids);

        let mut agents = world.resource_mut::<Agents>();
        for saved in entities.iter().filter(|saved| saved.refused.is_some()) {
            let state = agents.states.get_mut(&ids.entity(saved.entity));
            if let Some(AgentState::Waiting { refused }) = state {
                refused.clone_from(&saved.refused);
            }
        }
        Ok(mapped?)
    }
}

/// Only serde can find the entities in a task's state, so this goes by way of a snapshot.
fn map_entities(runtime: &mut Runtime<Ecs>, ids: &NewIds) -> Result<(), ronwood::Error> {
    runtime.restore_with(&runtime.snapshot()?, &[], &ids.add_to(Patch::new())).map(drop)
}

impl AgentEntity {
    /// Touches only the components that differ.
    fn put_back(&self, world: &mut World, ids: &NewIds) {
        let entity = ids.entity(self.entity);
        let mut agent = self.agent.clone();
        if ids.changes_any() {
            let mut keys = agent.options.keys.clone();
            ids.map_named(&mut keys);
            if keys != agent.options.keys {
                Arc::make_mut(&mut agent.options).keys = keys;
            }
        }
        set(world, entity, self.group.as_ref(), Group::eq);
        set(world, entity, self.map.as_ref(), |a, b| a.0 == b.0);
        set(world, entity, Some(&agent), Agent::is_copy_of);
    }
}

fn set<C: Component + Clone>(
    world: &mut World,
    entity: Entity,
    wanted: Option<&C>,
    is_same: impl Fn(&C, &C) -> bool,
) {
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    match (entity.get::<C>(), wanted) {
        (Some(present), Some(wanted)) if is_same(present, wanted) => {}
        (_, Some(wanted)) => _ = entity.insert(wanted.clone()),
        (Some(_), None) => _ = entity.remove::<C>(),
        (None, None) => {}
    }
}

impl fmt::Debug for AgentsCheckpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AgentsCheckpoint").field(&self.0.runtime).finish()
    }
}
