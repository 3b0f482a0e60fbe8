//! The components that a game puts on an entity.

use std::mem::take;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use bevy_asset::{Assets, Handle};
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use ronwood::{AgentId, KeyName, Runtime, Spawn, Tree, Value};

use crate::runtime_scope::apply_changes;
use crate::{Agents, Ecs, MapAsset, TreeAsset};

/// Makes an entity run a tree, from the first tick on which the tree has loaded.
///
/// Despawning the entity or removing the component halts its tasks at once. Inserting another
/// halts them and starts afresh. While the entity is disabled, the agent is paused.
#[derive(Component, Clone, Debug)]
#[component(immutable, on_insert = on_insert, on_discard = on_discard)]
#[must_use]
pub struct Agent {
    tree: Handle<TreeAsset>,
    /// Shared, because every checkpoint has a copy of the component.
    pub(crate) options: Arc<Options>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    spawn: Spawn,
    /// Apart from `spawn`, so that a rollback can map the entities in them.
    pub keys: Vec<(String, Value)>,
    recording: Option<Recording>,
}

#[derive(Clone, Debug)]
enum Recording {
    File(PathBuf),
    Last(Duration),
}

impl Agent {
    /// An agent with the keys that its tree declares.
    pub fn new(tree: Handle<TreeAsset>) -> Self {
        Self { tree, options: Arc::default() }
    }

    /// Writes a key before its first tick.
    pub fn key<T: Into<Value>>(self, key: impl KeyName<T>, value: T) -> Self {
        self.with(|options| options.keys.push((key.name().to_owned(), value.into())))
    }

    /// The seed of its random numbers. Without one it depends on the order in which agents start,
    /// and so on the order in which their trees finish loading.
    pub fn seed(self, seed: u64) -> Self {
        self.with(|options| options.spawn = take(&mut options.spawn).seed(seed))
    }

    /// Gives it a turn only on every `ticks`th tick.
    pub fn interval(self, ticks: u16) -> Self {
        self.with(|options| options.spawn = take(&mut options.spawn).interval(ticks))
    }

    /// Records it to a trace, until it is removed, the app ends, or
    /// [`Agents::stop_recording`]. This takes the place of [`record_last`](Self::record_last).
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        self.with(|options| options.recording = Some(Recording::File(path.into())))
    }

    /// Keeps its recent past in memory for [`Agents::dump`]. This takes the place of
    /// [`record`](Self::record).
    pub fn record_last(self, span: Duration) -> Self {
        self.with(|options| options.recording = Some(Recording::Last(span)))
    }

    /// The tree that it runs.
    pub fn tree(&self) -> &Handle<TreeAsset> {
        &self.tree
    }

    fn with(mut self, change: impl FnOnce(&mut Options)) -> Self {
        change(Arc::make_mut(&mut self.options));
        self
    }

    pub(crate) fn is_copy_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.options, &other.options)
    }

    pub(crate) fn spawn_options(&self) -> Spawn {
        let Options { spawn, keys, .. } = &*self.options;
        keys.iter().fold(spawn.clone(), |spawn, (key, value)| spawn.key(key, value.clone()))
    }

    pub(crate) fn start_recording(
        &self,
        runtime: &mut Runtime<Ecs>,
        id: AgentId,
    ) -> Result<(), ronwood::Error> {
        match &self.options.recording {
            Some(Recording::File(path)) => runtime.record(id, path.clone()),
            Some(Recording::Last(span)) => runtime.record_last(id, *span),
            None => Ok(()),
        }
    }
}

/// The map that an agent's standard tasks ask about. The agent starts once that has loaded too.
#[derive(Component, Clone, Debug)]
pub struct OnMap(pub Handle<MapAsset>);

/// An entity's agent and its tree, once that and its map have loaded.
pub(crate) fn loaded(world: &World, entity: Entity) -> Option<(&Agent, &Tree)> {
    if let Some(OnMap(map)) = world.get(entity) {
        world.resource::<Assets<MapAsset>>().get(map)?;
    }
    let agent = world.get::<Agent>(entity)?;
    Some((agent, world.resource::<Assets<TreeAsset>>().get(agent.tree())?))
}

fn on_insert(mut world: DeferredWorld<'_>, hook: HookContext) {
    let agents = world.get_resource_mut::<Agents>();
    agents.expect("add `RonwoodPlugin` before the first `Agent`").add(hook.entity);
}

fn on_discard(mut world: DeferredWorld<'_>, hook: HookContext) {
    if world.get_resource_mut::<Agents>().is_some_and(|mut agents| agents.remove(hook.entity)) {
        world.commands().queue(apply_changes);
    }
}
