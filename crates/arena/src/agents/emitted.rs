//! The emitted events that the arena acts on.

use ronwood::Value;

use crate::config::NOISE_RADIUS;
use crate::event::{EventKind, with_value};
use crate::plane::to_plane;
use crate::systems::{noise, vehicles};
use crate::world::World;

/// Does what a tree emitted, or else only puts it on the timeline.
pub(super) fn handle(world: &mut World, actor: usize, name: &str, value: &Value) {
    let point = if let Value::Vec3(point) = value { Some(to_plane(*point)) } else { None };
    let is_alive = world.actors[actor].is_alive();
    let done = match (name, value) {
        ("Board", Value::Entity(vehicle)) if is_alive => {
            vehicles::board(world, actor, world.actor_of(*vehicle))
        }
        ("Board", Value::Unset) if is_alive => {
            vehicles::board(world, actor, vehicles::vehicle_for(world, actor))
        }
        // A clean-up may emit this whether or not the actor got in, or is still alive.
        ("Leave", Value::Unset) => vehicles::leave_vehicle(world, actor).or(Ok(())),
        ("Alarm", Value::Vec3(_) | Value::Unset) => return noise::raise_alarm(world, actor, point),
        ("Noise", Value::Vec3(_) | Value::Unset) => {
            return noise::make_noise(world, actor, point, NOISE_RADIUS);
        }
        _ => return world.add_event(actor, EventKind::Emit, with_value(name, value)),
    };
    world.report_refusal(actor, done);
}
