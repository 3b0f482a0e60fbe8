//! The state of a run apart from its trees, and queries on it. The rules are in `systems`.

mod actor;
mod bullets;
mod match_state;
mod pending;
mod spatial_index;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use rand_pcg::Pcg32;
use ronwood::{Entity, Ticket};

use crate::config::{ActorKind, SceneConfig, Target};
use crate::event::{Event, EventKind};
use crate::random::seeded;
pub(crate) use actor::{ActorState, AimMode, LifeState, Route};
pub(crate) use bullets::BulletState;
use bullets::Bullets;
pub use match_state::Score;
pub(crate) use match_state::{FlagPlace, FlagState, Match};
use pending::PendingInputs;
use spatial_index::SpatialIndex;

/// How near an actor must come to a flag or a pickup.
const TOUCH_DISTANCE: f32 = 1.0;

/// The game's state, as the runtime's tasks see it. It is read through a
/// [`Picture`](crate::picture::Picture).
pub struct World {
    pub(crate) config: Arc<SceneConfig>,
    pub(crate) now: Duration,
    pub(crate) rng: Pcg32,
    pub(crate) actors: Vec<ActorState>,
    pub(crate) vehicles: Vec<usize>,
    /// Where the actors stood after they last moved.
    pub(crate) spatial_index: SpatialIndex,
    pub(crate) game: Match,
    pub(crate) bullets: Bullets,
    /// How many bullets have been fired.
    pub(crate) shots: u64,
    /// When each pickup is next available.
    pub(crate) pickup_ready_at: Vec<Duration>,
    /// Those that no tree has been told of yet.
    pub(crate) sounds: Vec<Sound>,
    /// Those that the trees were told of in this step.
    pub(crate) heard: Vec<Sound>,
    pub(crate) events: Vec<Event>,
    pub(crate) pending: PendingInputs,
    /// The runs under way of tasks that a stub may answer. It is never gone through in order.
    pub(crate) stubbed_runs: HashMap<Ticket, StubbedRun>,
    /// For each of the game's tasks, the runs that no stub has fitted.
    pub(crate) unstubbed: BTreeMap<String, u64>,
}

pub(crate) struct StubbedRun {
    pub start: Duration,
    /// The task itself took the last call, and no stub.
    pub is_real: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Sound {
    pub maker: usize,
    pub at: Vec2,
    pub radius: f32,
}

/// Why an action cannot be done.
pub(crate) type Refusal = &'static str;

impl World {
    /// No actor has entered the level yet.
    pub(crate) fn new(config: Arc<SceneConfig>, seed: u64) -> Self {
        let is_vehicle = |&actor: &usize| config.template_of(actor).kind == ActorKind::Vehicle;
        let unstubbed = config.game_tasks.iter().filter(|it| !config.stubs.mentions(it.name()));
        Self {
            vehicles: (0..config.actors.len()).filter(is_vehicle).collect(),
            now: Duration::ZERO,
            rng: seeded(seed),
            actors: config
                .actors
                .iter()
                .map(|&(_, template)| ActorState::new(&config.templates[template]))
                .collect(),
            spatial_index: SpatialIndex::default(),
            game: Match::new(&config, config.mode, config.settings, Duration::ZERO),
            bullets: Bullets::new(config.actors.len()),
            shots: 0,
            pickup_ready_at: vec![Duration::ZERO; config.entities.pickups.len()],
            sounds: Vec::new(),
            heard: Vec::new(),
            events: Vec::new(),
            pending: PendingInputs::new(config.actors.len()),
            stubbed_runs: HashMap::new(),
            unstubbed: unstubbed.map(|task| (task.name().into(), 0)).collect(),
            config,
        }
    }

    pub(crate) fn actor_of(&self, entity: Entity) -> Option<usize> {
        self.config.actor_of(entity)
    }

    pub(crate) fn name(&self, actor: usize) -> String {
        self.config.actors[actor].0.clone()
    }

    pub(crate) fn locate(&self, target: Target) -> Vec2 {
        match target {
            Target::Point(point) => point,
            Target::Actor(actor) => self.actors[actor].position,
        }
    }

