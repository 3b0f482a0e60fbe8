//! The state of a player, a bot or a vehicle.

use std::time::Duration;

use glam::Vec2;
use ronwood::Ticket;

use super::match_state::Score;
use crate::config::{ActorKind, ActorTemplate, Stats, Supply, Target, Weapon};

pub(crate) struct ActorState {
    pub kind: ActorKind,
    pub stats: Stats,
    pub weapon: Weapon,
    pub team: Option<usize>,
    pub score: Score,
    pub life: LifeState,
    /// Where it first entered the level.
    pub start: Vec2,

    pub position: Vec2,
    /// The way that its body faces: a unit vector.
    pub heading: Vec2,
    /// The way that it looks and fires: a unit vector.
    pub aim: Vec2,
    pub route: Option<Route>,
    pub aim_mode: AimMode,
    /// For a driver its vehicle, and for a vehicle its driver.
    pub partner: Option<usize>,

    pub health: f32,
    pub ammo: u32,
    pub trigger: bool,
    pub last_shot: Option<Duration>,
    /// An enemy has hurt it, or has fired while seeing it.
    pub is_under_fire: bool,

    /// False if no key of its tree depends on sight.
    pub needs_sight: bool,
    /// The enemies in sight, in the order in which they came into it.
    pub seen: Vec<usize>,
    /// `seen` changed in this step.
    pub seen_changed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LifeState {
    Alive,
    /// With the time at which it comes back, if it does.
    Dead(Option<Duration>),
    Kicked,
}

pub(crate) struct Route {
    pub goal: Target,
    /// Where the goal was when `corners` were found.
    pub planned_for: Vec2,
    /// The next corner is the last.
    pub corners: Vec<Vec2>,
    /// The goals after this one. The next is the last.
    pub later: Vec<Vec2>,
    pub speed: f32,
    pub radius: f32,
    /// `None` for a walk of the script.
    pub ticket: Option<Ticket>,
}

#[derive(Clone, Copy)]
pub(crate) enum AimMode {
    /// In the direction of its movement.
    Ahead,
    Turning(Target, Option<Ticket>),
    /// Until then it keeps its aim, so that a walking actor can aim between two turns.
    Held(Duration),
    Sweeping {
        centre: Vec2,
        radians: f32,
        since: Duration,
        duration: Duration,
        ticket: Ticket,
    },
}

impl AimMode {
    pub fn ticket(self) -> Option<Ticket> {
        match self {
            Self::Turning(_, ticket) => ticket,
            Self::Sweeping { ticket, .. } => Some(ticket),
            Self::Ahead | Self::Held(_) => None,
        }
    }
}

impl ActorState {
    /// An actor that has yet to enter the level.
    pub fn new(template: &ActorTemplate) -> Self {
        Self {
            kind: template.kind,
            stats: template.stats,
            weapon: template.weapon,
            team: template.team,
            score: Score::default(),
            life: LifeState::Dead(None),
            start: Vec2::ZERO,
            position: Vec2::ZERO,
            heading: Vec2::X,
            aim: Vec2::X,
            route: None,
            aim_mode: AimMode::Ahead,
            partner: None,
            health: 0.0,
            ammo: 0,
            trigger: false,
            last_shot: None,
            is_under_fire: false,
            needs_sight: false,
            seen: Vec::new(),
            seen_changed: false,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.life == LifeState::Alive
    }

    /// The vehicle that it drives.
    pub fn vehicle(&self) -> Option<usize> {
        self.partner.filter(|_| self.kind != ActorKind::Vehicle)
    }

    pub fn lacks(&self, supply: Supply) -> bool {
        match supply {
            Supply::Health => self.health < self.stats.max_health,
            Supply::Ammo => self.ammo < self.stats.max_ammo,
        }
    }
}

impl Route {
    pub fn new(goal: Target, speed: f32) -> Self {
        let (corners, later) = (Vec::new(), Vec::new());
        Self { goal, planned_for: Vec2::ZERO, corners, later, speed, radius: 0.0, ticket: None }
    }
}
