//! What the standard tasks ask of a game. Every number in a request is finite.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Entity, Ticket};

/// Walk to a point: see [`Mover`](super::Mover).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Move {
    /// Who walks.
    pub agent: Entity,
    /// Where to.
    pub destination: [f32; 3],
    /// The entity that is followed, if one is. `destination` is where it was when the request
    /// was last new.
    pub target: Option<Entity>,
    /// Units a second, above zero.
    pub speed: f32,
    /// How near counts as there. Never negative.
    pub radius: f32,
    /// True when the walk starts and whenever a field above has changed: the time to find a path.
    pub is_new: bool,
    /// The time since the last call for this walk. Zero when it starts.
    pub dt: Duration,
    /// Ends a parked walk. It stays the same when the walk is redirected.
    pub ticket: Ticket,
}

/// Turn to face a point: see [`Turner`](super::Turner).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Turn {
    /// Who turns.
    pub agent: Entity,
    /// The point to face. It may be where the agent stands.
    pub towards: [f32; 3],
    /// The entity at that point, if the tree named one.
    pub target: Option<Entity>,
    /// True when the turn starts and whenever a field above has changed.
    pub is_new: bool,
    /// The time since the last call for this turn. Zero when it starts.
    pub dt: Duration,
    /// Ends a parked turn. It stays the same when the turn is redirected.
    pub ticket: Ticket,
}

/// Sweep the gaze to both sides and back: see [`Turner`](super::Turner).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sweep {
    /// Who looks.
    pub agent: Entity,
    /// The whole width of the sweep, from 0 to 360.
    pub degrees: f32,
    /// How long the whole sweep takes. Above zero.
    pub duration: Duration,
    /// How much of that has passed.
    pub elapsed: Duration,
    /// True when the sweep starts and whenever `degrees` or `duration` has changed.
    pub is_new: bool,
    /// Ends the sweep early.
    pub ticket: Ticket,
}

/// Play an animation: see [`Animator`](super::Animator).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animation<'a> {
    /// Who is animated.
    pub agent: Entity,
    /// The name that the tree gave.
    pub name: &'a str,
    /// True when the animation is to start.
    pub is_new: bool,
    /// The time since the request was last new.
    pub elapsed: Duration,
    /// Ends the wait for a parked animation. `None` if the tree does not wait.
    pub ticket: Option<Ticket>,
}

/// Fire once: see [`Shooter`](super::Shooter).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Who fires.
    pub agent: Entity,
    /// The point to aim at. With `None`, the agent fires where it already aims.
    pub at: Option<[f32; 3]>,
    /// The entity at that point, if the tree named one.
    pub target: Option<Entity>,
}

/// Strike once: see [`Fighter`](super::Fighter).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Strike {
    /// Who strikes.
    pub agent: Entity,
    /// Who is struck.
    pub target: Entity,
    /// How far the blow carries, for a game that lets the target dodge.
    pub reach: f32,
    /// True when the strike starts, and when it starts over at another target.
    pub is_new: bool,
    /// The time since the request was last new.
    pub elapsed: Duration,
    /// Ends a parked strike.
    pub ticket: Ticket,
}
