//! The bullets in flight.

use std::collections::VecDeque;

use glam::Vec2;
use slotmap::{SlotMap, new_key_type};

new_key_type! { pub(crate) struct BulletKey; }

#[derive(Clone, Copy)]
pub(crate) struct BulletState {
    pub serial: u64,
    /// An index into `SceneConfig::bullets`.
    pub kind: usize,
    /// Where it was fired.
    pub origin: Vec2,
    pub direction: Vec2,
    /// Where it was a step ago.
    pub tail: Vec2,
    pub position: Vec2,
    pub flown: f32,
    /// It stopped in this step, and is kept only for the picture.
    pub is_spent: bool,
}

/// Bullets act in the order of their owners, and then oldest first. Slots are reused, so nothing
/// may depend on the order of the slots.
pub(crate) struct Bullets {
    all: SlotMap<BulletKey, BulletState>,
    /// By actor, oldest first.
    owned: Vec<VecDeque<BulletKey>>,
}

impl Bullets {
    pub fn new(actors: usize) -> Self {
        Self { all: SlotMap::with_key(), owned: vec![VecDeque::new(); actors] }
    }

    /// An actor's bullets, oldest first.
    pub fn of(&self, owner: usize) -> impl Iterator<Item = (BulletKey, &BulletState)> {
        self.owned[owner].iter().map(|&key| (key, &self.all[key]))
    }

    /// Every bullet with its owner, in the order in which they act.
    pub fn iter(&self) -> impl Iterator<Item = (usize, BulletKey, &BulletState)> {
        let owned = |owner| self.of(owner).map(move |(key, bullet)| (owner, key, bullet));
        (0..self.owned.len()).flat_map(owned)
    }

    /// If `owner` has `limit` bullets in flight already, the oldest of them is removed.
    pub fn add(&mut self, owner: usize, bullet: BulletState, limit: usize) {
        let flying = || self.of(owner).filter(|(_, bullet)| !bullet.is_spent).map(|(key, _)| key);
        let oldest = flying().next().filter(|_| flying().count() >= limit);
        if let Some(oldest) = oldest {
            self.all.remove(oldest);
            self.owned[owner].retain(|&key| key != oldest);
        }
        self.owned[owner].push_back(self.all.insert(bullet));
    }

    pub fn replace(&mut self, key: BulletKey, bullet: BulletState) {
        self.all[key] = bullet;
    }

    pub fn remove_spent(&mut self) {
        self.all.retain(|_, bullet| !bullet.is_spent);
        self.owned.iter_mut().for_each(|keys| keys.retain(|&key| self.all.contains_key(key)));
    }

    pub fn remove_all_of(&mut self, owner: usize) {
        self.owned[owner].drain(..).for_each(|key| _ = self.all.remove(key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bullet(serial: u64, is_spent: bool) -> BulletState {
        let [origin, direction, tail, position] = [Vec2::ZERO; 4];
        BulletState { serial, kind: 0, origin, direction, tail, position, flown: 0.0, is_spent }
    }

    #[test]
    fn bullets_act_by_owner_and_age_whichever_slots_they_have() {
        let mut bullets = Bullets::new(2);
        bullets.add(1, bullet(1, true), 2);
        bullets.add(1, bullet(2, false), 2);
        bullets.remove_spent();
        for (owner, serial) in [(1, 3), (0, 4), (1, 5), (0, 6)] {
            bullets.add(owner, bullet(serial, false), 2);
        }
        let order: Vec<_> = bullets.iter().map(|(owner, _, it)| (owner, it.serial)).collect();
        assert_eq!(order, [(0, 4), (0, 6), (1, 3), (1, 5)]);
        bullets.remove_all_of(0);
        assert_eq!(bullets.all.len(), 2);
    }
}
