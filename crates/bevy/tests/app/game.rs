//! The app that the tests play with.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::entity::MapEntities;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use ronwood::standard::Shot;
use ronwood::{Data, Progress, Signature};
use ronwood_bevy::*;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

/// What tasks did and agents emitted, in order.
#[derive(Resource, Default)]
pub struct Diary(pub Vec<String>);

#[derive(Resource, Default)]
struct Problems(Vec<Problem>);

/// The component task `Dig(depth, find?)`.
pub struct Dig {
    pub depth: f32,
}

/// The saved component task `Hunt(prey, find?)`.
#[derive(Clone, Serialize, Deserialize, MapEntities)]
pub struct Hunt {
    #[entities]
    pub prey: Entity,
    pub steps: u32,
}

#[derive(Component, Clone, Copy)]
pub struct At(pub [f32; 3]);

/// The abilities of a world in which entities are at their [`At`].
pub struct Flat;

impl Abilities for Flat {
    fn position(&self, world: &World, entity: Entity) -> Option<[f32; 3]> {
        Some(world.get::<At>(entity)?.0)
    }

    fn shoot(&self, world: &mut World, _: Entity, shot: &Shot) -> bool {
        world.resource_mut::<Diary>().0.push(format!("shot {:?}", shot.at));
        true
    }
}

pub struct Game {
    pub app: App,
    pub folder: TempDir,
}

impl Game {
    /// A tick is 0.1 s. Its tasks are `Dig`, `Hunt`, and `Work`, which lasts and keeps the diary.
    pub fn new(files: &[(&str, &str)]) -> Self {
        Self::build(files, RonwoodPlugin::default(), |_| ())
    }

    pub fn watching(files: &[(&str, &str)]) -> Self {
        Self::build(files, RonwoodPlugin::default(), |assets| {
            assets.watch_for_changes_override = Some(true)
        })
    }

    pub fn build(
        files: &[(&str, &str)],
        plugin: RonwoodPlugin,
        change: impl FnOnce(&mut AssetPlugin),
    ) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut game = Self { app: App::new(), folder };
        std::fs::create_dir(game.path("assets")).unwrap();
        files.iter().for_each(|(name, text)| game.save(name, text));
        let mut assets = AssetPlugin {
            file_path: game.path("assets/../assets").to_str().unwrap().into(),
            processed_file_path: game.path("processed").to_str().unwrap().into(),
            watch_for_changes_override: Some(false),
            ..Default::default()
        };
        change(&mut assets);
        let mut hunt = Signature::new("Hunt");
        let prey = hunt.input("prey");
        hunt.output::<ronwood::Entity>(ronwood::Port::new("find").optional());
        let mut dig = Signature::new("Dig");
        let depth = dig.input("depth");
        dig.output::<i64>(ronwood::Port::new("find").optional());
        game.app
            .add_plugins((TaskPoolPlugin::default(), assets, TimePlugin, plugin))
            .insert_resource(Time::<Fixed>::from_hz(10.0))
            .init_resource::<Diary>()
            .init_resource::<Problems>()
            .add_component_task(dig, move |cx| Dig { depth: cx.get(depth) })
            .add_saved_component_task(hunt, move |cx| Hunt {
                prey: world_entity(cx.get(prey)),
                steps: 0,
            })
            .add_lasting_task(Signature::new("Work"), (), work, stop_work)
            .add_observer(|emitted: On<Emitted>, mut diary: ResMut<Diary>| {
                diary.0.push(emitted.name.to_string());
            })
            .add_systems(First, |mut new: MessageReader<Problem>, mut all: ResMut<Problems>| {
                all.0.extend(new.read().cloned());
            });
        game
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn save(&self, asset: &str, text: &str) {
        let path = self.path("assets").join(asset);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn load<A: Asset>(&self, asset: &str) -> Handle<A> {
        self.app.world().resource::<AssetServer>().load(asset.to_owned())
    }

    /// Waits for an asset without ticking.
    #[track_caller]
    pub fn loaded<A: Asset>(&mut self, asset: &str) -> Handle<A> {
        let handle = self.load(asset);
        self.until(|game| game.world().resource::<Assets<A>>().contains(&handle));
        handle
    }

    pub fn spawn_with(&mut self, asset: &str, options: impl FnOnce(Agent) -> Agent) -> Entity {
        let tree = self.loaded(asset);
        self.world().spawn(options(Agent::new(tree))).id()
    }

    pub fn spawn(&mut self, asset: &str) -> Entity {
        self.spawn_with(asset, |agent| agent)
    }

    pub fn tick(&mut self, count: u32) {
        self.frame(TimeUpdateStrategy::FixedTimesteps(count));
    }

    /// Runs frames in which no game time passes, while assets load on other threads.
    #[track_caller]
    pub fn until(&mut self, mut done: impl FnMut(&mut Self) -> bool) {
        let began = Instant::now();
        loop {
            self.frame(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
            if done(self) {
                return;
            }
            let problems = &self.app.world().resource::<Problems>().0;
            assert!(began.elapsed() < Duration::from_secs(30), "it never happened: {problems:#?}");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn frame(&mut self, time: TimeUpdateStrategy) {
        // Bevy clamps a frame to a quarter of a second.
        self.world().resource_mut::<Time<bevy_time::Virtual>>().set_max_delta(Duration::MAX);
        self.app.insert_resource(time).update();
    }

    pub fn agents(&mut self) -> Mut<'_, Agents> {
        self.world().resource_mut()
    }

    pub fn get<T: Data>(&mut self, entity: Entity, key: &str) -> T {
        self.agents().get(entity, key).unwrap()
    }

    pub fn entity_in(&mut self, entity: Entity, key: &str) -> Entity {
        world_entity(self.get(entity, key))
    }

    pub fn hash(&mut self) -> u64 {
        self.agents().state_hash().unwrap()
    }

    /// Replaces a loaded tree, as a hot reload does.
    pub fn edit(&mut self, asset: &str, text: &str) {
        let tree =
            ronwood::Tree::parse(text, self.agents().runtime().unwrap().signatures()).unwrap();
        let handle = self.load::<TreeAsset>(asset);
        self.world().resource_mut::<Assets<TreeAsset>>().insert(&handle, tree.into()).unwrap();
    }

    pub fn doing<T: Send + Sync>(&mut self, entity: Entity) -> Option<Mut<'_, Doing<T>>> {
        self.world().get_mut(entity)
    }

    /// The entries since it was last asked.
    pub fn diary(&mut self) -> Vec<String> {
        std::mem::take(&mut self.world().resource_mut::<Diary>().0)
    }

    /// Waits for a problem, and takes it.
    #[track_caller]
    pub fn problem(&mut self) -> Problem {
        self.until(|game| !game.world().resource::<Problems>().0.is_empty());
        self.world().resource_mut::<Problems>().0.remove(0)
    }

    #[track_caller]
    pub fn assert_no_problem(&mut self) {
        self.until(|_| true);
        let problems = &self.world().resource::<Problems>().0;
        assert!(problems.is_empty(), "{problems:#?}");
    }
}

fn work(call: Call, mut diary: ResMut<Diary>) -> Progress {
    diary.0.push(if call.is_start { "start" } else { "update" }.into());
    Progress::Running
}

fn stop_work(_: Call, mut diary: ResMut<Diary>) {
    diary.0.push("halt".into());
}
