//! A hash of the world's state that is the same in every build.

use std::hash::Hasher;
use std::time::Duration;

use fnv::FnvHasher;
use glam::Vec2;

use crate::world::{LifeState, Score, World};

/// FNV-1a. The standard library's hashers may change between releases.
struct WorldHasher(FnvHasher);

impl WorldHasher {
    fn number(&mut self, number: u64) {
        self.0.write(&number.to_le_bytes());
    }

    fn index(&mut self, index: Option<usize>) {
        self.number(index.map_or(u64::MAX, |index| index as u64));
    }

    fn time(&mut self, time: Option<Duration>) {
        self.number(time.map_or(u64::MAX, |time| time.as_nanos() as u64));
    }

    fn points(&mut self, points: impl IntoIterator<Item = Vec2>) {
        let floats = points.into_iter().flat_map(|point| point.to_array());
        floats.for_each(|float| self.number(float.to_bits().into()));
    }

    fn score(&mut self, Score { frags, deaths, captures, points }: Score) {
        [frags, deaths, captures, points].into_iter().for_each(|part| self.number(part as u64));
    }
}

/// `trees` is the runtime's own hash.
pub(super) fn hash_of(world: &World, trees: u64) -> u64 {
    let mut hasher = WorldHasher(FnvHasher::default());
    hasher.number(trees);
    hasher.time(Some(world.now));
    for (index, actor) in world.actors.iter().enumerate() {
        hasher.points([actor.position, actor.heading, actor.aim]);
        hasher.points(actor.route.iter().flat_map(|route| route.corners.iter().copied()));
        hasher.points(
            world.bullets.of(index).flat_map(|(_, bullet)| [bullet.position, bullet.direction]),
        );
        hasher.number(actor.health.to_bits().into());
        hasher.number(actor.ammo.into());
        hasher.index(actor.team);
        hasher.index(actor.partner);
        hasher.time(actor.last_shot);
        hasher.score(actor.score);
        match actor.life {
            LifeState::Alive => hasher.number(u64::from(actor.trigger)),
            LifeState::Dead(due) => hasher.time(due),
            LifeState::Kicked => hasher.number(2),
        }
    }
    hasher.number(world.game.mode as u64);
    world.game.teams.iter().for_each(|&score| hasher.score(score));
    for flag in &world.game.flags {
        hasher.points([world.flag_position(flag)]);
        hasher.index(flag.carrier());
    }
    world.pickup_ready_at.iter().for_each(|&due| hasher.time(Some(due)));
    hasher.0.finish()
}
