//! What the plugin holds beside the runtime, and joining agents to their entities again.

use std::mem::{replace, take};

use bevy_ecs::prelude::*;
use ronwood::{AgentId, Entity as Id, Runtime};
use serde::{Deserialize, Serialize};

use super::new_ids::NewIds;
use crate::agents::{AgentState, DeferredInputs, FinishedTask};
use crate::disabled::Paused;
use crate::output::report;
use crate::reload::TreesInUse;
use crate::{Agents, Ecs, tree_entity, world_entity};

/// What a later tick will hand to the runtime. It is part of the format of snapshots.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pending {
    /// The agents that have not started, in order.
    waiting: Vec<(Id, DeferredInputs)>,
    finished: Vec<FinishedTask>,
    paused: Vec<(AgentId, f32)>,
}

impl Pending {
    pub fn new(world: &World) -> Self {
        let agents = world.resource::<Agents>();
        let with_inputs = |&entity| {
            (tree_entity(entity), agents.deferred.get(&entity).cloned().unwrap_or_default())
        };
        let is_waiting = |entity: &&Entity| {
            matches!(agents.states.get(*entity), Some(AgentState::Waiting { .. }))
        };
        Self {
            waiting: agents.waiting.iter().filter(is_waiting).map(with_inputs).collect(),
            finished: agents.finished.clone(),
            paused: world.resource::<Paused>().0.iter().map(|(&id, &it)| (id, it)).collect(),
        }
    }

    /// Makes [`Agents`] fit a runtime that has gone back, and the `Agent` components as they are
    /// now. What their hooks have asked for until now is dropped.
    pub fn put_back(&self, runtime: &Runtime<Ecs>, world: &mut World, ids: &NewIds) {
        world.flush();
        let mut agents = world.resource_mut::<Agents>();
        // Each entity that has an `Agent` is in `before.states` until it has a new state.
        let mut before = replace(&mut *agents, Agents::new());
        for (id, entity) in runtime.agents().filter_map(|id| Some((id, runtime.entity(id).ok()?))) {
            let entity = world_entity(entity);
            match before.states.remove(&entity) {
                Some(_) => drop(agents.states.insert(entity, AgentState::Running(id))),
                None => agents.removed.push((entity, id)),
            }
        }
        for (id, inputs) in &self.waiting {
            let (entity, mut inputs) = (world_entity(ids.id(*id)), inputs.clone());
            if before.states.remove(&entity).is_some() {
                inputs.keys.values_mut().for_each(|value| ids.map_value(value));
                ids.map_named(&mut inputs.events);
                agents.add(entity);
                agents.deferred.insert(entity, inputs);
            }
        }
        let mut ran: Vec<_> =
            before.states.keys().filter_map(|&it| Some((before.id(it)?, it))).collect();
        ran.sort_unstable();
        for entity in take(&mut before.waiting).into_iter().chain(ran.into_iter().map(|it| it.1)) {
            if before.states.remove(&entity).is_some() {
                agents.add(entity);
                agents.deferred.extend(before.deferred.remove_entry(&entity));
            }
        }
        agents.finished.clone_from(&self.finished);
        for finished in &mut agents.finished {
            finished.entity = ids.entity(finished.entity);
            ids.map_named(&mut finished.outputs);
        }
        for (entity, _) in agents.removed.clone() {
            let text =
                "it is halted, because its entity did not come back with an `Agent` of its own";
            report(world, Some(entity), text);
        }
        world.resource_mut::<Paused>().0 = self.paused.iter().copied().collect();
        world.resource_mut::<TreesInUse>().checked_at = None;
    }
}
