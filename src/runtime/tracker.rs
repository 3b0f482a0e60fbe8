//! Listing the agents whose key has changed.

use std::fmt;

use super::keys::unreadable;
use super::{KeyName, Mark, Runtime, slot_of};
use crate::engine::AgentId;
use crate::error::Result;
use crate::task::Game;
use crate::value::{Data, Value};

/// Remembers each agent's value of one key, for [`Runtime::changes`].
pub struct KeyTracker<T> {
    name: String,
    hash: u64,
    mark: Mark,
    /// By the agents' slots.
    seen: Vec<Option<(AgentId, Value)>>,
    changes: Vec<(AgentId, T)>,
    /// The values of `changes`, until all have been read.
    values: Vec<Value>,
}

impl<T> KeyTracker<T> {
    /// One that has seen no agent yet.
    pub fn new(key: impl KeyName<T>) -> Self {
        let (name, hash) = key.named();
        Self {
            name: name.to_owned(),
            hash,
            mark: Mark::default(),
            seen: Vec::new(),
            changes: Vec::new(),
            values: Vec::new(),
        }
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// The agents whose value of a key is not what `tracker` last saw, in spawn order, each with its
    /// value. A new agent is among them, and one whose tree lacks the key is not. It does not matter
    /// what made the change: a tick, the game, the group, a reload or a rollback.
    ///
    /// A rollback frees ids for new agents. Call this after one, before the next spawn, so that the
    /// tracker does not take a new agent for the old one with its id.
    ///
    /// # Errors
    ///
    /// If a value is not a `T`. Then the tracker has seen nothing new.
    pub fn changes<'a, T: Data>(
        &self,
        tracker: &'a mut KeyTracker<T>,
    ) -> Result<&'a [(AgentId, T)]> {
        self.core.check()?;
        let KeyTracker { name, hash, mark, seen, changes, values } = tracker;
        let store = &self.core.store;
        changes.clear();
        values.clear();
        changes.reserve(store.len());
        values.reserve(store.len());
        seen.resize(store.slot_count(), None);
        let mut last = None;
        for stored in store.agents.changed(*mark).filter(|stored| stored.is_alive()) {
            let (_, tree, key) = match last {
                Some(last @ (place, _, _)) if place == stored.tree => last,
                _ => {
                    let tree = store.tree_of(stored);
                    *last.insert((stored.tree, tree, tree.public_key((name, *hash))))
                }
            };
            let (agent, before) = (&stored.agent, &mut seen[slot_of(stored.agent.id)]);
            let Some(key) = key else {
                *before = None;
                continue;
            };
            if !before
                .as_ref()
                .is_some_and(|(id, value)| *id == agent.id && agent.holds(key, value))
            {
                let value = values.push_mut(agent.key(tree, key.id));
                changes.push((
                    agent.id,
                    agent.key_as(key).ok_or_else(|| unreadable::<T>(name, value))?,
                ));
            }
        }
        for (&(id, _), value) in changes.iter().zip(values.drain(..)) {
            seen[slot_of(id)] = Some((id, value));
        }
        // An agent that is gone is new if a rollback brings it back.
        store.globals.free.iter().for_each(|&id| seen[slot_of(id)] = None);
        *mark = store.agents.mark();
        Ok(changes)
    }
}

impl<T> fmt::Debug for KeyTracker<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("KeyTracker").field(&self.name).finish()
    }
}
