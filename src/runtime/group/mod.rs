//! Groups: who is in which, and what is settled between ticks.
//!
//! A turn only leaves [`Request`](crate::engine::Request)s. They are taken in at once, and change
//! no other agent until the next settling.

mod directory;
mod membership;
mod pools;
mod saved;
mod settle;
mod shared_keys;

use std::collections::BTreeMap;

use super::slot_of;
use crate::engine::{AgentId, Message};
use directory::Directory;
use pools::Pools;
pub(crate) use saved::SavedGroups;
use shared_keys::SharedKeys;

/// The group of the agents that were given none.
const DEFAULT: u64 = 0;

#[derive(Clone, Default)]
pub(crate) struct Groups {
    /// The group of the agent in each slot. It ends with the last that was ever in another than
    /// the default, so a game without groups pays nothing.
    by_slot: Vec<u64>,
    /// How many agents the default group has, and each of the others that has any.
    default_size: usize,
    sizes: BTreeMap<u64, usize>,
    shared: SharedKeys,
    /// What has been told since the last settling.
    told: Vec<Told>,
    pools: Pools,
    directory: Directory,
}

#[derive(Clone)]
struct Told {
    /// It may have been despawned since.
    by: AgentId,
    group: u64,
    message: Message,
}

impl Groups {
    #[inline]
    pub(crate) fn of(&self, agent: AgentId) -> u64 {
        self.by_slot.get(slot_of(agent)).copied().unwrap_or(DEFAULT)
    }

    #[inline]
    fn add(&mut self, agent: AgentId, group: u64) {
        if group == DEFAULT {
            self.default_size += 1;
            return;
        }
        let slot = slot_of(agent);
        self.by_slot.resize(self.by_slot.len().max(slot + 1), DEFAULT);
        self.by_slot[slot] = group;
        *self.sizes.entry(group).or_default() += 1;
    }

    /// Returns whether that leaves its group empty.
    #[inline]
    fn remove(&mut self, agent: AgentId) -> bool {
        let group = self.by_slot.get_mut(slot_of(agent)).map_or(DEFAULT, std::mem::take);
        let size = self.sizes.get_mut(&group).unwrap_or(&mut self.default_size);
        *size -= 1;
        let is_empty = *size == 0;
        if is_empty {
            self.sizes.remove(&group);
        }
        is_empty
    }

    #[inline]
    fn is_settled(&self) -> bool {
        self.shared.is_settled() && self.told.is_empty() && self.pools.is_settled()
    }
}
