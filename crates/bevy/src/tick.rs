//! The system that starts, reloads and ticks agents.

use std::mem::take;

use bevy_ecs::prelude::*;
use ronwood::{ErrorKind, Runtime};

use crate::agent::loaded;
use crate::agents::{AgentState, FinishedTask};
use crate::clock::time;
use crate::disabled::{is_disabled, pause_disabled};
use crate::output::report;
use crate::reload::{TreesInUse, reload};
use crate::runtime_scope::{apply_deferred_to, with_runtime};
use crate::{Agents, Ecs, Frame, Group, tree_entity};

pub(crate) fn tick(world: &mut World) -> Result {
    if world.resource::<Agents>().is_suspended {
        return Ok(());
    }
    let dt = time(world).delta();
    let ticked = with_runtime(world, |runtime, world| {
        end_tasks(runtime, world);
        reload(runtime, world);
        pause_disabled(runtime, world);
        start(runtime, world);
        let ticked = runtime.tick(dt, &mut Frame(world));
        world.resource_mut::<TreesInUse>().checked_at = Some(runtime.ticks());
        ticked
    });
    Ok(ticked.transpose().map(drop)?)
}

fn end_tasks(runtime: &mut Runtime<Ecs>, world: &mut World) {
    for finished in take(&mut world.resource_mut::<Agents>().finished) {
        let FinishedTask { entity, ticket, succeeded, outputs } = finished;
        let outputs = outputs.iter().map(|(port, value)| (port.as_str(), value.clone()));
        if let Err(error) = runtime.finish_with(ticket, succeeded, outputs)
            && error.kind() != ErrorKind::Stale
        {
            report(world, Some(entity), error);
            // Its component is gone, so nothing else would ever end it.
            runtime.finish(ticket, false).ok();
        }
    }
}

fn start(runtime: &mut Runtime<Ecs>, world: &mut World) {
    let mut waiting = take(&mut world.resource_mut::<Agents>().waiting);
    waiting.retain(|&entity| {
        let Some(AgentState::Waiting { refused }) = world.resource::<Agents>().states.get(&entity)
        else {
            return false;
        };
        let Some((agent, tree)) = loaded(world, entity) else { return true };
        if refused.as_ref() == Some(tree) || is_disabled(world, entity) {
            return true;
        }
        let (agent, tree) = (agent.clone(), tree.clone());
        let asset = agent.tree().id();
        let running = world.resource::<TreesInUse>().running(asset).unwrap_or(&tree).clone();
        let Group(group) = world.get(entity).copied().unwrap_or_default();
        match runtime
            .spawn(&running, agent.spawn_options().entity(tree_entity(entity)).group(group))
        {
            Ok(id) => {
                world.resource_mut::<TreesInUse>().add(asset, &tree);
                world.resource_mut::<Agents>().states.insert(entity, AgentState::Running(id));
                #[cfg(feature = "debug-port")]
                world.resource_mut::<Agents>().unnamed.iter_mut().for_each(|all| all.push(entity));
                if let Err(error) = agent.start_recording(runtime, id) {
                    report(world, Some(entity), error);
                }
                apply_deferred_to(runtime, world, entity);
                false
            }
            Err(error) => {
                let state = AgentState::Waiting { refused: Some(tree) };
                world.resource_mut::<Agents>().states.insert(entity, state);
                report(world, Some(entity), error);
                true
            }
        }
    });
    // No task has run meanwhile, so no agent has been added.
    world.resource_mut::<Agents>().waiting = waiting;
}
