//! The level: its map, and all that moves on it. Lengths in series are in centimetres, and angles
//! in degrees.

use std::collections::BTreeMap;

use ronwood::map::{Map, Outline};
use ronwood_arena::ActorKind;
use ronwood_arena::picture::{Actor, Circle, Picture};
use serde::Serialize;
use serde_json::{Value, json};

use super::series::{Polyline, StringTable, TimeSeries};

/// How far the page may draw something from where it was: in centimetres, and in degrees.
const TOLERANCE: f64 = 3.0;

/// The map, as the page draws it.
pub fn map_json(map: &Map) -> Value {
    let flat = |points: &[[f32; 3]]| points.iter().map(|&[x, _, z]| [x, z]).collect::<Vec<_>>();
    let outlines = |all: &[Outline]| json!(all.iter().map(Outline::points).collect::<Vec<_>>());
    let tracks = map.tracks().iter();
    let tracks =
        tracks.map(|track| json!({"name": track.name(), "points": flat(track.waypoints())}));
    json!({
        "floors": outlines(map.floors()),
        "blocked": outlines(map.blocked()),
        "rebirths": flat(map.rebirths()),
        "tracks": tracks.collect::<Vec<_>>(),
    })
}

/// Where everything was in each tick of a simulation.
#[derive(Default, Serialize)]
pub struct LevelHistory {
    strings: StringTable,
    teams: Vec<String>,
    /// Tick, and the score as text.
    score: TimeSeries<2>,
    /// One for each actor, in the order of the timelines.
    actors: Vec<ActorHistory>,
    /// First tick, last tick, owner, first x and z, last x and z, and the length of a step.
    bullets: TimeSeries<8>,
    /// The row of each bullet in flight.
    #[serde(skip)]
    flying: BTreeMap<u64, usize>,
    /// Tick, x, z and radius.
    sounds: TimeSeries<4>,
    /// By team.
    flags: BTreeMap<usize, FlagHistory>,
    pickups: Vec<PickupHistory>,
    /// Each is x, z and radius, in metres.
    lights: Vec<[f32; 3]>,
    exits: Vec<[f32; 3]>,
}

#[derive(Default, Serialize)]
struct ActorHistory {
    kind: &'static str,
    /// Tick, x, z, heading and aim. Angles do not wrap.
    poses: Polyline<5>,
    /// Tick, whether alive, team or -1, health in percent, and the range and the width of sight.
    status: TimeSeries<6>,
    /// Tick, and the corners ahead as text: `x z x z`.
    paths: TimeSeries<2>,
    #[serde(skip)]
    path: Vec<[f32; 2]>,
}

#[derive(Default, Serialize)]
struct FlagHistory {
    stand: [f32; 2],
    /// Tick, x and z.
    places: Polyline<3>,
}

#[derive(Serialize)]
struct PickupHistory {
    name: &'static str,
    at: [f32; 2],
    /// Tick, and whether it is there.
    stock: TimeSeries<2>,
}

fn centimetres(metres: f32) -> i64 {
    (metres * 100.0).round() as i64
}

impl LevelHistory {
    pub fn add(&mut self, tick: i64, picture: &Picture<'_>) {
        if self.actors.is_empty() {
            self.set_up(picture);
        }
        for (history, actor) in self.actors.iter_mut().zip(&picture.actors) {
            history.add(tick, actor, &mut self.strings);
        }
        let score = self.strings.number(&score(picture));
        self.score.push_if_changed([tick, score]);

        for bullet in &picture.bullets {
            let ([x0, z0], [x, z]) =
                (bullet.tail.map(centimetres), bullet.position.map(centimetres));
            let row = *self.flying.entry(bullet.serial).or_insert(self.bullets.0.len());
            if row == self.bullets.0.len() {
                self.bullets.push([tick, tick, bullet.owner as i64, x0, z0, x, z, 0]);
            }
            let row = &mut self.bullets.0[row];
            let step = ((x - x0) as f64).hypot((z - z0) as f64).round() as i64;
            (row[1], row[5], row[6], row[7]) = (tick, x, z, row[7].max(step));
        }
        self.flying.retain(|_, row| self.bullets.0[*row][1] == tick);
        for &Circle { position: [x, z], radius, .. } in &picture.sounds {
            self.sounds.push([tick, centimetres(x), centimetres(z), centimetres(radius)]);
        }
        for flag in &picture.flags {
            let history = self.flags.entry(flag.team).or_default();
            let [x, z] = flag.position.map(centimetres);
            history.stand = flag.stand;
            history.places.sample([tick, x, z], TOLERANCE);
        }
        for (history, pickup) in self.pickups.iter_mut().zip(&picture.pickups) {
            history.stock.push_if_changed([tick, pickup.is_there.into()]);
        }
    }

    fn set_up(&mut self, picture: &Picture<'_>) {
        let circle = |&Circle { position: [x, z], radius, .. }: &Circle| [x, z, radius];
        self.actors.resize_with(picture.actors.len(), ActorHistory::default);
        self.teams = picture.teams.iter().map(|team| team.0.into()).collect();
        self.lights = picture.lights.iter().map(|light| circle(&light.0)).collect();
        self.exits = picture.exits.iter().map(circle).collect();
        self.pickups.extend(picture.pickups.iter().map(|pickup| PickupHistory {
            name: pickup.supply.name(),
            at: pickup.position,
            stock: TimeSeries::default(),
        }));
    }
}

/// Captures where there are flags, and otherwise frags.
fn score(picture: &Picture<'_>) -> String {
    let has_flags = !picture.flags.is_empty();
    let points =
        |score: &ronwood_arena::Score| if has_flags { score.captures } else { score.frags };
    if picture.teams.len() > 4 || !has_flags && picture.teams.iter().all(|team| team.1.frags == 0) {
        return String::new();
    }
    let teams = picture.teams.iter().map(|(name, score)| format!("{name} {}", points(score)));
    teams.collect::<Vec<_>>().join(" · ")
}

impl ActorHistory {
    fn add(&mut self, tick: i64, actor: &Actor<'_>, strings: &mut StringTable) {
        self.kind = match actor.kind {
            ActorKind::Player => "player",
            ActorKind::Vehicle => "vehicle",
            _ => "bot",
        };
        let last = self.poses.last().copied().unwrap_or_default();
        let turned = |[x, z]: [f32; 2], from: i64| {
            let to = z.atan2(x).to_degrees().round() as i64;
            from + (to - from + 180).rem_euclid(360) - 180
        };
        let [x, z] = actor.position.map(centimetres);
        let pose = [tick, x, z, turned(actor.heading, last[3]), turned(actor.aim, last[4])];
        self.poses.sample(pose, TOLERANCE);

        let (range, cone) = actor.sight.unwrap_or_default();
        let health = (100.0 * actor.health / actor.max_health).ceil() as i64;
        let (alive, team) = (actor.is_alive.into(), actor.team.map_or(-1, |team| team as i64));
        self.status.push_if_changed([tick, alive, team, health, centimetres(range), cone as i64]);

        if self.path != actor.path {
            self.path.clone_from(&actor.path);
            let corners = actor.path.as_flattened().iter().map(|&c| centimetres(c).to_string());
            self.paths
                .push_if_changed([tick, strings.number(&corners.collect::<Vec<_>>().join(" "))]);
        }
    }
}
