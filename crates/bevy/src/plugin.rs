//! Setting an app up.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, Plugin, PreStartup};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use ronwood::standard::{Move, Strike, Sweep, Turn};
use ronwood::{Context, Runtime, Signature, Tasks};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::assets::{AssetFolder, MapLoader, TreeLoader, WatchedFile, extensions, follow_failures};
use crate::clock::TickSchedule;
use crate::disabled::Paused;
use crate::doing::{ComponentTask, remove_finished};
use crate::reload::TreesInUse;
use crate::sets::RonwoodSystems;
use crate::standard::GameAbilities;
use crate::state::{DoingTypes, NewIds, Stored};
use crate::system::{RegisteredSystem, SystemTask};
use crate::tick::tick;
use crate::{Abilities, Agents, Animate, Answer, Call, Ecs, Emitted, MapAsset, Problem, TreeAsset};

/// Loads trees and maps, and ticks agents in [`FixedUpdate`]. It needs Bevy's `TimePlugin`, and
/// must come after its `AssetPlugin`.
#[derive(Clone, Debug, Default)]
pub struct RonwoodPlugin {
    seed: u64,
    /// Wrapped so that the plugin is unwind safe.
    schedule: Option<Arc<AssertUnwindSafe<InternedScheduleLabel>>>,
    #[cfg(feature = "debug-port")]
    debug_port: Option<String>,
}

impl RonwoodPlugin {
    /// With the seed that agents' seeds are made from. The default is 0.
    pub fn with_seed(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Ticks agents in another schedule, such as that of a rollback library, by the delta that the
    /// plain `Time` has there.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: Some(Arc::new(AssertUnwindSafe(schedule.intern()))), ..self }
    }

    /// Opens a [debug port](ronwood::DebugPort::open) at `address`, which is `[TOKEN@][HOST:]PORT`, and
    /// adds the resource [`Debugger`](crate::Debugger). If it cannot, that is a [`Problem`], and the
    /// game runs without.
    #[cfg(feature = "debug-port")]
    #[must_use]
    pub fn with_debug_port(self, address: impl Into<String>) -> Self {
        Self { debug_port: Some(address.into()), ..self }
    }
}

/// The tasks, for as long as plugins can add to them.
#[derive(Resource, Default)]
struct PendingTasks(Tasks<Ecs>);

impl Plugin for RonwoodPlugin {
    fn build(&self, app: &mut App) {
        use RonwoodSystems::{Act, Sense, Tick};

        let (seed, folder) = (self.seed, assets_folder(app));
        let schedule = self.schedule.as_ref().map_or(FixedUpdate.intern(), |schedule| schedule.0);
        let server = app.world().resource::<AssetServer>();
        let of_trees = extensions(server, &["tree.ron", "ron"]);
        let of_maps = extensions(server, &["map.xml", "xml", "map.tmx", "tmx"]);
        app.init_asset::<TreeAsset>()
            .init_asset::<MapAsset>()
            .init_asset::<WatchedFile>()
            .register_asset_loader(MapLoader { folder: folder.clone(), extensions: of_maps })
            .register_asset_loader(WatchedFile)
            // A load that is asked for before the tasks are complete waits for them.
            .preregister_asset_loader::<TreeLoader>(&of_trees)
            .add_message::<Emitted>()
            .add_message::<Problem>()
            .insert_resource(Agents::new())
            .init_resource::<PendingTasks>()
            .init_resource::<TreesInUse>()
            .init_resource::<Paused>()
            .init_resource::<DoingTypes>()
            .insert_resource(TickSchedule::new(schedule))
            .configure_sets(schedule, (Sense, Tick, Act).chain())
            .add_systems(schedule, tick.in_set(Tick))
            .add_systems(Last, (follow_failures::<TreeAsset>, follow_failures::<MapAsset>).chain());
        app.add_systems(PreStartup, move |world: &mut World| {
            let Some(PendingTasks(tasks)) = world.remove_resource() else { return };
            let (folder, signatures) = (folder.clone(), tasks.signatures().clone());
            let loader = TreeLoader { folder, extensions: of_trees.clone(), signatures };
            world.resource::<AssetServer>().register_loader(loader);
            world.resource_mut::<Agents>().runtime = Some(Runtime::with_seed(tasks, seed));
        });
        #[cfg(feature = "debug-port")]
        if let Some(address) = &self.debug_port {
            crate::debugger::open(app, address, schedule);
        }
    }
}

