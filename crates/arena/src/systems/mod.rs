//! The game's rules, as functions that change a [`World`].

pub(crate) mod damage;
pub(crate) mod flags;
mod modes;
pub(crate) mod movement;
pub(crate) mod noise;
pub(crate) mod outcome;
mod pickups;
mod sight;
pub(crate) mod spawning;
pub(crate) mod teams;
pub(crate) mod vehicles;
pub(crate) mod votes;
pub(crate) mod weapons;

use crate::world::World;

/// Everything that happens in a step between the script and the trees.
pub(crate) fn run(world: &mut World) {
    spawning::respawn(world);
    movement::move_actors(world);
    world.spatial_index.update(&world.actors);
    weapons::pull_triggers(world);
    weapons::move_bullets(world);
    pickups::take_pickups(world);
    flags::touch_flags(world);
    sight::update_sight(world);
    noise::deliver_sounds(world);
}
