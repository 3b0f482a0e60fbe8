//! Walking along paths, and turning.

use std::f32::consts::TAU;
use std::time::Duration;

use ronwood::Ticket;

use crate::config::{ActorKind, Target};
use crate::plane::{rotated, rotated_towards};
use crate::world::{AimMode, Refusal, Route, World};

const NO_PATH: Refusal = "there is no way there";
/// How long a finished turn holds the aim of a walking actor.
const AIM_HOLD_TIME: Duration = Duration::from_millis(500);
/// The cosine of the widest angle between a vehicle and its path at which it moves.
const MIN_ALIGNMENT: f32 = 0.85;

/// Starts a walk in place of the one under way. `Ok(true)` if the actor is there already.
pub(crate) fn start_walk(
    world: &mut World,
    actor: usize,
    mut route: Route,
) -> Result<bool, Refusal> {
    if world.actors[actor].route.as_ref().is_some_and(|old| old.ticket == route.ticket) {
        world.actors[actor].route = None;
    }
    end_walk(world, actor, false);
    if world.actors[actor].kind == ActorKind::Vehicle && world.actors[actor].partner.is_some() {
        return Err("it has a driver");
    }
    if route.later.is_empty() && has_arrived(world, actor, &route) {
        return Ok(true);
    }
    find_path(world, actor, &mut route).ok_or(NO_PATH)?;
    world.actors[actor].route = Some(route);
    Ok(false)
}

pub(crate) fn end_walk(world: &mut World, actor: usize, arrived: bool) {
    let ticket = world.actors[actor].route.take().and_then(|route| route.ticket);
    world.pending.finished.extend(ticket.map(|ticket| (ticket, arrived)));
}

/// Replaces the aim mode. A turn or a sweep that it cuts short fails.
pub(crate) fn set_aim_mode(world: &mut World, actor: usize, aim_mode: AimMode) {
    let old = std::mem::replace(&mut world.actors[actor].aim_mode, aim_mode).ticket();
    world.pending.finished.extend(old.filter(|_| old != aim_mode.ticket()).map(|old| (old, false)));
}

/// Starts a turn. True if the actor faces that way already.
pub(crate) fn face(
    world: &mut World,
    actor: usize,
    target: Target,
    ticket: Option<Ticket>,
) -> bool {
    set_aim_mode(world, actor, AimMode::Turning(target, ticket));
    let is_facing = world.direction_to(actor, target) == world.actors[actor].aim;
    if is_facing {
        hold_aim(world, actor);
    }
    is_facing
}

fn hold_aim(world: &mut World, actor: usize) {
    world.actors[actor].aim_mode = AimMode::Held(world.now + AIM_HOLD_TIME);
}

pub(super) fn move_actors(world: &mut World) {
    let dt = world.config.step.as_secs_f32();
    let walking: Vec<bool> = (0..world.actors.len()).map(|actor| walk(world, actor, dt)).collect();
    // Only now, so that everyone aims at where the others have got to.
    for (actor, is_walking) in walking.into_iter().enumerate() {
        if world.actors[actor].is_alive() {
            turn(world, actor, dt, is_walking);
            carry_vehicle(world, actor);
        }
    }
}

fn has_arrived(world: &World, actor: usize, route: &Route) -> bool {
    let (position, goal) = (world.actors[actor].position, world.locate(route.goal));
    position.distance(goal) <= route.radius && world.config.level.is_clear(position, goal)
}

fn find_path(world: &World, actor: usize, route: &mut Route) -> Option<()> {
    route.planned_for = world.locate(route.goal);
    route.corners = world.config.level.path(world.actors[actor].position, route.planned_for)?;
    Some(())
}

/// False if the actor has nowhere to go.
fn walk(world: &mut World, actor: usize, dt: f32) -> bool {
    let Some(mut route) = world.actors[actor].route.take() else { return false };
    let ending = follow(world, actor, &mut route, dt);
    let is_scripted = route.ticket.is_none();
    world.actors[actor].route = Some(route);
    if let Some(arrived) = ending {
        end_walk(world, actor, arrived);
        world.report_refusal(actor, if is_scripted && !arrived { Err(NO_PATH) } else { Ok(()) });
    }
    true
}

