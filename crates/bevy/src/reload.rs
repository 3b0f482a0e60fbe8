//! Keeping each agent on the latest version of its `Agent`'s tree.

use std::collections::BTreeMap;
use std::mem::take;

use bevy_asset::{AssetId, Assets};
use bevy_ecs::prelude::*;
use ronwood::{Runtime, Tree};

use crate::output::report;
use crate::{Agent, Ecs, Frame, TreeAsset, world_entity};

/// The assets that agents run.
#[derive(Resource, Default)]
pub(crate) struct TreesInUse {
    versions: BTreeMap<AssetId<TreeAsset>, Versions>,
    /// The runtime's tick count when every agent was last known to be on its asset's tree. Any
    /// other count shows a rollback or a restore, also one that the game made by itself.
    pub checked_at: Option<u64>,
}

struct Versions {
    running: Tree,
    /// Differs from `running` if the runtime refused it.
    latest: Tree,
}

impl TreesInUse {
    pub fn running(&self, asset: AssetId<TreeAsset>) -> Option<&Tree> {
        self.versions.get(&asset).map(|versions| &versions.running)
    }

    /// Does nothing for an asset that is in use already.
    pub fn add(&mut self, asset: AssetId<TreeAsset>, tree: &Tree) {
        let first = || Versions { running: tree.clone(), latest: tree.clone() };
        self.versions.entry(asset).or_insert_with(first);
    }
}

/// The version of an asset's tree that agents are to run. A debugger may have edited it, and that
/// edit stands until the asset changes.
fn as_edited<'t>(runtime: &'t Runtime<Ecs>, tree: &'t Tree) -> &'t Tree {
    #[cfg(feature = "debug-port")]
    let tree = runtime.edited(tree).unwrap_or(tree);
    #[cfg(not(feature = "debug-port"))]
    let _ = runtime;
    tree
}

pub(crate) fn reload(runtime: &mut Runtime<Ecs>, world: &mut World) {
    let mut in_use = take(&mut *world.resource_mut::<TreesInUse>());
    let mut is_edited = false;
    in_use.versions.retain(|&asset, versions| {
        let Some(latest) = world.resource::<Assets<TreeAsset>>().get(asset) else {
            return runtime.trees().any(|tree| tree == as_edited(runtime, &versions.running));
        };
        if **latest != versions.latest {
            (versions.latest, is_edited) = (Tree::clone(latest), true);
            match runtime.reload(&versions.running, &versions.latest, &mut Frame(world)) {
                Ok(_) => versions.running = versions.latest.clone(),
                Err(error) => report(world, None, error),
            }
        }
        true
    });
    if is_edited || in_use.checked_at != Some(runtime.ticks()) {
        reload_others(runtime, world, &mut in_use);
    }
    *world.resource_mut() = in_use;
}

/// Moves the agents that a rollback or a restore has left on another tree than their asset's.
fn reload_others(runtime: &mut Runtime<Ecs>, world: &mut World, in_use: &mut TreesInUse) {
    let assets = world.resource::<Assets<TreeAsset>>();
    let other = |id| {
        let asset = world.get::<Agent>(world_entity(runtime.entity(id).ok()?))?.tree().id();
        in_use.add(asset, assets.get(asset)?);
        let (old, new) = (runtime.tree(id).ok()?, as_edited(runtime, in_use.running(asset)?));
        (old != new).then(|| (id, new.clone()))
    };
    let others: Vec<_> = runtime.agents().filter_map(other).collect();
    let mut refused = Vec::new();
    for (id, new) in others {
        let Ok(old) = runtime.tree(id).cloned() else { continue };
        if old == new || refused.contains(&old) {
            continue;
        }
        // The agents of an old version move together, so that a shared key can change its type.
        let is_current = |versions: &Versions| *as_edited(runtime, &versions.running) == old;
        let reloaded = match in_use.versions.values().any(is_current) {
            true => runtime.reload_agent(id, &new, &mut Frame(world)).map(drop),
            false => runtime.reload(&old, &new, &mut Frame(world)).map(drop),
        };
        if let Err(error) = reloaded {
            report(world, None, error);
            refused.push(old);
        }
    }
}
