//! Taking health and ammunition.

use crate::config::Supply;
use crate::event::EventKind;
use crate::world::{ActorState, World};

pub(super) fn take_pickups(world: &mut World) {
    let config = world.config.clone();
    for (index, pickup) in config.entities.pickups.iter().enumerate() {
        if world.pickup_ready_at[index] > world.now {
            continue;
        }
        let in_need = world.touching(pickup.at).filter(|&a| world.actors[a].lacks(pickup.supply));
        let Some(taker) = world.nearest(pickup.at, in_need) else { continue };
        let ActorState { health, ammo, stats, .. } = &mut world.actors[taker];
        match pickup.supply {
            Supply::Health => *health = (*health + pickup.amount as f32).min(stats.max_health),
            Supply::Ammo => *ammo = (*ammo + pickup.amount).min(stats.max_ammo),
        }
        world.pickup_ready_at[index] = world.now + pickup.every;
        world.add_event(taker, EventKind::Pickup, pickup.supply.name());
    }
}
