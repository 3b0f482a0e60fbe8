//! Each agent's part of the state hash, kept until the agent changes.

use std::ops::Range;
use std::sync::PoisonError;

use super::{AgentRef, Mark, RuntimeCore, StoredAgent};
use crate::engine::{Nanos, StateDigest};
use crate::error::Result;
use crate::hash::{Fnv, WordHash};
use crate::value::EntityMap;

/// It is empty until a game asks for a hash.
#[derive(Default)]
pub(crate) struct AgentHashes {
    mark: Mark,
    /// By index, with the game times for which it holds. A gap has none.
    kept: Vec<(Option<u64>, Range<Nanos>)>,
}

impl RuntimeCore {
    pub(crate) fn hash_agent(
        &self,
        stored: &StoredAgent,
        entities: &EntityMap,
        digest: StateDigest,
    ) -> Result<u64> {
        let AgentRef { agent, tree, now } = self.agent_ref_of(stored);
        let parts = [
            self.store.trees.get(stored.tree).behaviour,
            u64::from(stored.interval.ticks) << 16 | u64::from(stored.interval.phase),
            agent.clock().map_or(0, |clock| clock.hash(Fnv::new()).finish()),
            agent.state_hash(tree, now.time, entities, digest)?,
        ];
        Ok(parts.into_iter().fold(WordHash::new(), WordHash::number).finish())
    }

    /// Adds each agent's hash, with its entities as they are.
    pub(crate) fn add_kept_hashes(&self, mut hash: WordHash) -> Result<WordHash> {
        let unmapped = &EntityMap::default();
        let AgentHashes { mark, kept } =
            &mut *self.hashes.lock().unwrap_or_else(PoisonError::into_inner);
        let (agents, now) = (&self.store.agents, self.store.globals.now.time);
        kept.resize(agents.len(), (None, 0..0));
        for ((stored, has_changed), (own, times)) in
            agents.iter().zip(agents.changes(*mark)).zip(kept)
        {
            if has_changed || !times.contains(&now) {
                (*own, *times) = self.hash_to_keep(stored, unmapped)?;
            }
            hash = own.map_or(hash, |own| hash.number(own));
        }
        *mark = agents.mark();
        Ok(hash)
    }

    fn hash_to_keep(
        &self,
        stored: &StoredAgent,
        unmapped: &EntityMap,
    ) -> Result<(Option<u64>, Range<Nanos>)> {
        if !stored.is_alive() {
            return Ok((None, 0..Nanos::MAX));
        }
        let AgentRef { agent, tree, now } = self.agent_ref_of(stored);
        let times = Some(agent.hash_holds(tree, now.time));
        // With a clock of its own, only a range without ends is one of game time too.
        let times = times.filter(|times| agent.clock().is_none() || *times == (0..Nanos::MAX));
        Ok((
            Some(self.hash_agent(stored, unmapped, |state| state.digest())?),
            times.unwrap_or(0..0),
        ))
    }
}
