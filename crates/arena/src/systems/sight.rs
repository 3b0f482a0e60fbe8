//! Which enemies each actor sees.

use std::cmp::Ordering;

use glam::Vec2;

use crate::limits;
use crate::world::{ActorState, World};

fn nearer_first(a: &(f32, usize), b: &(f32, usize)) -> Ordering {
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

/// From 0 to 1: the share of its range at which an actor sees another at `point`.
fn brightness(world: &World, point: Vec2) -> f32 {
    let lit = world.config.entities.lights.iter().filter(|light| {
        light.brightness > world.config.ambient_light
            && light.at.distance(point) <= light.radius
            && world.config.level.is_clear(light.at, point)
    });
    lit.map(|light| light.brightness).fold(world.config.ambient_light, f32::max)
}

pub(super) fn update_sight(world: &mut World) {
    let mut visible = Vec::new();
    for index in 0..world.actors.len() {
        if !world.actors[index].needs_sight || !world.actors[index].is_alive() {
            continue;
        }
        find_visible(world, index, &mut visible);
        let ActorState { seen, seen_changed, .. } = &mut world.actors[index];
        *seen_changed =
            seen.len() != visible.len() || !visible.iter().all(|(_, other)| seen.contains(other));
        if *seen_changed {
            seen.retain(|old| visible.iter().any(|(_, other)| other == old));
            visible.retain(|(_, other)| !seen.contains(other));
            visible.sort_unstable_by(nearer_first);
            seen.extend(visible.iter().map(|&(_, other)| other));
        }
    }
}

/// Fills `found` with the nearest enemies in sight, each with its distance.
fn find_visible(world: &World, index: usize, found: &mut Vec<(f32, usize)>) {
    let viewer = &world.actors[index];
    let (eye, sight, cone) = (viewer.position, viewer.stats.sight, viewer.stats.cone);
    let edge = (cone < 360.0).then(|| libm::cosf(cone.to_radians() / 2.0));
    found.clear();
    world.enemies_around(index, eye, sight).for_each(|other| {
        let offset = world.actors[other].position - eye;
        let distance = offset.length();
        if edge.is_none_or(|edge| viewer.aim.dot(offset) >= edge * distance) {
            found.push((distance, other));
        }
    });
    let is_seen = |&(distance, other): &(f32, usize)| {
        let at = world.actors[other].position;
        (distance <= sight * world.config.ambient_light
            || distance <= sight * brightness(world, at))
            && world.config.level.is_clear(eye, at)
    };
    // Candidates are tested nearest first, in growing batches, to avoid sorting them all.
    let (mut kept, mut tested) = (0, 0);
    while kept < limits::PERCEIVED && tested < found.len() {
        let end = (tested * 4).max(limits::PERCEIVED).min(found.len());
        if end < found.len() {
            found[tested..].select_nth_unstable_by(end - tested, nearer_first);
        }
        for at in tested..end {
            if is_seen(&found[at]) {
                found.swap(kept, at);
                kept += 1;
            }
        }
        tested = end;
    }
    if kept > limits::PERCEIVED {
        found[..kept].select_nth_unstable_by(limits::PERCEIVED, nearer_first);
    }
    found.truncate(kept.min(limits::PERCEIVED));
}