fn assets_folder(app: &App) -> AssetFolder {
    let plugins = app.get_added_plugins::<AssetPlugin>();
    let assets = plugins.first().expect("add `AssetPlugin` before `RonwoodPlugin`");
    #[cfg(not(target_arch = "wasm32"))]
    let base = bevy_asset::io::file::FileAssetReader::get_base_path();
    #[cfg(target_arch = "wasm32")]
    let base = std::path::PathBuf::new();
    AssetFolder(base.join(&assets.file_path))
}

/// Adds tasks to an [`App`]. A task hides an earlier one of the same name.
///
/// # Panics
///
/// Every method does, before [`RonwoodPlugin`] has been added or once the app has run.
pub trait RonwoodApp: sealed::Sealed {
    /// Adds a task that is one run of a system. `ports` is whatever holds its port handles, and
    /// comes back in [`Call::ports`].
    fn add_instant_task<P: Copy + Send + Sync + 'static, M>(
        &mut self,
        signature: Signature,
        ports: P,
        system: impl IntoSystem<Call<'static, P>, Answer, M> + 'static,
    ) -> &mut Self;

    /// Adds a task that runs `update` when it starts, and again as its
    /// [`Progress`](ronwood::Progress) asks. If it is halted before it ends, `halt` runs.
    ///
    /// A `Local` is shared by all agents: keep what belongs to a run in a component.
    fn add_lasting_task<P: Copy + Send + Sync + 'static, M, N>(
        &mut self,
        signature: Signature,
        ports: P,
        update: impl IntoSystem<Call<'static, P>, Answer, M> + 'static,
        halt: impl IntoSystem<Call<'static, P>, Answer, N> + 'static,
    ) -> &mut Self;

    /// Adds a task that is the component [`Doing<T>`](crate::Doing). `make` reads the ports.
    fn add_component_task<T: Send + Sync + 'static>(
        &mut self,
        signature: Signature,
        make: impl Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
    ) -> &mut Self;

    /// As [`add_component_task`](Self::add_component_task), for a game that
    /// [saves or rolls back](crate::RonwoodWorld): the component is part of checkpoints and
    /// snapshots. Mark a field that holds an entity `#[entities]`.
    fn add_saved_component_task<T>(
        &mut self,
        signature: Signature,
        make: impl Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
    ) -> &mut Self
    where
        T: Clone + Serialize + DeserializeOwned + MapEntities + Send + Sync + 'static;

    /// Adds every [standard task](ronwood::standard). Those that last are
    /// [`Doing`](crate::Doing) components, of [`Move`], [`Turn`], [`Sweep`], [`Strike`] and
    /// [`Animate`]. The game finishes each but the sweep, which ends when its time is up.
    ///
    /// A request is as it was when it was last new, so take the time from
    /// [`Doing::started`](crate::Doing::started) and Bevy's clock.
    fn add_standard_tasks(&mut self, abilities: impl Abilities) -> &mut Self;

    /// The tasks so far: to add one that works on the [`Frame`](crate::Frame) directly, or to
    /// save their signatures for the `ronwood` command.
    fn tasks_mut(&mut self) -> &mut Tasks<Ecs>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
}

