//! Pausing the agents of disabled entities.

use std::collections::BTreeMap;
use std::mem::take;

use bevy_ecs::archetype::Archetype;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use ronwood::{AgentId, Runtime};

use crate::{Agent, Agents, Ecs, world_entity};

/// The agents that the plugin has paused, each with the time scale that it gets back.
#[derive(Resource, Default)]
pub(crate) struct Paused(pub BTreeMap<AgentId, f32>);

/// Whether queries pass an entity over: it has `Disabled`, or a disabling component of the game's.
pub(crate) fn is_disabled(world: &World, entity: Entity) -> bool {
    world.get_entity(entity).is_ok_and(|entity| disables(world, entity.archetype()))
}

fn disables(world: &World, archetype: &Archetype) -> bool {
    let filters = world.get_resource::<DefaultQueryFilters>();
    filters.is_some_and(|filters| filters.disabling_ids().any(|id| archetype.contains(id)))
}

pub(crate) fn pause_disabled(runtime: &mut Runtime<Ecs>, world: &mut World) {
    let Some(component) = world.component_id::<Agent>() else { return };
    let mut paused = take(&mut world.resource_mut::<Paused>().0);
    paused.retain(|&id, &mut scale| {
        let Ok(entity) = runtime.entity(id) else { return false };
        let stays = is_disabled(world, world_entity(entity));
        // Any other scale is one that the game has just set. A 0 that it set leaves no sign.
        if !stays && runtime.time_scale(id).is_ok_and(|scale| scale == 0.0) {
            runtime.set_time_scale(id, scale).ok();
        }
        stays
    });
    let agents = world.resource::<Agents>();
    let archetypes = world.archetypes().iter();
    let disabled = archetypes.filter(|it| it.contains(component) && disables(world, it));
    for id in disabled.flat_map(Archetype::entities).filter_map(|it| agents.id(it.id())) {
        if let Ok(scale) = runtime.time_scale(id)
            && scale != 0.0
            && runtime.set_time_scale(id, 0.0).is_ok()
        {
            paused.insert(id, scale);
        }
    }
    world.resource_mut::<Paused>().0 = paused;
}
