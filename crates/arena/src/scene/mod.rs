//! Reading and checking scene files. docs/scenes.md is the reference.

mod actors;
mod cast;
mod entities;
mod fields;
mod ground;
mod plan;
mod script;
mod trees;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::tools::{Reader, Report, Source, Span, Syntax};
use ronwood::{Diagnostic, Error};

use crate::level::Level;
use crate::rules::{HORDE_TEAM, Mode, Settings};
use cast::Cast;
use fields::{Fields, PERIOD, SHARE, TIME};
pub(crate) use plan::*;
pub use plan::{ActorKind, Supply};

/// A scene file with its map and trees, checked and ready to run. Cheap to clone.
#[derive(Clone)]
pub struct Scene(pub(crate) Arc<Plan>);

impl Scene {
    /// Reads a scene, its map and its trees. The error lists every mistake in them with its place.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::from_source(&Source::read(path.as_ref())?)
    }

    /// As [`Scene::load`], for text that stands in for the file at `path`.
    pub fn parse(path: impl AsRef<Path>, text: &str) -> Result<Self, Error> {
        Self::from_source(&Source::new(path.as_ref(), text))
    }

    fn from_source(source: &Source) -> Result<Self, Error> {
        let file = Syntax::parse(source)?;
        let mut report = Report::default();
        let plan = read(&mut Reader::new(source, &mut report), &file);
        let warnings = report.finish()?;
        let plan = plan.expect("a scene that cannot be read has an error");
        Ok(Self(Arc::new(Plan { warnings, ..plan })))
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

    /// The names of the teams.
    pub fn teams(&self) -> &[String] {
        &self.0.teams
    }

    /// How many actors there are. Everything else names an actor by its index.
    pub fn actors(&self) -> usize {
        self.0.cast.len()
    }

    /// An actor's name, which no other has.
    pub fn name(&self, actor: usize) -> &str {
        &self.0.cast[actor].0
    }
}

/// Adds the diagnostics of a file that the scene names at `span`.
fn take_in<T>(
    reader: &mut Reader<'_>,
    span: Span,
    what: &str,
    loaded: Result<T, Error>,
    warnings: impl Fn(&T) -> &[Diagnostic],
) -> Option<T> {
    let found = loaded.as_ref().map_or_else(Error::diagnostics, warnings);
    found.iter().for_each(|diagnostic| reader.report.add(diagnostic.clone()));
    if let Err(error) = &loaded
        && found.is_empty()
    {
        let help = "a path starts from the folder of the scene file".to_owned();
        reader.error(span, format!("cannot load the {what}: {error}"), Some(help));
    }
    loaded.ok()
}

/// What the parts of a scene that are read later are checked against.
#[derive(Clone, Copy)]
struct Stage<'a> {
    map: Option<&'a Map>,
    /// `None` if the map did not load. Then nothing is checked against it.
    level: Option<&'a Level>,
    bullets: &'a [BulletKind],
}

fn read(reader: &mut Reader<'_>, file: &Syntax) -> Option<Plan> {
    const FIELDS: &str = "actors! version map mode seconds step seed light frag_limit \
        capture_limit friendly_fire respawn_delay scoring bullets entities script";
    if file.name().is_none_or(|name| name == "Scene") && !reader.version(file) {
        return None;
    }
    let scene = Fields::of_record(reader, file, "Scene", FIELDS)?;
    let (map, level) = ground::read(reader, scene.get("map"));
    let bullets = entities::bullets(reader, scene.get("bullets"));
    let stage = Stage { map: map.as_ref(), level: level.as_ref(), bullets: &bullets };
    let cast = actors::read(reader, stage, &scene);
    let entities = entities::read(reader, stage, &cast, &scene);
    let mode = scene.get("mode").and_then(|value| mode(reader, value, &cast, &entities));
    let script = script::read(reader, stage, &cast, &entities, &scene);
    Some(Plan {
        step: scene.time(reader, "step", 0.001..=1.0).unwrap_or(Duration::from_millis(50)),
        seed: scene.get("seed").and_then(|value| reader.int(value)).unwrap_or(0),
        mode: mode.unwrap_or(Mode::Stealth),
        settings: settings(reader, &scene),
        light: scene.number(reader, "light", SHARE).unwrap_or(1.0),
        level: level?,
        map,
        bullets,
        teams: cast.teams,
        trees: cast.trees,
        roles: cast.roles,
        cast: cast.members,
        entities,
        script,
        warnings: Vec::new(),
    })
}

fn settings(reader: &mut Reader<'_>, scene: &Fields<'_>) -> Settings {
    const SCORING: &str = "carrier_bonus flag_return flag_capture suicide";
    let scoring =
        scene.get("scoring").and_then(|v| Fields::of_record(reader, v, "Scoring", SCORING));
    let scoring = scoring.unwrap_or_default();
    Settings {
        time_limit: scene.time(reader, "seconds", PERIOD).unwrap_or(Duration::from_secs(60)),
        frag_limit: scene.whole(reader, "frag_limit", 1),
        capture_limit: scene.whole(reader, "capture_limit", 1).unwrap_or(3),
        friendly_fire: scene.switch(reader, "friendly_fire").unwrap_or(false),
        respawn_delay: scene.time(reader, "respawn_delay", TIME).unwrap_or(Duration::from_secs(3)),
        carrier_bonus: scoring.whole(reader, "carrier_bonus", 0).unwrap_or(2),
        flag_return: scoring.whole(reader, "flag_return", 0).unwrap_or(1),
        flag_capture: scoring.whole(reader, "flag_capture", 0).unwrap_or(5),
        suicide: scoring.whole(reader, "suicide", 0).unwrap_or(1),
    }
}

/// A mode that this scene has the pieces for.
fn mode(reader: &mut Reader<'_>, value: &Syntax, cast: &Cast, entities: &Entities) -> Option<Mode> {
    let mode = Mode::ALL[reader.choice(value, "mode", &Mode::ALL.map(Mode::name))?];
    Fields::of(reader, value, "");
    let (lack, help) = match mode {
        Mode::CaptureTheFlag if entities.flags.len() < 2 => {
            ("two flags".to_owned(), "add `Flag(team: ..., at: ...)` to `entities` for each team")
        }
        Mode::Horde if !cast.teams.iter().any(|team| team == HORDE_TEAM) => {
            (format!("a team named `{HORDE_TEAM}`"), "give the attackers that `team`")
        }
        Mode::TeamFrags | Mode::Horde if cast.teams.len() < 2 => {
            ("two teams".to_owned(), "give the actors a `team`")
        }
        _ => return Some(mode),
    };
    reader.fail(value.span, format!("`{}` needs {lack}", mode.name()), Some(help.into()))
}
