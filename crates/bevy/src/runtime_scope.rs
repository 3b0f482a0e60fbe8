//! Taking the runtime out of the world so that tasks can run, and the work that waits until it is
//! back.

use std::mem::take;

use bevy_ecs::prelude::*;
use ronwood::{Output, Runtime};

use crate::output::{publish, report};
use crate::{Agents, Ecs, Frame, world_entity};

/// Halts the agents that have been removed, and moves those whose group has changed.
pub(crate) fn apply_changes(world: &mut World) {
    with_runtime(world, |_, _| ());
}

/// Tasks borrow the whole world, so the runtime is taken out of it while they run. Returns `None`
/// if it is out already: the outer call applies the changes before putting it back.
pub(crate) fn with_runtime<R>(
    world: &mut World,
    work: impl FnOnce(&mut Runtime<Ecs>, &mut World) -> R,
) -> Option<R> {
    let runtime = world.get_resource_mut::<Agents>()?.runtime.take();
    let mut guard = RuntimeGuard { runtime: Some(runtime?), world };
    let (runtime, world) = (guard.runtime.as_mut()?, &mut *guard.world);
    let result = work(runtime, world);

    let mut outputs = Vec::new();
    collect(runtime, None, &mut outputs);
    while !world.resource::<Agents>().is_suspended
        && let removed = take(&mut world.resource_mut::<Agents>().removed)
        && !removed.is_empty()
    {
        for (entity, id) in removed {
            if let Err(error) = runtime.despawn(id, &mut Frame(world)) {
                report(world, Some(entity), error);
            }
            collect(runtime, Some(entity), &mut outputs);
        }
    }
    regroup(runtime, world);
    // Not left for the next tick, or it would overwrite what systems write before then.
    apply_deferred(runtime, world);
    let world = guard.end();
    for (entity, output) in outputs {
        publish(world, entity, output);
        world.flush();
    }
    Some(result)
}

/// Puts the runtime back even if a task panics.
struct RuntimeGuard<'w> {
    runtime: Option<Runtime<Ecs>>,
    world: &'w mut World,
}

impl RuntimeGuard<'_> {
    fn end(&mut self) -> &mut World {
        if let (Some(runtime), Some(mut agents)) =
            (self.runtime.take(), self.world.get_resource_mut::<Agents>())
        {
            agents.runtime = Some(runtime);
        }
        self.world
    }
}

impl Drop for RuntimeGuard<'_> {
    fn drop(&mut self) {
        self.end();
    }
}

/// `despawned` is the entity of an agent that the runtime has just despawned.
fn collect(
    runtime: &mut Runtime<Ecs>,
    despawned: Option<Entity>,
    outputs: &mut Vec<(Option<Entity>, Output)>,
) {
    let first = outputs.len();
    outputs.extend(runtime.drain().map(|output| (None, output)));
    for (entity, output) in &mut outputs[first..] {
        let agent = match output {
            Output::Emit { agent, .. } | Output::Log { agent, .. } => Some(*agent),
            Output::Problem { agent, .. } => *agent,
            _ => None,
        };
        *entity =
            agent.and_then(|agent| runtime.entity(agent).ok().map(world_entity).or(despawned));
    }
}

fn regroup(runtime: &mut Runtime<Ecs>, world: &mut World) {
    for (entity, group) in take(&mut world.resource_mut::<Agents>().regrouped) {
        let id = world.resource::<Agents>().id(entity);
        if let Some(Err(error)) = id.map(|id| runtime.set_group(id, group)) {
            report(world, Some(entity), error);
        }
    }
}

fn apply_deferred(runtime: &mut Runtime<Ecs>, world: &mut World) {
    for entity in take(&mut world.resource_mut::<Agents>().with_deferred) {
        apply_deferred_to(runtime, world, entity);
    }
}

pub(crate) fn apply_deferred_to(runtime: &mut Runtime<Ecs>, world: &mut World, entity: Entity) {
    let mut agents = world.resource_mut::<Agents>();
    let Some(id) = agents.id(entity) else { return };
    let Some(deferred) = agents.deferred.remove(&entity) else { return };
    let mut errors = Vec::new();
    errors
        .extend(deferred.keys.into_iter().filter_map(|(key, it)| runtime.set(id, &key, it).err()));
    errors
        .extend(deferred.events.into_iter().filter_map(|(to, it)| runtime.send(id, &to, it).err()));
    errors.into_iter().for_each(|error| report(world, Some(entity), error));
}
