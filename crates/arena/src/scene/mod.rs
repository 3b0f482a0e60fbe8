//! Reading and checking scene files. docs/scenes.md is the reference.

mod actor_table;
mod actors;
mod bindings;
mod context;
mod entities;
mod expect;
mod fields;
mod included;
mod map;
mod rules;
mod script;
mod shared_keys;
mod stubs;
mod trees;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::tools::{KnownTasks, Loader, Reader, Report, Source, Syntax};
use ronwood::{Diagnostic, Entity, Error};

use crate::config::{Expectation, Mode, SceneConfig};
use context::SceneContext;
use expect::ExpectContext;
use fields::{Fields, SHARE};
use shared_keys::SharedKeys;

/// A scene file with its map and trees, checked and ready to run. Cheap to clone.
#[derive(Clone)]
pub struct Scene(pub(crate) Arc<SceneConfig>);

impl Scene {
    /// Reads a scene, its map and its trees. The error lists every mistake in them with its place.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::load_with(path, &KnownTasks::default())
    }

    /// As [`Scene::load`], with these tasks of the game.
    pub fn load_with(path: impl AsRef<Path>, tasks: &KnownTasks) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?, tasks)
    }

    /// As [`Scene::load`], for text that stands in for the file at `path`.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        Self::from_source(&Source::new(path.as_ref(), text), &KnownTasks::default())
    }

    fn from_source(source: &Source, tasks: &KnownTasks) -> Result<Self, Error> {
        Self::check(source, &Syntax::parse(source)?, tasks, Report::default())
    }

    /// As [`Scene::load`], for a file that has been parsed. `report` may hold errors already.
    pub fn check(
        source: &Source,
        file: &Syntax,
        loader: &dyn Loader,
        mut report: Report,
    ) -> Result<Self, Error> {
        let config = read(&mut Reader::new(source, &mut report), file, loader);
        let warnings = report.finish()?;
        let config = config.expect("a scene that cannot be read has an error");
        Ok(Self(Arc::new(SceneConfig { warnings, ..config })))
    }

    /// The warnings about the scene, its map and its trees.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.0.warnings
    }

    /// The map, if the scene names one.
    pub fn map(&self) -> Option<&Map> {
        self.0.map.as_ref()
    }

    /// The seed that the scene gives.
    pub fn seed(&self) -> u64 {
        self.0.seed
    }

    /// The length of a step.
    pub fn step(&self) -> Duration {
        self.0.step
    }

    /// The time limit of a match.
    pub fn time_limit(&self) -> Duration {
        self.0.settings.time_limit
    }

    /// What it expects of a run.
    pub fn expectations(&self) -> &[Expectation] {
        &self.0.expectations
    }

    /// The names of the teams.
    pub fn teams(&self) -> &[String] {
        &self.0.teams
    }

    /// How many actors there are. Everything else names an actor by its index.
    pub fn actors(&self) -> usize {
        self.0.actors.len()
    }

    /// The actor that trees know as `entity`.
    pub fn actor_of(&self, entity: Entity) -> Option<usize> {
        self.0.actor_of(entity)
    }

    /// An actor's name, which no other has.
    pub fn name(&self, actor: usize) -> &str {
        &self.0.actors[actor].0
    }
}

fn read(reader: &mut Reader<'_>, file: &Syntax, loader: &dyn Loader) -> Option<SceneConfig> {
    const FIELDS: &str = "actors! version map mode seconds step seed light frag_limit \
        capture_limit friendly_fire respawn_delay scoring bullets entities script stubs expect";
    if file.name().is_none_or(|name| name == "Scene") && !reader.version(file) {
        return None;
    }
    let scene = Fields::of_record(reader, file, "Scene", FIELDS)?;
    let (map, level) = map::read(reader, loader, scene.get("map"));
    let bullets = entities::bullets(reader, scene.get("bullets"));
    let context = SceneContext { map: map.as_ref(), level: level.as_ref(), bullets: &bullets };
    let mut shared = SharedKeys::default();
    let actors = actors::read(reader, loader, context, &mut shared, &scene);
    let entities = entities::read(reader, context, &actors, &scene);
    let mode = scene.get("mode");
    let mode = mode.map_or(Some(Mode::Stealth), |it| rules::mode(reader, it, &actors, &entities));
    let script = script::read(reader, context, &actors, &entities, &mut shared, &scene);
    let step = scene.time(reader, "step", 0.001..=1.0).unwrap_or(Duration::from_millis(50));
    let expected = ExpectContext { actors: &actors, script: &script, mode, step };
    Some(SceneConfig {
        step,
        expectations: expect::read(reader, &expected, &scene),
        stubs: stubs::read(reader, &actors, &scene),
        game_tasks: actors.tasks.of_game(),
        seed: scene.get("seed").and_then(|value| reader.int(value)).unwrap_or(0),
        mode: mode.unwrap_or(Mode::Stealth),
        settings: rules::settings(reader, &scene),
        ambient_light: scene.number(reader, "light", SHARE).unwrap_or(1.0),
        level: level?,
        map,
        bullets,
        teams: actors.teams,
        trees: actors.trees,
        templates: actors.templates,
        actors: actors.members,
        entities,
        script,
        warnings: Vec::new(),
    })
}
