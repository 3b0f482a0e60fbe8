//! The hash that lockstep peers compare.

use std::hash::{BuildHasher, RandomState};

use crate::engine::{AgentId, StateDigest};
use crate::error::Result;
use crate::hash::{Fnv, WordHash};
use crate::runtime::{Globals, Runtime, RuntimeCore, SavedGroups};
use crate::task::Game;
use crate::value::{Entity, EntityMap};

impl<G: Game + ?Sized> Runtime<G> {
    /// A hash of the clock, the groups, and every agent's tree and state. Lockstep peers that have given
    /// their runtimes the same inputs get the same number. Only the agents that have changed since the
    /// last call are hashed anew.
    ///
    /// While a task's state cannot be serialized, nothing can show two runtimes to be alike. The
    /// number is then random, and [`Runtime::drain`] gives the error of
    /// [`Runtime::try_state_hash`].
    #[expect(clippy::disallowed_methods, reason = "all else that can be hashed is mixed in")]
    pub fn state_hash(&self) -> u64 {
        self.try_state_hash().unwrap_or_else(|error| {
            self.core.backlog.report_later(error);
            // Wasm has no source of chance, so two peers there may draw the same.
            RandomState::new().hash_one(self.core.hash_anew(&EntityMap::default(), |_| Ok(0)).ok())
        })
    }

    /// As [`Runtime::state_hash`].
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn try_state_hash(&self) -> Result<u64> {
        let hash = self.core.hash_without_agents(&EntityMap::default());
        self.core.add_kept_hashes(hash).map(WordHash::finish)
    }

    /// As [`Runtime::try_state_hash`], for peers whose ids for one entity differ. Each entity counts
    /// as its number in `numbers`, on which the peers agree. All others count as [`u64::MAX`].
    pub fn state_hash_with(&self, numbers: impl IntoIterator<Item = (Entity, u64)>) -> Result<u64> {
        let mut entities = EntityMap::default();
        entities.extend(numbers.into_iter().map(|(entity, number)| (entity, Entity(number))));
        entities.others = Some(|_| Entity(u64::MAX));
        entities.in_serde(|| self.core.hash_anew(&entities, |state| state.digest()))
    }

    /// One agent's part of [`Runtime::state_hash`]. When peers' hashes differ, this finds the agents
    /// that do.
    ///
    /// # Errors
    ///
    /// If the agent does not exist, or a task's state cannot be serialized.
    pub fn agent_hash(&self, agent: AgentId) -> Result<u64> {
        let stored = &self.core.store.agents[self.core.index(agent)? as usize];
        let own = self.core.hash_agent(stored, &EntityMap::default(), |state| state.digest())?;
        Ok(WordHash::new().number(self.group(agent)?).number(own).finish())
    }
}

impl RuntimeCore {
    fn hash_without_agents(&self, entities: &EntityMap) -> WordHash {
        let Globals { now, seed, spawned, .. } = self.store.globals;
        let groups = SavedGroups::of(&self.store);
        let groups = if entities.is_empty() { groups } else { groups.patched(&[], entities) };
        let own = [now.tick, now.time, seed, spawned, groups.hash(Fnv::new()).finish()];
        own.into_iter().fold(WordHash::new(), WordHash::number)
    }

    fn hash_anew(&self, entities: &EntityMap, digest: StateDigest) -> Result<u64> {
        let hash = self.hash_without_agents(entities);
        let add =
            |hash: WordHash, stored| Ok(hash.number(self.hash_agent(stored, entities, digest)?));
        self.store.living().try_fold(hash, add).map(WordHash::finish)
    }
}
