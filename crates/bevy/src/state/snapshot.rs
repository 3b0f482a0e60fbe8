//! Save games.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bevy_ecs::prelude::*;
use ronwood::{AgentId, Carryover, Entity as Id, Patch, Runtime, Snapshot, Tree};
use serde::{Deserialize, Serialize};

use super::doings::{DoingTypes, SavedDoing};
use super::new_ids::NewIds;
use super::pending::Pending;
use crate::agent::loaded;
use crate::clock::time;
use crate::output::report;
use crate::reload::TreesInUse;
use crate::{Agent, Agents, Ecs, Group, world_entity};

/// A world's agents, to be saved with any serde format, for
/// [`restore_agents`](crate::RonwoodWorld::restore_agents).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentsSnapshot {
    version: Version,
    runtime: Snapshot,
    /// The agents that had started.
    entities: Vec<(AgentId, Id)>,
    /// Bevy's elapsed time.
    saved_at: Duration,
    doings: Vec<SavedDoing>,
    pending: Pending,
}

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
struct Version;

impl From<Version> for u32 {
    fn from(_: Version) -> Self {
        VERSION
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(version: u32) -> Result<Self, String> {
        let unknown =
            || format!("the agents' snapshot has version {version}, and this game reads {VERSION}");
        (version == VERSION).then_some(Self).ok_or_else(unknown)
    }
}

impl AgentsSnapshot {
    pub(super) fn new(runtime: &Runtime<Ecs>, world: &World) -> Result<Self> {
        Ok(Self {
            version: Version,
            runtime: runtime.snapshot()?,
            entities: entities(runtime).collect(),
            saved_at: time(world).elapsed(),
            doings: DoingTypes::save(world)?,
            pending: Pending::new(world),
        })
    }

    pub(super) fn put_back(
        &self,
        runtime: &mut Runtime<Ecs>,
        world: &mut World,
        ids: &NewIds,
        patch: Patch,
    ) -> Result<Vec<(Entity, Carryover)>> {
        let saved: BTreeMap<AgentId, Entity> =
            self.entities.iter().map(|&(agent, id)| (agent, world_entity(ids.id(id)))).collect();
        let trees = trees_of(saved.values().copied(), world)?;
        let before: BTreeSet<(AgentId, Id)> = entities(runtime).collect();
        let carried = runtime.restore_with(&self.runtime, &trees, &ids.add_to(patch))?;

        let restored: Vec<(AgentId, Id)> = entities(runtime).collect();
        for &(agent, id) in &restored {
            let group = runtime.group(agent).map(Group).unwrap_or_default();
            if let Ok(mut entity) = world.get_entity_mut(world_entity(id))
                && entity.get().copied().unwrap_or(Group(0)) != group
            {
                entity.insert(group);
            }
        }
        DoingTypes::remove_all(world);
        *world.resource_mut() = TreesInUse::default();
        self.pending.put_back(runtime, world, ids);
        for doing in &self.doings {
            // A patch may have stopped its run.
            if let Some(ticket) = doing.run().ticket.filter(|&it| runtime.is_running(it))
                && let Ok(entity) = runtime.entity(ticket.agent()).map(world_entity)
                && world.resource::<Agents>().id(entity) == Some(ticket.agent())
            {
                doing.restore(world, entity, self.saved_at, ids);
            }
        }
        let moved: Vec<_> = restored.into_iter().filter(|it| !before.contains(it)).collect();
        record_afresh(&moved, runtime, world);

        let entity =
            |it: &Carryover| saved.get(&it.agent()).copied().unwrap_or(Entity::PLACEHOLDER);
        Ok(carried.into_iter().map(|carryover| (entity(&carryover), carryover)).collect())
    }
}

fn entities(runtime: &Runtime<Ecs>) -> impl Iterator<Item = (AgentId, Id)> {
    runtime.agents().filter_map(|agent| Some((agent, runtime.entity(agent).ok()?)))
}

fn trees_of(entities: impl Iterator<Item = Entity>, world: &World) -> Result<Vec<Tree>> {
    let mut trees = BTreeMap::new();
    for (entity, agent) in entities.filter_map(|it| Some((it, world.get::<Agent>(it)?))) {
        let (_, tree) = loaded(world, entity).ok_or_else(|| {
            let path = agent.tree().path().map(|path| format!(" {path}")).unwrap_or_default();
            format!("cannot restore agent {entity}: its tree{path} or its map has not loaded")
        })?;
        trees.entry(agent.tree().id()).or_insert_with(|| tree.clone());
    }
    Ok(trees.into_values().collect())
}

/// The runtime leaves a recording with its agent's id, which may have been another entity's.
fn record_afresh(agents: &[(AgentId, Id)], runtime: &mut Runtime<Ecs>, world: &mut World) {
    // All end before any begins, since one may take over another's file.
    let stop = |&(agent, id): &(AgentId, Id)| Some((id, runtime.stop_recording(agent).err()?));
    let mut errors: Vec<_> = agents.iter().filter_map(stop).collect();
    errors.extend(agents.iter().filter_map(|&(agent, id)| {
        let component = world.get::<Agent>(world_entity(id))?;
        Some((id, component.start_recording(runtime, agent).err()?))
    }));
    errors.into_iter().for_each(|(id, error)| report(world, Some(world_entity(id)), error));
}
