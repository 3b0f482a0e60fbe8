//! Boarding and leaving vehicles. A driver keeps its own route, and takes the vehicle along.

use super::movement;
use crate::config::ActorKind;
use crate::event::EventKind;
use crate::world::{Refusal, World};

/// How near a vehicle an actor must be to board it.
const BOARDING_REACH: f32 = 2.0;

fn is_free_vehicle(world: &World, index: usize) -> bool {
    let (actor, template) = (&world.actors[index], world.config.template_of(index));
    actor.kind == ActorKind::Vehicle
        && actor.is_alive()
        && actor.partner.is_none()
        && template.tree.is_none()
}

/// The vehicle that an actor drives, or else the nearest that it could board.
pub(crate) fn vehicle_for(world: &World, actor: usize) -> Option<usize> {
    let free = world.vehicles.iter().copied().filter(|&other| is_free_vehicle(world, other));
    world.actors[actor].vehicle().or_else(|| world.nearest(world.actors[actor].position, free))
}

pub(crate) fn board(
    world: &mut World,
    driver: usize,
    vehicle: Option<usize>,
) -> Result<(), Refusal> {
    if world.moving_body(driver) != driver || world.actors[driver].kind == ActorKind::Vehicle {
        return Err("it is in a vehicle already");
    }
    let vehicle =
        vehicle.filter(|&v| is_free_vehicle(world, v)).ok_or("that is not a free vehicle")?;
    let (from, to) = (world.actors[driver].position, world.actors[vehicle].position);
    if from.distance(to) > BOARDING_REACH || !world.config.level.is_clear(from, to) {
        return Err("the vehicle is out of reach");
    }
    // Boarding moves the driver, so its path is found again. The vehicle's own walk ends.
    movement::end_walk(world, vehicle, false);
    let route = world.actors[driver].route.take();
    let heading = world.actors[vehicle].heading;
    let actor = &mut world.actors[driver];
    (actor.position, actor.heading, actor.partner) = (to, heading, Some(vehicle));
    world.actors[vehicle].partner = Some(driver);
    world.add_event(driver, EventKind::Board, world.name(vehicle));
    if let Some(route) = route {
        let (ticket, started) = (route.ticket, movement::start_walk(world, driver, route));
        let ending = ticket.filter(|_| started != Ok(false)).map(|t| (t, started.is_ok()));
        world.pending.finished.extend(ending);
    }
    Ok(())
}

pub(crate) fn leave_vehicle(world: &mut World, driver: usize) -> Result<(), Refusal> {
    let vehicle = world.actors[driver].vehicle().ok_or("it is not in a vehicle")?;
    world.actors[driver].partner = None;
    world.actors[vehicle].partner = None;
    world.add_event(driver, EventKind::Leave, world.name(vehicle));
    Ok(())
}
