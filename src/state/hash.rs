//! The hash that lockstep peers compare.

use std::hash::{BuildHasher, RandomState};

use crate::engine::{AgentId, SavedAgent, TaskState};
use crate::error::Result;
use crate::hash::Fnv;
use crate::runtime::{AgentRef, Runtime, RuntimeCore, SavedGroups, StoredAgent};
use crate::task::Game;
use crate::value::{Entity, EntityMap};

impl<G: Game + ?Sized> Runtime<G> {
    /// A hash of the clock, the groups, and every agent's tree and state. Lockstep peers that have given
    /// their runtimes the same inputs get the same number.
    ///
    /// While a task's state cannot be serialized, nothing can show two runtimes to be alike. The
    /// number is then random, and [`Runtime::drain`] gives the error of
    /// [`Runtime::try_state_hash`].
    #[expect(clippy::disallowed_methods, reason = "all else that can be hashed is mixed in")]
    pub fn state_hash(&self) -> u64 {
        self.try_state_hash().unwrap_or_else(|error| {
            self.core.backlog.report_later(error);
            // Wasm has no source of chance, so two peers there may draw the same.
            RandomState::new()
                .hash_one(self.core.hash(|_| Ok(String::new()), &EntityMap::default()).ok())
        })
    }

    /// As [`Runtime::state_hash`].
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn try_state_hash(&self) -> Result<u64> {
        self.core.hash(digest, &EntityMap::default())
    }

    /// As [`Runtime::try_state_hash`], for peers whose ids for one entity differ. Each entity counts
    /// as its number in `numbers`, on which the peers agree. All others count as [`u64::MAX`].
    pub fn state_hash_with(&self, numbers: impl IntoIterator<Item = (Entity, u64)>) -> Result<u64> {
        let mut entities = EntityMap::default();
        entities.extend(numbers.into_iter().map(|(entity, number)| (entity, Entity(number))));
        entities.others = Some(|_| Entity(u64::MAX));
        entities.in_serde(|| self.core.hash(digest, &entities))
    }

    /// One agent's part of [`Runtime::state_hash`]. When peers' hashes differ, this finds the agents
    /// that do.
    ///
    /// # Errors
    ///
    /// If the agent does not exist, or a task's state cannot be serialized.
    pub fn agent_hash(&self, agent: AgentId) -> Result<u64> {
        let stored = &self.core.store.agents[self.core.index(agent)? as usize];
        let hash = Fnv::new().number(self.group(agent)?);
        Ok(self.core.hash_agent(hash, stored, digest, &EntityMap::default())?.finish())
    }
}

/// What stands for a task's state in a hash.
type StateText = fn(&dyn TaskState) -> Result<String, String>;

fn digest(state: &dyn TaskState) -> Result<String, String> {
    state.digest().map(|digest| digest.to_string())
}

impl RuntimeCore {
    fn hash(&self, state: StateText, entities: &EntityMap) -> Result<u64> {
        let globals = &self.store.globals;
        let clock = [globals.now.tick, globals.now.time, globals.seed, globals.spawned];
        let mut hash = clock.into_iter().fold(Fnv::new(), Fnv::number);
        for stored in self.store.living() {
            hash = self.hash_agent(hash, stored, state, entities)?;
        }
        let groups = SavedGroups::of(&self.store);
        let groups = if entities.is_empty() { groups } else { groups.patched(&[], entities) };
        Ok(groups.hash(hash.number(self.store.len() as u64)).finish())
    }

    fn hash_agent(
        &self,
        hash: Fnv,
        stored: &StoredAgent,
        state: StateText,
        entities: &EntityMap,
    ) -> Result<Fnv> {
        let AgentRef { agent, tree, now } = self.agent_ref_of(stored);
        let mut saved = SavedAgent::whole((agent, tree, now.time), state)?;
        if !entities.is_empty() {
            saved.map_entities(entities);
            saved.drop_stamps(tree);
        }
        let interval = u64::from(stored.interval.ticks) << 16 | u64::from(stored.interval.phase);
        let hash = hash.number(tree.fingerprint().behaviour).number(interval);
        Ok(saved.state_hash(agent.clock().map_or(hash, |clock| clock.hash(hash))))
    }
}
