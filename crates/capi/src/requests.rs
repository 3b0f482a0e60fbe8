//! What the standard tasks ask of a game.

use std::ffi::c_char;

use ronwood::standard::{Animation, Move, Shot, Strike, Sweep, Turn};

use crate::ids::rw_ticket;
use crate::value::{rw_entity, rw_vec3};

/// Walk to a point.
#[repr(C)]
pub struct rw_move {
    /// Who walks.
    pub entity: rw_entity,
    pub ticket: rw_ticket,
    /// The walk starts or has changed: find a path.
    pub is_new: bool,
    pub has_target: bool,
    /// The entity that is followed. `destination` is where it was when the request was last new.
    pub target: rw_entity,
    pub destination: rw_vec3,
    /// Units a second, above zero.
    pub speed: f32,
    /// How near counts as there.
    pub radius: f32,
    /// The time since the last call for this walk.
    pub dt: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

/// Turn to face a point.
#[repr(C)]
pub struct rw_turn {
    /// Who turns.
    pub entity: rw_entity,
    pub ticket: rw_ticket,
    /// The turn starts or has changed.
    pub is_new: bool,
    pub has_target: bool,
    /// The entity at `towards`.
    pub target: rw_entity,
    /// It may be where the entity stands.
    pub towards: rw_vec3,
    /// The time since the last call for this turn.
    pub dt: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

/// Sweep the gaze to both sides and back.
#[repr(C)]
pub struct rw_sweep {
    /// Who looks.
    pub entity: rw_entity,
    pub ticket: rw_ticket,
    /// The sweep starts or has changed.
    pub is_new: bool,
    /// Its whole width.
    pub degrees: f32,
    pub duration: f64,
    pub elapsed: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

/// Play an animation.
#[repr(C)]
pub struct rw_animation {
    /// Who is animated.
    pub entity: rw_entity,
    /// Zero if the tree does not wait. It then asks once, and takes all but failure as success.
    pub ticket: rw_ticket,
    /// The animation is to start.
    pub is_new: bool,
    pub name: *const c_char,
    /// The time since the request was last new.
    pub elapsed: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

/// Fire once.
#[repr(C)]
pub struct rw_shot {
    /// Who fires.
    pub entity: rw_entity,
    /// If false, it fires where it already aims.
    pub has_aim: bool,
    pub has_target: bool,
    /// The entity at `aim`.
    pub target: rw_entity,
    pub aim: rw_vec3,
}

/// Strike once.
#[repr(C)]
pub struct rw_strike {
    /// Who strikes.
    pub entity: rw_entity,
    pub ticket: rw_ticket,
    /// The strike starts, or starts over. The target is then alive and within reach.
    pub is_new: bool,
    pub target: rw_entity,
    pub reach: f32,
    /// The time since the request was last new.
    pub elapsed: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

impl From<&Move> for rw_move {
    fn from(request: &Move) -> Self {
        Self {
            entity: request.agent.0,
            ticket: request.ticket.into(),
            is_new: request.is_new,
            has_target: request.target.is_some(),
            target: request.target.unwrap_or_default().0,
            destination: request.destination.into(),
            speed: request.speed,
            radius: request.radius,
            dt: request.dt.as_secs_f64(),
            sleep: 0.0,
        }
    }
}

impl From<&Turn> for rw_turn {
    fn from(request: &Turn) -> Self {
        Self {
            entity: request.agent.0,
            ticket: request.ticket.into(),
            is_new: request.is_new,
            has_target: request.target.is_some(),
            target: request.target.unwrap_or_default().0,
            towards: request.towards.into(),
            dt: request.dt.as_secs_f64(),
            sleep: 0.0,
        }
    }
}

impl From<&Sweep> for rw_sweep {
    fn from(request: &Sweep) -> Self {
        Self {
            entity: request.agent.0,
            ticket: request.ticket.into(),
            is_new: request.is_new,
            degrees: request.degrees,
            duration: request.duration.as_secs_f64(),
            elapsed: request.elapsed.as_secs_f64(),
            sleep: 0.0,
        }
    }
}

impl rw_animation {
    pub(crate) fn new(request: &Animation<'_>, name: *const c_char) -> Self {
        Self {
            entity: request.agent.0,
            ticket: request.ticket.map(Into::into).unwrap_or_default(),
            is_new: request.is_new,
            name,
            elapsed: request.elapsed.as_secs_f64(),
            sleep: 0.0,
        }
    }
}

impl From<&Shot> for rw_shot {
    fn from(request: &Shot) -> Self {
        Self {
            entity: request.agent.0,
            has_aim: request.at.is_some(),
            has_target: request.target.is_some(),
            target: request.target.unwrap_or_default().0,
            aim: request.at.unwrap_or_default().into(),
        }
    }
}

impl From<&Strike> for rw_strike {
    fn from(request: &Strike) -> Self {
        Self {
            entity: request.agent.0,
            ticket: request.ticket.into(),
            is_new: request.is_new,
            target: request.target.0,
            reach: request.reach,
            elapsed: request.elapsed.as_secs_f64(),
            sleep: 0.0,
        }
    }
}
