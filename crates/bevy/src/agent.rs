//! The components that a game puts on an entity.

use std::path::PathBuf;
use std::time::Duration;

use bevy_asset::Handle;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ronwood::{KeyName, Spawn, Value};

use crate::runtime_scope::apply_changes;
use crate::{Agents, MapAsset, TreeAsset};

/// Makes an entity run a tree, from the first tick on which the tree has loaded.
///
/// Despawning the entity or removing the component halts its tasks at once. Inserting another
/// halts them and starts afresh.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = on_insert, on_discard = on_discard)]
#[must_use]
pub struct Agent {
    tree: Handle<TreeAsset>,
    pub(crate) options: Spawn,
    pub(crate) recording: Option<Recording>,
}

#[derive(Clone, Debug)]
pub(crate) enum Recording {
    File(PathBuf),
    Last(Duration),
}

impl Agent {
    /// An agent with the keys that its tree declares.
    pub fn new(tree: Handle<TreeAsset>) -> Self {
        Self { tree, options: Spawn::new(), recording: None }
    }

    /// Writes a key before its first tick.
    pub fn key<T: Into<Value>>(self, key: impl KeyName<T>, value: T) -> Self {
        Self { options: self.options.key(key, value), ..self }
    }

    /// The seed of its random numbers. Without one it depends on the order in which agents start,
    /// and so on the order in which their trees finish loading.
    pub fn seed(self, seed: u64) -> Self {
        Self { options: self.options.seed(seed), ..self }
    }

    /// Gives it a turn only on every `ticks`th tick.
    pub fn interval(self, ticks: u16) -> Self {
        Self { options: self.options.interval(ticks), ..self }
    }

    /// Records it to a trace, until it is removed, the app ends, or
    /// [`Agents::stop_recording`]. This takes the place of [`record_last`](Self::record_last).
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { recording: Some(Recording::File(path.into())), ..self }
    }

    /// Keeps its recent past in memory for [`Agents::dump`]. This takes the place of
    /// [`record`](Self::record).
    pub fn record_last(self, span: Duration) -> Self {
        Self { recording: Some(Recording::Last(span)), ..self }
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Handle<TreeAsset> {
        &self.tree
    }
}

/// The map that an agent's standard tasks ask about. The agent starts once that has loaded too.
#[derive(Component, Clone, Debug)]
pub struct OnMap(pub Handle<MapAsset>);

fn on_insert(mut world: DeferredWorld<'_>, hook: HookContext) {
    let agents = world.get_resource_mut::<Agents>();
    agents.expect("add `RonwoodPlugin` before the first `Agent`").add(hook.entity);
}

fn on_discard(mut world: DeferredWorld<'_>, hook: HookContext) {
    if world.get_resource_mut::<Agents>().is_some_and(|mut agents| agents.remove(hook.entity)) {
        world.commands().queue(apply_changes);
    }
}
