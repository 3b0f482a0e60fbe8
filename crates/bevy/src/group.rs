//! The component that puts an agent in a group.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;

use crate::Agents;
use crate::runtime_scope::apply_changes;

/// The group of an entity's [`Agent`](crate::Agent): those that it shares keys with, tells and takes
/// turns with. Without this component it is in group 0.
///
/// Inserting another, or removing it, moves the agent at once. If the new group has one of its
/// shared keys with another type, the agent stays where it was and a [`Problem`](crate::Problem)
/// says so.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[component(immutable, on_insert = on_change, on_remove = on_change)]
pub struct Group(pub u64);

fn on_change(mut world: DeferredWorld<'_>, HookContext { entity, .. }: HookContext) {
    // The component is read afterwards, so an entity that is being despawned moves nowhere.
    world.commands().queue(move |world: &mut World| {
        let Group(group) = world.get(entity).copied().unwrap_or_default();
        if world.get_resource_mut::<Agents>().is_some_and(|mut it| it.regroup(entity, group)) {
            apply_changes(world);
        }
    });
}
