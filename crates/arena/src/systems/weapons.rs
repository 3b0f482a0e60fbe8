//! Firing, bullets in flight, and melee hits.

use rand::RngExt;

use super::damage;
use crate::config::Target;
use crate::event::EventKind;
use crate::plane::{ray_to_circle, rotated};
use crate::world::{BulletState, Refusal, Sound, World};

/// The radius of an actor, to a bullet.
const BODY_RADIUS: f32 = 0.5;

/// Fires once, at `target` unless the aim is locked to the heading.
pub(crate) fn fire(world: &mut World, index: usize, target: Option<Target>) -> Result<(), Refusal> {
    let shooter = &world.actors[index];
    let weapon = shooter.weapon;
    if !weapon.armed || !shooter.is_alive() {
        return Err("it is not armed");
    }
    if shooter.ammo == 0 {
        return Err("it has no ammunition");
    }
    if shooter.last_shot.is_some_and(|last| world.now - last <= weapon.wait) {
        return Err("its weapon is not ready");
    }
    let target = target.filter(|_| !weapon.aim_locked);
    let aim = target.map_or(shooter.aim, |target| world.direction_to(index, target));
    let direction = rotated(aim, weapon.scatter * (2.0 * world.rng.random::<f32>() - 1.0));

    world.shots += 1;
    let shooter = &mut world.actors[index];
    (shooter.aim, shooter.last_shot) = (aim, Some(world.now));
    shooter.ammo -= 1;
    let at = shooter.position;
    let bullet = BulletState {
        serial: world.shots,
        kind: weapon.bullet,
        origin: at,
        direction,
        tail: at,
        position: at,
        flown: 0.0,
        is_spent: false,
    };
    world.bullets.add(index, bullet, weapon.max_bullets);

    for seen in world.actors[index].seen.clone() {
        world.actors[seen].is_under_fire = true;
    }
    let kind = &world.config.bullets[weapon.bullet];
    world.sounds.push(Sound { maker: index, at, radius: kind.noise });
    world.add_event(index, EventKind::Shot, kind.name.clone());
    Ok(())
}

pub(super) fn pull_triggers(world: &mut World) {
    for actor in 0..world.actors.len() {
        if world.actors[actor].trigger {
            // A held trigger just waits for the weapon.
            let _ = fire(world, actor, None);
        }
    }
}

pub(super) fn move_bullets(world: &mut World) {
    world.bullets.remove_spent();
    // Every bullet moves before any does damage, so that no actor gains by being listed first.
    let mut moved = Vec::new();
    for (owner, key, &(mut bullet)) in world.bullets.iter() {
        let victim = move_bullet(world, owner, &mut bullet);
        moved.push((owner, key, bullet, victim));
    }
    for (owner, key, bullet, victim) in moved {
        world.bullets.replace(key, bullet);
        if let Some(victim) = victim {
            let amount = world.config.bullets[bullet.kind].damage;
            damage::hurt(world, victim, owner, bullet.origin, amount);
        }
    }
}

/// Moves a bullet along its whole flight of one step, and gives the actor that it hits.
fn move_bullet(world: &World, owner: usize, bullet: &mut BulletState) -> Option<usize> {
    let (kind, from) = (&world.config.bullets[bullet.kind], bullet.position);
    let (stride, left) = (kind.speed * world.config.step.as_secs_f32(), kind.range - bullet.flown);
    let free = stride.min(left);
    let wall = world.config.level.first_wall(from, from + bullet.direction * free);
    let free = free * wall.unwrap_or(1.0);

    let middle = from + bullet.direction * (free / 2.0);
    let near = world
        .around(middle, free / 2.0 + BODY_RADIUS)
        .filter(|&a| damage::can_hurt(world, owner, a));
    let hits = near.filter_map(|actor| {
        let centre = world.actors[actor].position;
        let distance = ray_to_circle(from, bullet.direction, centre, BODY_RADIUS)?;
        // A body is wider than the gap that it keeps to a wall, so it sticks through thin ones.
        let is_hit = distance <= free
            && world.config.level.is_clear(from + bullet.direction * distance, centre);
        is_hit.then_some((distance, actor))
    });
    let hit = hits.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    let flown = hit.map_or(free, |(distance, _)| distance);
    (bullet.tail, bullet.position) = (from, from + bullet.direction * flown);
    bullet.flown += flown;
    // Rounding may put a bullet that ended its step right at a wall just past it.
    let is_in_wall = wall.is_some() || !world.config.level.is_clear(from, bullet.position);
    bullet.is_spent = hit.is_some() || is_in_wall || left <= stride;
    hit.map(|(_, actor)| actor)
}

/// Deals melee damage, unless the target has stepped out of `reach` or behind a wall.
pub(crate) fn melee_hit(world: &mut World, striker: usize, target: usize, reach: f32) -> bool {
    let (from, to) = (&world.actors[striker], &world.actors[target]);
    let lands = from.is_alive()
        && to.is_alive()
        && from.position.distance(to.position) <= reach
        && world.config.level.is_clear(from.position, to.position);
    if lands {
        damage::hurt(world, target, striker, from.position, from.stats.strike_damage);
    }
    lands
}
