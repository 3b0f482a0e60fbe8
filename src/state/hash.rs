//! The hash that lockstep peers compare.

use std::hash::{BuildHasher, RandomState};

use super::SavedAgent;
use crate::engine::flag;
use crate::error::Result;
use crate::hash::Fnv;
use crate::runtime::Runtime;
use crate::task::Game;

impl<G: Game + ?Sized> Runtime<G> {
    /// A hash of the clock and of every agent's tree and state. Lockstep peers that have given
    /// their runtimes the same inputs get the same number.
    ///
    /// While a task's state cannot be serialized, nothing can show two runtimes to be alike. The
    /// number is then random, and [`Runtime::drain`] gives the error of [`Runtime::try_state_hash`].
    pub fn state_hash(&self) -> u64 {
        self.try_state_hash().unwrap_or_else(|error| {
            self.machine.backlog.report_later(error);
            RandomState::new().hash_one(())
        })
    }

    /// As [`Runtime::state_hash`].
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn try_state_hash(&self) -> Result<u64> {
        let machine = &self.machine;
        let ledger = &machine.crowd.ledger;
        let clock = [ledger.now.tick, ledger.now.time, ledger.seed, ledger.spawned];
        let mut hash = clock.into_iter().fold(Fnv::new(), Fnv::number);
        for member in machine.crowd.living() {
            let subject = machine.subject_of(member);
            let saved = SavedAgent::whole(subject, |state| {
                state.digest().map(|digest| digest.to_string())
            })?;
            let pace = u64::from(member.pace.interval) << 16 | u64::from(member.pace.phase);
            hash = saved
                .hash(hash.number(subject.tree.outline().behaviour).number(pace), !flag::QUIET);
        }
        Ok(hash.number(machine.crowd.len() as u64).finish())
    }
}
