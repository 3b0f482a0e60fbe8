//! Setting an app up.

use std::sync::Arc;

use bevy_app::{App, FixedUpdate, Last, Plugin, PreStartup};
use bevy_asset::{AssetApp, AssetPlugin, AssetServer};
use bevy_ecs::prelude::*;
use ronwood::standard::{Move, Strike, Sweep, Turn};
use ronwood::{Context, Runtime, Signature, Tasks};

use crate::assets::{AssetFolder, MapLoader, TreeLoader, WatchedFile, follow_failures};
use crate::doing::{ComponentTask, remove_finished};
use crate::standard::GameAbilities;
use crate::system::{RegisteredSystem, SystemTask};
use crate::tick::tick;
use crate::{Abilities, Agents, Animate, Answer, Call, Ecs, Emitted, MapAsset, Problem, TreeAsset};

/// Loads trees and maps, and ticks agents in [`FixedUpdate`]. It needs Bevy's `TimePlugin`, and
/// must come after its `AssetPlugin`.
#[derive(Clone, Debug, Default)]
pub struct RonwoodPlugin {
    seed: u64,
}

impl RonwoodPlugin {
    /// With the seed that agents' seeds are made from. The default is 0.
    pub fn with_seed(seed: u64) -> Self {
        Self { seed }
    }
}

/// The plugin's sets in [`FixedUpdate`], which run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RonwoodSystems {
    /// For the game's systems that write keys and send events.
    Sense,
    /// The plugin's own: it starts, reloads and ticks agents, and their tasks run.
    Tick,
    /// For the game's systems that carry out [`Doing`](crate::Doing) and read [`Emitted`].
    Act,
}

/// The tasks, for as long as plugins can add to them.
#[derive(Resource, Default)]
struct PendingTasks(Tasks<Ecs>);

impl Plugin for RonwoodPlugin {
    fn build(&self, app: &mut App) {
        use RonwoodSystems::{Act, Sense, Tick};

        let (seed, folder) = (self.seed, assets_folder(app));
        app.init_asset::<TreeAsset>()
            .init_asset::<MapAsset>()
            .init_asset::<WatchedFile>()
            .register_asset_loader(MapLoader(folder.clone()))
            .register_asset_loader(WatchedFile)
            // A load that is asked for before the tasks are complete waits for them.
            .preregister_asset_loader::<TreeLoader>(&[])
            .add_message::<Emitted>()
            .add_message::<Problem>()
            .insert_resource(Agents::new())
            .init_resource::<PendingTasks>()
            .configure_sets(FixedUpdate, (Sense, Tick, Act).chain())
            .add_systems(FixedUpdate, tick.in_set(Tick))
            .add_systems(Last, (follow_failures::<TreeAsset>, follow_failures::<MapAsset>).chain());
        app.add_systems(PreStartup, move |world: &mut World| {
            let Some(PendingTasks(tasks)) = world.remove_resource() else { return };
            let (folder, signatures) = (folder.clone(), tasks.signatures().clone());
            world.resource::<AssetServer>().register_loader(TreeLoader { folder, signatures });
            world.resource_mut::<Agents>().runtime = Some(Runtime::with_seed(tasks, seed));
        });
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
        self.tasks_mut().lasting(signature, ComponentTask(make));
        add_doing::<T>(self);
        self
    }

    fn add_standard_tasks(&mut self, abilities: impl Abilities) -> &mut Self {
        self.tasks_mut().add_standard();
        add_doing::<Move>(self);
        add_doing::<Turn>(self);
        add_doing::<Sweep>(self);
        add_doing::<Strike>(self);
        add_doing::<Animate>(self);
        self.insert_resource(GameAbilities(Arc::new(abilities)))
    }

    #[track_caller]
    fn tasks_mut(&mut self) -> &mut Tasks<Ecs> {
        let tasks = self.world_mut().get_resource_mut::<PendingTasks>();
        &mut tasks.expect("add tasks after `RonwoodPlugin` and before the app runs").into_inner().0
    }
}

fn add_doing<T: Send + Sync + 'static>(app: &mut App) {
    app.add_systems(FixedUpdate, remove_finished::<T>.in_set(RonwoodSystems::Tick).before(tick));
}
