//! Entering and leaving the level.

use glam::Vec2;
use rand::RngExt;

use super::{flags, vehicles};
use crate::event::EventKind;
use crate::plane::{format_point, to_plane};
use crate::world::{AimMode, LifeState, World};

/// Puts an actor where the scene says.
pub(crate) fn spawn_at_start(world: &mut World, actor: usize) {
    let template = world.config.template_of(actor);
    let (at, spread, facing) = (template.at, template.spread, template.facing);
    let centre = at.or_else(|| {
        let point = random_rebirth(world)?;
        world.config.level.walkable_point(point)
    });
    let position = match centre {
        Some(centre) if spread > 0.0 => world.config.level.scatter(centre, spread, &mut world.rng),
        _ => centre.map(|centre| centre.point).unwrap_or_default(),
    };
    world.actors[actor].start = position;
    spawn(world, actor, position, facing);
}

fn random_rebirth(world: &mut World) -> Option<Vec2> {
    let point = world.config.map.as_ref()?.random_rebirth(world.rng.random())?;
    world.config.level.walkable_point(to_plane(point)).map(|walkable| walkable.point)
}

pub(super) fn respawn(world: &mut World) {
    for actor in 0..world.actors.len() {
        if matches!(world.actors[actor].life, LifeState::Dead(Some(due)) if due <= world.now) {
            let position = random_rebirth(world).unwrap_or(world.actors[actor].start);
            spawn(world, actor, position, None);
        }
    }
}

fn spawn(world: &mut World, index: usize, position: Vec2, facing: Option<Vec2>) {
    let actor = &mut world.actors[index];
    let heading = facing.map_or(actor.heading, |at| (at - position).normalize_or(Vec2::X));
    (actor.position, actor.heading, actor.aim) = (position, heading, heading);
    (actor.health, actor.ammo) = (actor.stats.health, actor.stats.ammo);
    (actor.life, actor.is_under_fire, actor.last_shot) = (LifeState::Alive, false, None);
    world.add_event(index, EventKind::Spawn, format_point(position));
}

/// Takes an actor off the level, if it is on it.
pub(super) fn despawn(world: &mut World, index: usize, life: LifeState) {
    if world.actors[index].is_alive() {
        flags::drop_flag(world, index);
        if let Some(partner) = world.actors[index].partner {
            let is_driver = world.actors[index].vehicle().is_some();
            let left = vehicles::leave_vehicle(world, if is_driver { index } else { partner });
            debug_assert!(left.is_ok());
        }
        world.pending.despawned.push(index);
    }
    let actor = &mut world.actors[index];
    (actor.life, actor.health, actor.trigger) = (life, 0.0, false);
    (actor.route, actor.aim_mode) = (None, AimMode::Ahead);
    actor.seen.clear();
}

/// Has an actor enter at a rebirth point after the delay, whatever the mode.
pub(crate) fn respawn_later(world: &mut World, actor: usize) {
    despawn(world, actor, LifeState::Dead(Some(world.now + world.game.settings.respawn_delay)));
}