/// `None` while the walk goes on, and then whether the actor arrived.
fn follow(world: &mut World, actor: usize, route: &mut Route, dt: f32) -> Option<bool> {
    if let Target::Actor(target) = route.goal {
        let (target, from) = (&world.actors[target], world.actors[actor].position);
        // The farther away the target is, the less its movement changes the path to it.
        let is_stale =
            target.position.distance(route.planned_for) > 0.15 * from.distance(target.position);
        let needs_path = is_stale || route.corners.is_empty();
        if !target.is_alive() || (needs_path && find_path(world, actor, route).is_none()) {
            return Some(false);
        }
    }
    move_along(world, actor, route, dt);
    let is_at_end = route.corners.is_empty() && route.planned_for == world.locate(route.goal);
    if !is_at_end && !has_arrived(world, actor, route) {
        return None;
    }
    let Some(next) = route.later.pop() else { return Some(true) };
    route.goal = Target::Point(next);
    find_path(world, actor, route).is_none().then_some(false)
}

fn move_along(world: &mut World, index: usize, route: &mut Route, dt: f32) {
    let moving_body = world.moving_body(index);
    let (speed, turning) =
        (world.actors[moving_body].stats.speed, world.actors[moving_body].stats.turning);
    let is_vehicle = world.actors[moving_body].kind == ActorKind::Vehicle;
    let mut left = dt * if is_vehicle { speed } else { route.speed };
    let (mut turn, actor) = (turning * dt, &mut world.actors[index]);
    while let Some(&corner) = route.corners.last() {
        let (way, distance) = (corner - actor.position).normalize_and_length();
        if distance > 0.001 {
            actor.heading = rotated_towards(actor.heading, way, std::mem::take(&mut turn));
            if is_vehicle && actor.heading.dot(way) < MIN_ALIGNMENT {
                return;
            }
        }
        if distance > left {
            actor.position += way * left;
            return;
        }
        (actor.position, left) = (corner, left - distance);
        route.corners.pop();
    }
}

fn turn(world: &mut World, index: usize, dt: f32, is_walking: bool) {
    let (aim_mode, moving_body) = (world.actors[index].aim_mode, world.moving_body(index));
    let actor = &world.actors[index];
    let wanted = match aim_mode {
        AimMode::Turning(target, _) => world.direction_to(index, target),
        AimMode::Sweeping { centre, radians, since, duration, .. } => {
            let share = (world.now - since).div_duration_f32(duration).min(1.0);
            rotated(centre, libm::sinf(TAU * share) * radians / 2.0)
        }
        AimMode::Held(until) if world.now < until => actor.aim,
        AimMode::Held(_) | AimMode::Ahead if is_walking => actor.heading,
        AimMode::Held(_) | AimMode::Ahead => actor.aim,
    };
    let body_turn = world.actors[moving_body].stats.turning * dt;
    let actor = &mut world.actors[index];
    if !is_walking && (actor.weapon.aim_locked || moving_body == index) {
        actor.heading = rotated_towards(actor.heading, wanted, body_turn);
    }
    actor.aim = match actor.weapon.aim_locked {
        true => actor.heading,
        false => rotated_towards(actor.aim, wanted, actor.stats.turning * dt),
    };
    if let AimMode::Turning(_, ticket) = aim_mode
        && actor.aim == wanted
    {
        world.pending.finished.extend(ticket.map(|ticket| (ticket, true)));
        hold_aim(world, index);
    }
}

fn carry_vehicle(world: &mut World, driver: usize) {
    if let Some(vehicle) = world.actors[driver].vehicle() {
        let (position, heading) = (world.actors[driver].position, world.actors[driver].heading);
        let vehicle = &mut world.actors[vehicle];
        (vehicle.position, vehicle.heading, vehicle.aim) = (position, heading, heading);
    }
}
