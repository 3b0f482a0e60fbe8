//! Damage and death.

use glam::Vec2;

use super::modes::rules_of;
use super::spawning;
use crate::config::{ActorKind, TreeEvent};
use crate::event::EventKind;
use crate::world::{LifeState, World};

pub(crate) fn can_hurt(world: &World, attacker: usize, victim: usize) -> bool {
    attacker != victim
        && world.actors[victim].is_alive()
        && world.actors[victim].kind != ActorKind::Vehicle
        && (world.game.settings.friendly_fire || world.are_enemies(attacker, victim))
}

/// `from` is where the shot or the melee hit came from.
pub(crate) fn hurt(world: &mut World, victim: usize, attacker: usize, from: Vec2, damage: f32) {
    if !can_hurt(world, attacker, victim) {
        return;
    }
    world.actors[victim].is_under_fire |= world.are_enemies(attacker, victim);
    world.actors[victim].health -= damage;
    world.add_event(attacker, EventKind::Hit, world.name(victim));
    if world.actors[victim].health > 0.0 {
        return world.pending.push_event(victim, TreeEvent::Hurt, from);
    }
    let bonus = world.flag_carried_by(victim).map_or(0, |_| world.game.settings.carrier_bonus);
    world.update_score(attacker, |score| score.frags += 1 + i64::from(bonus));
    world.add_event(attacker, EventKind::Frag, world.name(victim));
    die(world, victim);
}

pub(crate) fn commit_suicide(world: &mut World, actor: usize) {
    let cost = i64::from(world.game.settings.suicide);
    world.update_score(actor, |score| score.frags -= cost);
    world.add_event(actor, EventKind::Suicide, "");
    die(world, actor);
}

fn die(world: &mut World, actor: usize) {
    world.update_score(actor, |score| score.deaths += 1);
    match rules_of(world.game.mode).respawns(world, &world.actors[actor]) {
        true => spawning::respawn_later(world, actor),
        false => spawning::despawn(world, actor, LifeState::Dead(None)),
    }
}
