//! Agents' beginnings and ends.

use super::keys::{admit, find_key};
use super::{Bookmark, JumpCause, KeyName, Runtime, StoredAgent};
use crate::engine::{Agent, AgentId, Cause, Tree, mix};
use crate::error::Result;
use crate::task::Game;
use crate::value::{Entity, Value};

/// How to spawn an agent.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Spawn {
    entity: Entity,
    seed: Option<u64>,
    interval: u16,
    group: u64,
    keys: Vec<(String, u64, Value)>,
}

impl Spawn {
    /// Entity 0, group 0, the declared keys, a turn on every tick, and a seed made from the runtime's seed
    /// and the number of agents spawned before.
    pub fn new() -> Self {
        Self::default()
    }

    /// The game's id for the agent: `self` in its tree, and `Context::entity` in its tasks.
    pub fn entity(mut self, entity: Entity) -> Self {
        self.entity = entity;
        self
    }

    /// The seed of its random numbers.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Gives it a turn only on every `ticks`th tick. Agents with one interval are spread evenly
    /// over those ticks. Timers still follow game time.
    pub fn interval(mut self, ticks: u16) -> Self {
        self.interval = ticks;
        self
    }

    /// Its group: the agents that it shares keys with, tells and takes turns with.
    pub fn group(mut self, group: u64) -> Self {
        self.group = group;
        self
    }

    /// Writes a key before its first tick. A shared key is written for the whole group.
    pub fn key<T: Into<Value>>(mut self, key: impl KeyName<T>, value: T) -> Self {
        let (name, hash) = key.named();
        self.keys.push((name.to_owned(), hash, value.into()));
        self
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Adds an agent, which first runs on the next tick.
    ///
    /// # Errors
    ///
    /// If the tree needs a task that this runtime lacks, one of the keys is refused, or the group
    /// has one of its shared keys with another type.
    pub fn spawn(&mut self, tree: &Tree, options: Spawn) -> Result<AgentId> {
        self.core.check()?;
        #[cfg(feature = "debug-port")]
        let tree = self.core.debugging.edits.resolve(tree);
        let store = &mut self.core.store;
        let seed =
            options.seed.unwrap_or(mix(store.globals.seed).wrapping_add(store.globals.spawned));
        let mut agent = Agent::new(options.entity, seed, tree);
        let mut shared = Vec::new();
        for (name, hash, value) in options.keys {
            let key = find_key(tree, (&name, hash))?;
            let value = admit(tree, key, value)?;
            agent.set_key(tree, key, &value);
            if tree.model().keys[key as usize].shared {
                shared.push((name, value));
            }
        }
        store.check_join(options.group, tree)?;
        let place = store.trees.join(tree, &self.tasks.registry)?;
        agent.reserve(store.trees.get(place));
        let interval = store.next_interval(options.interval);
        let (id, index) = store.add(StoredAgent::new(agent, place, interval), options.group);
        if tree.shared_keys().len() > 0 {
            shared
                .iter()
                .for_each(|(name, value)| self.core.set_shared(options.group, name, value));
            self.core.take_groups_values(index, &[]);
        }
        #[cfg(feature = "debug-port")]
        self.core.arm(index);
        Ok(id)
    }

    /// Halts what an agent runs, ends its recording, and removes it. If a rollback brings it back,
    /// the recording goes on.
    pub fn despawn(&mut self, agent: AgentId, game: &mut G::Frame<'_>) -> Result<()> {
        let core = &mut self.core;
        let index = core.index(agent)?;
        core.halt(index, &[0], Cause::Stopped, &mut self.tasks.host(game));
        let attached = core.store.agents[index as usize].attached.take();
        let recorder = attached.and_then(|attached| attached.into_recorder());
        recorder.into_iter().for_each(|recorder| core.retire(agent, recorder));
        core.store.remove(index);
        Ok(())
    }

    /// Halts what an agent runs, and starts it anew: its keys are as declared, also those that
    /// [`Spawn`] gave, and its events, cooldowns and memories are gone. It keeps its id, its
    /// place in the order, its group and its shared keys, and its random numbers go on.
    pub fn reset(&mut self, agent: AgentId, game: &mut G::Frame<'_>) -> Result<()> {
        let core = &mut self.core;
        let index = core.index(agent)?;
        core.halt(index, &[0], Cause::Stopped, &mut self.tasks.host(game));
        let stored = &mut core.store.agents[index as usize];
        stored.agent.reset(&core.store.trees.get(stored.tree).tree);
        core.restart(index, JumpCause::Reset, &Bookmark::default());
        Ok(())
    }

    /// Changes an agent's [`Spawn::interval`].
    pub fn set_interval(&mut self, agent: AgentId, ticks: u16) -> Result<()> {
        let core = &mut self.core;
        let index = core.index(agent)?;
        if core.store.agents[index as usize].interval.ticks != ticks.max(1) {
            core.catch_up(index);
            core.store.schedule.resume(index);
            let (interval, now) = (core.store.next_interval(ticks), core.store.globals.now);
            let stored = &mut core.store.agents[index as usize];
            stored.interval = interval;
            stored.each_recorder(|recorder| recorder.skip_to(now));
        }
        Ok(())
    }
}
