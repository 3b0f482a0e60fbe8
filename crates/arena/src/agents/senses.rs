//! The value of each key that the arena writes.

use glam::Vec2;
use ronwood::Value;

use crate::config::{Sense, Supply, entity_of};
use crate::plane::to_3d;
use crate::systems::vehicles;
use crate::world::{FlagPlace, FlagState, World};

/// `None` leaves the key as it is.
pub(super) fn read(sense: Sense, world: &World, me: usize) -> Option<Value> {
    match sense {
        Sense::SeesPlayer => always(!world.actors[me].seen.is_empty()),
        Sense::LastSeen => point(Some(world.actors[enemy(world, me)?].position)),
        Sense::Enemy => actor(enemy(world, me)),
        Sense::Perceived => world.actors[me].seen_changed.then(|| perceived(world, me)),
        Sense::Here => point(Some(world.actors[me].position)),
        Sense::Health => always(world.actors[me].health),
        Sense::Ammo => always(i64::from(world.actors[me].ammo)),
        Sense::HealthPickup => point(pickup(world, me, Supply::Health)),
        Sense::AmmoPickup => point(pickup(world, me, Supply::Ammo)),
        Sense::Vehicle => actor(vehicles::vehicle_for(world, me)),
        Sense::Driving => always(world.actors[me].vehicle().is_some()),
        Sense::HasFlag => always(world.flag_carried_by(me).is_some()),
        Sense::Base => point(own_flag(world, me).map(|flag| flag.stand)),
        Sense::OwnFlag => point(own_flag(world, me).map(|f| world.flag_position(f))),
        Sense::OwnFlagHome => {
            always(own_flag(world, me).is_none_or(|flag| flag.place == FlagPlace::Stand))
        }
        Sense::OwnFlagCarrier => actor(own_flag(world, me).and_then(FlagState::carrier)),
        Sense::EnemyFlag => point(enemy_flag(world, me).map(|f| world.flag_position(f))),
        Sense::EnemyFlagCarrier => actor(enemy_flag(world, me).and_then(FlagState::carrier)),
    }
}

pub(super) fn perceived(world: &World, me: usize) -> Value {
    Value::List(world.actors[me].seen.iter().map(|&seen| entity_of(seen)).collect())
}

fn always(value: impl Into<Value>) -> Option<Value> {
    Some(value.into())
}

fn point(point: Option<Vec2>) -> Option<Value> {
    always(point.map(to_3d))
}

fn actor(actor: Option<usize>) -> Option<Value> {
    always(actor.map(entity_of))
}

fn enemy(world: &World, me: usize) -> Option<usize> {
    world.nearest(world.actors[me].position, world.actors[me].seen.iter().copied())
}

fn pickup(world: &World, me: usize, supply: Supply) -> Option<Vec2> {
    let here = world.actors[me].position;
    let all = world.config.entities.pickups.iter().zip(&world.pickup_ready_at);
    let ready = all.filter(|&(pickup, &due)| pickup.supply == supply && due <= world.now);
    ready.map(|(pickup, _)| pickup.at).min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
}

fn own_flag(world: &World, me: usize) -> Option<&FlagState> {
    world.own_flag(me).map(|flag| &world.game.flags[flag])
}

fn enemy_flag(world: &World, me: usize) -> Option<&FlagState> {
    world.enemy_flag(me).map(|flag| &world.game.flags[flag])
}