impl RonwoodApp for App {
    fn add_instant_task<P: Copy + Send + Sync + 'static, M>(
        &mut self,
        signature: Signature,
        ports: P,
        system: impl IntoSystem<Call<'static, P>, Answer, M> + 'static,
    ) -> &mut Self {
        let step = RegisteredSystem::new(self.world_mut(), signature.name(), ports, system);
        self.tasks_mut().instant(signature, move |cx, frame| step.run(cx, frame, true));
        self
    }

    fn add_lasting_task<P: Copy + Send + Sync + 'static, M, N>(
        &mut self,
        signature: Signature,
        ports: P,
        update: impl IntoSystem<Call<'static, P>, Answer, M> + 'static,
        halt: impl IntoSystem<Call<'static, P>, Answer, N> + 'static,
    ) -> &mut Self {
        let update = RegisteredSystem::new(self.world_mut(), signature.name(), ports, update);
        let halt = RegisteredSystem::new(self.world_mut(), signature.name(), ports, halt);
        self.tasks_mut().lasting(signature, SystemTask { update, halt });
        self
    }

    fn add_component_task<T: Send + Sync + 'static>(
        &mut self,
        signature: Signature,
        make: impl Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
    ) -> &mut Self {
        add_component_task(self, signature, make, None)
    }

    fn add_saved_component_task<T>(
        &mut self,
        signature: Signature,
        make: impl Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
    ) -> &mut Self
    where
        T: Clone + Serialize + DeserializeOwned + MapEntities + Send + Sync + 'static,
    {
        let stored = Stored::new(|task: &mut T, mut ids| task.map_entities(&mut ids));
        add_component_task(self, signature, make, Some(stored))
    }

    fn add_standard_tasks(&mut self, abilities: impl Abilities) -> &mut Self {
        self.tasks_mut().add_standard();
        // Snapshots hold these names.
        add_standard_doing(self, "standard move", |it: &mut Move, ids| {
            (it.agent, it.target) = (ids.id(it.agent), it.target.map(|id| ids.id(id)));
        });
        add_standard_doing(self, "standard turn", |it: &mut Turn, ids| {
            (it.agent, it.target) = (ids.id(it.agent), it.target.map(|id| ids.id(id)));
        });
        add_standard_doing(self, "standard sweep", |it: &mut Sweep, ids| {
            it.agent = ids.id(it.agent)
        });
        add_standard_doing(self, "standard strike", |it: &mut Strike, ids| {
            (it.agent, it.target) = (ids.id(it.agent), ids.id(it.target));
        });
        add_standard_doing(self, "standard animation", |it: &mut Animate, ids| {
            it.entity = ids.entity(it.entity);
        });
        self.insert_resource(GameAbilities(Arc::new(abilities)))
    }

    #[track_caller]
    fn tasks_mut(&mut self) -> &mut Tasks<Ecs> {
        let tasks = self.world_mut().get_resource_mut::<PendingTasks>();
        &mut tasks.expect("add tasks after `RonwoodPlugin` and before the app runs").into_inner().0
    }
}

fn add_component_task<T: Send + Sync + 'static>(
    app: &mut App,
    signature: Signature,
    make: impl Fn(&mut Context<'_>) -> T + Send + Sync + 'static,
    stored: Option<Stored<T>>,
) -> &mut App {
    let name = signature.name().to_owned();
    app.tasks_mut().lasting(signature, ComponentTask(make));
    add_doing(app, &name, stored);
    app
}

fn add_standard_doing<T>(app: &mut App, name: &str, map_entities: fn(&mut T, &NewIds))
where
    T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static,
{
    add_doing(app, name, Some(Stored::new(map_entities)));
}

fn add_doing<T: Send + Sync + 'static>(app: &mut App, task: &str, stored: Option<Stored<T>>) {
    DoingTypes::add(app.world_mut(), task, stored);
    let schedule = app.world().resource::<TickSchedule>().label;
    app.add_systems(schedule, remove_finished::<T>.in_set(RonwoodSystems::Tick).before(tick));
}
