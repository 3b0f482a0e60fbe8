//! The table of callbacks that the standard tasks call.

use std::ffi::c_void;

use crate::arguments::Desc;
use crate::callback::rw_progress;
use crate::ids::rw_ticket;
use crate::map::rw_map;
use crate::requests::{rw_animation, rw_move, rw_shot, rw_strike, rw_sweep, rw_turn};
use crate::value::{rw_entity, rw_vec3};

/// The request with this ticket has ended by something other than the game's own answer.
pub type rw_stop_fn =
    Option<unsafe extern "C-unwind" fn(world: *mut c_void, entity: rw_entity, ticket: rw_ticket)>;

/// What the game does for the standard tasks. Each comment names the tasks that a callback adds;
/// where it is null they are left out, and a tree that uses them does not load.
///
/// A callback that answers an `rw_progress` may be called again on any tick, with the same ticket.
/// Unless `is_new` is set, it only says how things stand. A request lasts until it returns.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct rw_abilities_desc {
    pub size: usize,
    /// ClosestWaypoint, NextWaypoint, RandomRebirth. Writes the entity's map, if it is on one.
    pub map: Option<
        unsafe extern "C-unwind" fn(
            world: *mut c_void,
            entity: rw_entity,
            map: *mut rw_map,
        ) -> bool,
    >,
    /// CheckPerceivedEnemies. False for the dead, and for ids that the game does not know.
    pub is_alive:
        Option<unsafe extern "C-unwind" fn(world: *mut c_void, entity: rw_entity) -> bool>,
    /// PositionOf. Writes where the entity is, if it is in the world. It needs `is_alive`, and all
    /// below but `animate` need it.
    pub position: Option<
        unsafe extern "C-unwind" fn(
            world: *mut c_void,
            entity: rw_entity,
            at: *mut rw_vec3,
        ) -> bool,
    >,
    /// GetChargeLocation, RandomPointNear. Whether the entity could stand at the point, which the
    /// game may move to the ground.
    pub navigable: Option<
        unsafe extern "C-unwind" fn(
            world: *mut c_void,
            entity: rw_entity,
            at: *mut rw_vec3,
        ) -> bool,
    >,
    /// Whether there is a way to a navigable point. If null, there always is.
    pub can_reach: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, entity: rw_entity, at: rw_vec3) -> bool,
    >,
    /// MoveTo. It succeeds on arrival, and fails if there is no way.
    pub move_to: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, request: *mut rw_move) -> rw_progress,
    >,
    pub stop_moving: rw_stop_fn,
    /// A parked walk keeps up with its target unaided, and the game fails it when that dies.
    pub follows_entities: bool,
    /// FaceTowards, LookAround. It succeeds when the entity faces the point.
    pub turn: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, request: *mut rw_turn) -> rw_progress,
    >,
    /// The task keeps the time, so a parked sweep need not be finished. If null, the entity stands.
    pub look_around: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, request: *mut rw_sweep) -> rw_progress,
    >,
    pub stop_turning: rw_stop_fn,
    /// PlayAnimation, PlayAnimationToEnd. It succeeds when the animation ends.
    pub animate: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, request: *mut rw_animation) -> rw_progress,
    >,
    pub stop_animating: rw_stop_fn,
    /// Shoot. False if the weapon is not ready.
    pub shoot:
        Option<unsafe extern "C-unwind" fn(world: *mut c_void, request: *const rw_shot) -> bool>,
    /// Attack.
    pub strike: Option<
        unsafe extern "C-unwind" fn(world: *mut c_void, request: *mut rw_strike) -> rw_progress,
    >,
    pub stop_striking: rw_stop_fn,
}

// SAFETY: it is `repr(C)`, and holds only nullable pointers, a number and a bool.
unsafe impl Desc for rw_abilities_desc {}