    /// Adds a line to the timeline. With no actor, it is about the match.
    pub(crate) fn add_event(
        &mut self,
        actor: impl Into<Option<usize>>,
        kind: EventKind,
        detail: impl Into<String>,
    ) {
        self.events.push(Event {
            time: self.now,
            actor: actor.into(),
            kind,
            detail: detail.into(),
        });
    }

    /// Puts a refusal on the timeline.
    pub(crate) fn report_refusal(&mut self, actor: usize, done: Result<(), Refusal>) {
        if let Err(why) = done {
            self.add_event(actor, EventKind::Refused, why);
        }
    }

    pub(crate) fn are_enemies(&self, one: usize, other: usize) -> bool {
        let (a, b) = (&self.actors[one], &self.actors[other]);
        one != other && (!self.game.mode.has_teams() || a.team != b.team)
    }

    /// The living players and bots within `radius` of `centre`, in no particular order.
    pub(crate) fn around(&self, centre: Vec2, radius: f32) -> impl Iterator<Item = usize> {
        self.spatial_index
            .around(centre, radius, None)
            .filter(|&actor| self.actors[actor].is_alive())
    }

    /// As [`World::around`], for the enemies of `actor`. Its teammates are not even visited.
    pub(crate) fn enemies_around(
        &self,
        actor: usize,
        centre: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = usize> {
        let own = self.actors[actor].team.filter(|_| self.game.mode.has_teams());
        let near = self.spatial_index.around(centre, radius, own);
        near.filter(move |&other| other != actor && self.actors[other].is_alive())
    }

    /// The nearest of `candidates` to `point`; on a tie, the earlier actor.
    pub(crate) fn nearest(
        &self,
        point: Vec2,
        candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let distance = |actor: usize| self.actors[actor].position.distance_squared(point);
        candidates.min_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)))
    }

    /// Those who are near enough to `point` to pick up what lies there.
    pub(crate) fn touching(&self, point: Vec2) -> impl Iterator<Item = usize> {
        let in_reach =
            move |&actor: &usize| self.config.level.is_clear(self.actors[actor].position, point);
        self.around(point, TOUCH_DISTANCE).filter(in_reach)
    }

    /// The players and bots that are in the match, alive or not.
    pub(crate) fn competitors(&self) -> impl Iterator<Item = (usize, &ActorState)> + Clone {
        let competes = |actor: &ActorState| {
            actor.kind != ActorKind::Vehicle && actor.life != LifeState::Kicked
        };
        self.actors.iter().enumerate().filter(move |(_, actor)| competes(actor))
    }

    pub(crate) fn flag_position(&self, flag: &FlagState) -> Vec2 {
        match flag.place {
            FlagPlace::Stand => flag.stand,
            FlagPlace::Carrier(actor) => self.actors[actor].position,
            FlagPlace::Ground(point) => point,
        }
    }

    pub(crate) fn flag_carried_by(&self, actor: usize) -> Option<usize> {
        self.game.flags.iter().position(|flag| flag.place == FlagPlace::Carrier(actor))
    }

    pub(crate) fn own_flag(&self, actor: usize) -> Option<usize> {
        self.game.flags.iter().position(|flag| Some(flag.team) == self.actors[actor].team)
    }

    /// The nearest flag of another team.
    pub(crate) fn enemy_flag(&self, actor: usize) -> Option<usize> {
        let (flags, actor) = (&self.game.flags, &self.actors[actor]);
        let distance = |&flag: &usize| self.flag_position(&flags[flag]).distance(actor.position);
        let others = (0..flags.len()).filter(|&flag| Some(flags[flag].team) != actor.team);
        others.min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The vehicle that an actor drives, or else the actor. Its speed and turning apply.
    pub(crate) fn moving_body(&self, actor: usize) -> usize {
        self.actors[actor].vehicle().unwrap_or(actor)
    }

    pub(crate) fn direction_to(&self, actor: usize, target: Target) -> Vec2 {
        let actor = &self.actors[actor];
        (self.locate(target) - actor.position).normalize_or(actor.aim)
    }

    /// Changes an actor's score, and its team's with it.
    pub(crate) fn update_score(&mut self, actor: usize, change: impl Fn(&mut Score)) {
        change(&mut self.actors[actor].score);
        if let Some(team) = self.actors[actor].team {
            change(&mut self.game.teams[team]);
        }
    }
}
