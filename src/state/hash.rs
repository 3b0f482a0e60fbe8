//! The hash that lockstep peers compare.

use std::hash::{BuildHasher, RandomState};

use crate::engine::SavedAgent;
use crate::error::Result;
use crate::hash::Fnv;
use crate::runtime::{Runtime, SavedGroups};
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// A hash of the clock, the groups, and every agent's tree and state. Lockstep peers that have given
    /// their runtimes the same inputs get the same number.
    ///
    /// While a task's state cannot be serialized, nothing can show two runtimes to be alike. The
    /// number is then random, and [`Runtime::drain`] gives the error of
    /// [`Runtime::try_state_hash`].
    pub fn state_hash(&self) -> u64 {
        self.try_state_hash().unwrap_or_else(|error| {
            self.core.backlog.report_later(error);
            RandomState::new().hash_one(())
        })
    }

    /// As [`Runtime::state_hash`].
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn try_state_hash(&self) -> Result<u64> {
        let core = &self.core;
        let globals = &core.store.globals;
        let clock = [globals.now.tick, globals.now.time, globals.seed, globals.spawned];
        let mut hash = clock.into_iter().fold(Fnv::new(), Fnv::number);
        for stored in core.store.living() {
            let current = core.agent_ref_of(stored);
            let saved =
                SavedAgent::whole((current.agent, current.tree, current.now.time), |state| {
                    state.digest().map(|digest| digest.to_string())
                })?;
            let interval =
                u64::from(stored.interval.ticks) << 16 | u64::from(stored.interval.phase);
            hash = saved
                .state_hash(hash.number(current.tree.fingerprint().behaviour).number(interval));
        }
        Ok(SavedGroups::of(&core.store).hash(hash.number(core.store.len() as u64)).finish())
    }
}
