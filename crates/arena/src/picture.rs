//! The world at one moment, to be read or drawn.
//!
//! Points and directions are `[x, z]`. Actors and teams are indexes into the scene's.

use std::time::Duration;

use crate::agents::Agents;
use crate::config::{ActorKind, Mode, Supply, entity_of};
use crate::world::{FlagPlace, LifeState, Score, World};

/// All that there is to see after a step. The walls are in [`Scene::map`](crate::Scene::map).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Picture<'a> {
    /// The mode of the match under way.
    pub mode: Mode,
    /// How long that match may still last.
    pub time_left: Duration,
    /// Every actor, vehicles and the dead included, in the scene's order.
    pub actors: Vec<Actor<'a>>,
    /// Each team's name and score.
    pub teams: Vec<(&'a str, Score)>,
    /// Those in flight, and those that stopped in this step.
    pub bullets: Vec<Bullet<'a>>,
    /// Those that were heard in this step.
    pub sounds: Vec<Circle>,
    /// Empty unless the mode has flags.
    pub flags: Vec<Flag>,
    /// Those that are there and those that will come back.
    pub pickups: Vec<Pickup>,
    /// Each light with its brightness, from 0 to 1.
    pub lights: Vec<(Circle, f32)>,
    /// How bright it is away from the lights, from 0 to 1.
    pub light: f32,
    /// Where an intruder escapes.
    pub exits: Vec<Circle>,
}

/// A player, a bot or a vehicle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Actor<'a> {
    /// Its name.
    pub name: &'a str,
    /// What trees call it.
    pub entity: ronwood::Entity,
    /// What it is.
    pub kind: ActorKind,
    /// Only a vehicle can be without one.
    pub team: Option<usize>,
    /// Whether it is on the level. If not, `position` is where it last was.
    pub is_alive: bool,
    /// Whether it has left the match.
    pub is_kicked: bool,
    /// Where it is.
    pub position: [f32; 2],
    /// The way that its body faces: a unit vector.
    pub heading: [f32; 2],
    /// The way that it looks and fires: a unit vector, drawn as a short line.
    pub aim: [f32; 2],
    /// Its health.
    pub health: f32,
    /// The most health that it can have.
    pub max_health: f32,
    /// The shots that it has left.
    pub ammo: u32,
    /// The range and the whole width in degrees of its sight, around `aim`, if its tree looks.
    pub sight: Option<(f32, f32)>,
    /// The corners that it has yet to walk, the next first.
    pub path: Vec<[f32; 2]>,
    /// The vehicle that it drives.
    pub vehicle: Option<usize>,
    /// The variants in its tree's enum keys, in the order declared.
    pub states: Vec<&'a str>,
    /// Its score in this match.
    pub score: Score,
}

/// A bullet.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Bullet<'a> {
    /// A number that no other bullet of the run has.
    pub serial: u64,
    /// The name of its kind.
    pub kind: &'a str,
    /// Who fired it.
    pub owner: usize,
    /// Where it was a step ago.
    pub tail: [f32; 2],
    /// Where it is.
    pub position: [f32; 2],
    /// Whether it stopped in this step.
    pub is_spent: bool,
}

/// A sound, a light or an exit.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Circle {
    /// Its centre.
    pub position: [f32; 2],
    /// How far it reaches.
    pub radius: f32,
}

/// A team's flag.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flag {
    /// Whose it is.
    pub team: usize,
    /// Where it belongs.
    pub stand: [f32; 2],
    /// Where it is.
    pub position: [f32; 2],
    /// Whether it is on its stand.
    pub is_home: bool,
    /// Who has it.
    pub carrier: Option<usize>,
}

/// Health or ammunition.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pickup {
    /// What it gives.
    pub supply: Supply,
    /// Where it is.
    pub position: [f32; 2],
    /// False from when it is taken until it comes back.
    pub is_there: bool,
}

impl<'a> Picture<'a> {
    pub(crate) fn of(world: &'a World, agents: &'a Agents) -> Self {
        let (config, game) = (&*world.config, &world.game);
        let circle = |at: glam::Vec2, radius| Circle { position: at.into(), radius };
        let bullets = world.bullets.iter().map(|(owner, _, bullet)| Bullet {
            kind: &config.bullets[bullet.kind].name,
            serial: bullet.serial,
            owner,
            tail: bullet.tail.into(),
            position: bullet.position.into(),
            is_spent: bullet.is_spent,
        });
        let flags = game.flags.iter().map(|flag| Flag {
            team: flag.team,
            stand: flag.stand.into(),
            position: world.flag_position(flag).into(),
            is_home: flag.place == FlagPlace::Stand,
            carrier: flag.carrier(),
        });
        let pickups =
            config.entities.pickups.iter().zip(&world.pickup_ready_at).map(|(pickup, &due)| {
                Pickup {
                    supply: pickup.supply,
                    position: pickup.at.into(),
                    is_there: due <= world.now,
                }
            });
        let lights = config
            .entities
            .lights
            .iter()
            .map(|light| (circle(light.at, light.radius), light.brightness));
        Self {
            mode: game.mode,
            time_left: game.ends_at.saturating_sub(world.now),
            actors: (0..world.actors.len()).map(|index| Actor::of(world, agents, index)).collect(),
            teams: config
                .teams
                .iter()
                .map(String::as_str)
                .zip(game.teams.iter().copied())
                .collect(),
            bullets: bullets.collect(),
            sounds: world.heard.iter().map(|sound| circle(sound.at, sound.radius)).collect(),
            flags: flags.collect(),
            pickups: pickups.collect(),
            lights: lights.collect(),
            light: config.ambient_light,
            exits: config.entities.exits.iter().map(|&(at, radius)| circle(at, radius)).collect(),
        }
    }
}

impl<'a> Actor<'a> {
    fn of(world: &'a World, agents: &'a Agents, index: usize) -> Self {
        let actor = &world.actors[index];
        let corners = actor.route.iter().flat_map(|route| route.corners.iter().rev());
        Self {
            name: &world.config.actors[index].0,
            entity: entity_of(index),
            kind: actor.kind,
            team: actor.team,
            is_alive: actor.is_alive(),
            is_kicked: actor.life == LifeState::Kicked,
            position: actor.position.into(),
            heading: actor.heading.into(),
            aim: actor.aim.into(),
            health: actor.health,
            max_health: actor.stats.max_health,
            ammo: actor.ammo,
            sight: actor.needs_sight.then_some((actor.stats.sight, actor.stats.cone)),
            path: corners.map(|&corner| corner.into()).collect(),
            vehicle: actor.vehicle(),
            states: agents.states(index).collect(),
            score: actor.score,
        }
    }
}
