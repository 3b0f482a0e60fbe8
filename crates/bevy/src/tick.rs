//! The system that starts, reloads and ticks agents.

use std::collections::BTreeMap;
use std::mem::take;

use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use ronwood::{AgentId, ErrorKind, Runtime, Tree};

use crate::agent::Recording;
use crate::agents::{AgentState, FinishedTask};
use crate::output::report;
use crate::runtime_scope::{apply_deferred_to, with_runtime};
use crate::{Agent, Agents, Ecs, Frame, Group, MapAsset, OnMap, TreeAsset, tree_entity};

/// The assets that agents run.
type InUse = BTreeMap<AssetId<TreeAsset>, Versions>;

pub(crate) struct Versions {
    running: Tree,
    /// Differs from `running` if the runtime refused it.
    latest: Tree,
}

pub(crate) fn tick(world: &mut World, mut in_use: Local<InUse>) -> Result {
    let dt = world.resource::<Time<Fixed>>().delta();
    let ticked = with_runtime(world, |runtime, world| {
        end_tasks(runtime, world);
        reload(runtime, world, &mut in_use);
        start(runtime, world, &mut in_use);
        runtime.tick(dt, &mut Frame(world))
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

fn reload(runtime: &mut Runtime<Ecs>, world: &mut World, in_use: &mut InUse) {
    in_use.retain(|&asset, versions| {
        let Some(latest) = world.resource::<Assets<TreeAsset>>().get(asset) else {
            return runtime.trees().any(|tree| *tree == versions.running);
        };
        if **latest != versions.latest {
            versions.latest = Tree::clone(latest);
            match runtime.reload(&versions.running, &versions.latest, &mut Frame(world)) {
                Ok(_) => versions.running = versions.latest.clone(),
                Err(error) => report(world, None, error),
            }
        }
        true
    });
}

fn start(runtime: &mut Runtime<Ecs>, world: &mut World, in_use: &mut InUse) {
    let mut waiting = take(&mut world.resource_mut::<Agents>().waiting);
    waiting.retain(|&entity| {
        let Some(AgentState::Waiting { refused }) = world.resource::<Agents>().states.get(&entity)
        else {
            return false;
        };
        let Some((agent, tree)) = loaded(world, entity) else { return true };
        if refused.as_ref() == Some(tree) {
            return true;
        }
        let (agent, tree) = (agent.clone(), tree.clone());
        let asset = agent.tree().id();
        let running = in_use.get(&asset).map_or(&tree, |versions| &versions.running).clone();
        let Group(group) = world.get(entity).copied().unwrap_or_default();
        match runtime.spawn(&running, agent.options.entity(tree_entity(entity)).group(group)) {
            Ok(id) => {
                in_use.entry(asset).or_insert(Versions { running, latest: tree });
                world.resource_mut::<Agents>().states.insert(entity, AgentState::Running(id));
                if let Err(error) = record(runtime, id, agent.recording) {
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

fn loaded(world: &World, entity: Entity) -> Option<(&Agent, &Tree)> {
    if let Some(OnMap(map)) = world.get(entity) {
        world.resource::<Assets<MapAsset>>().get(map)?;
    }
    let agent = world.get::<Agent>(entity)?;
    Some((agent, world.resource::<Assets<TreeAsset>>().get(agent.tree())?))
}

fn record(
    runtime: &mut Runtime<Ecs>,
    id: AgentId,
    recording: Option<Recording>,
) -> Result<(), ronwood::Error> {
    match recording {
        Some(Recording::File(path)) => runtime.record(id, path),
        Some(Recording::Last(span)) => runtime.record_last(id, span),
        None => Ok(()),
    }
}
