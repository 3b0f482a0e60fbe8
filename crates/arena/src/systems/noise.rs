//! Making noises and alarms, and who hears them.

use glam::Vec2;

use crate::config::TreeEvent;
use crate::event::EventKind;
use crate::plane::format_point;
use crate::world::{Sound, World};

pub(crate) fn make_noise(world: &mut World, maker: usize, at: Option<Vec2>, radius: f32) {
    let at = at.unwrap_or(world.actors[maker].position);
    world.sounds.push(Sound { maker, at, radius });
    world.add_event(maker, EventKind::Sound, format_point(at));
}

pub(crate) fn raise_alarm(world: &mut World, raiser: usize, at: Option<Vec2>) {
    let at = at.unwrap_or(world.actors[raiser].position);
    world.pending.push_alarm(raiser, at);
    world.add_event(raiser, EventKind::Alarm, format_point(at));
}

/// Sound passes through walls.
pub(super) fn deliver_sounds(world: &mut World) {
    world.heard = std::mem::take(&mut world.sounds);
    let mut pending = std::mem::take(&mut world.pending);
    for sound in world.heard.iter().filter(|sound| sound.radius > 0.0) {
        let listeners = world.enemies_around(sound.maker, sound.at, sound.radius);
        listeners.for_each(|listener| pending.push_event(listener, TreeEvent::Sound, sound.at));
    }
    world.pending = pending;
}
