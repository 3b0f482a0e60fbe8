//! A scene that has been checked: everything about a run but its seed. Nothing here changes in a run.

mod bindings;
mod expectation;
mod mode;
mod script;

use std::time::Duration;

use glam::Vec2;
use ronwood::map::Map;
use ronwood::tools::Stubs;
use ronwood::{Diagnostic, Entity, Signatures, Value};
use strum::IntoStaticStr;

use crate::level::{Level, WalkablePoint};
pub(crate) use bindings::{BoundTree, Sense, TRIGGER, TreeEvent};
pub use expectation::Expectation;
pub(crate) use expectation::{Condition, Rule};
pub use mode::Mode;
pub(crate) use mode::{HORDE_TEAM, PLAYERS_TEAM, Settings, outcome};
pub(crate) use script::{Action, Cue, Motion, NOISE_RADIUS, Target};

pub(crate) struct SceneConfig {
    pub map: Option<Map>,
    pub level: Level,
    pub step: Duration,
    pub seed: u64,
    pub mode: Mode,
    pub settings: Settings,
    /// How bright it is away from every light, from 0 to 1.
    pub ambient_light: f32,
    pub bullets: Vec<BulletKind>,
    pub teams: Vec<String>,
    pub trees: Vec<BoundTree>,
    pub templates: Vec<ActorTemplate>,
    /// Each actor's name and its index into `templates`.
    pub actors: Vec<(String, usize)>,
    pub entities: Entities,
    pub script: Vec<Cue>,
    /// The tasks that the trees use and the arena does not have.
    pub game_tasks: Signatures,
    pub stubs: Stubs,
    pub expectations: Vec<Expectation>,
    pub warnings: Vec<Diagnostic>,
}

impl SceneConfig {
    /// The inverse of [`entity_of`].
    pub fn actor_of(&self, entity: Entity) -> Option<usize> {
        usize::try_from(entity.0).ok()?.checked_sub(1).filter(|&actor| actor < self.actors.len())
    }

    pub fn template_of(&self, actor: usize) -> &ActorTemplate {
        &self.templates[self.actors[actor].1]
    }
}

/// Entity 0 is left unused, because that is what an agent without an entity has.
pub(crate) fn entity_of(actor: usize) -> Entity {
    Entity(actor as u64 + 1)
}

/// What an actor is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActorKind {
    /// Driven by the script.
    Player,
    /// A player driven by a tree.
    Bot,
    /// Driven by whoever boards it, or by a tree of its own. It neither scores nor is hurt.
    Vehicle,
}

/// One entry of `actors`, which may stand for many.
pub(crate) struct ActorTemplate {
    pub kind: ActorKind,
    /// Only a vehicle can be without one.
    pub team: Option<usize>,
    /// An index into `SceneConfig::trees`.
    pub tree: Option<usize>,
    pub keys: Vec<(String, Value)>,
    /// `None` is a random rebirth point.
    pub at: Option<WalkablePoint>,
    pub spread: f32,
    pub facing: Option<Vec2>,
    pub stats: Stats,
    pub weapon: Weapon,
}

#[derive(Clone, Copy)]
pub(crate) struct Stats {
    pub health: f32,
    pub max_health: f32,
    pub ammo: u32,
    pub max_ammo: u32,
    pub speed: f32,
    /// Radians a second.
    pub turning: f32,
    pub sight: f32,
    /// The whole width, in degrees.
    pub cone: f32,
    pub strike_damage: f32,
    pub strike_time: Duration,
}

#[derive(Clone, Copy)]
pub(crate) struct Weapon {
    /// An index into `SceneConfig::bullets`.
    pub bullet: usize,
    pub wait: Duration,
    pub max_bullets: usize,
    pub armed: bool,
    pub aim_locked: bool,
    /// The most that a shot strays to either side, in radians.
    pub scatter: f32,
}

pub(crate) struct BulletKind {
    pub name: String,
    pub speed: f32,
    pub damage: f32,
    pub range: f32,
    pub noise: f32,
}

#[derive(Default)]
pub(crate) struct Entities {
    /// Each flag's team and its stand.
    pub flags: Vec<(usize, Vec2)>,
    pub pickups: Vec<PickupSpawner>,
    pub lights: Vec<Light>,
    /// Each exit's centre and radius.
    pub exits: Vec<(Vec2, f32)>,
}

/// What a pickup gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Supply {
    /// Health.
    Health,
    /// Ammunition.
    Ammo,
}

impl Supply {
    /// `health` or `ammo`.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

pub(crate) struct PickupSpawner {
    pub supply: Supply,
    pub at: Vec2,
    pub amount: u32,
    pub every: Duration,
}

pub(crate) struct Light {
    pub at: Vec2,
    pub radius: f32,
    pub brightness: f32,
}
