//! Writing one key for many agents.

use std::hint::black_box;

use super::{AgentStore, KeyName, PRELOADED, Runtime, RuntimeCore};
use crate::engine::{AgentId, InlineTest};
use crate::error::Result;
use crate::task::Game;
use crate::value::Value;

impl<G: Game + ?Sized> Runtime<G> {
    /// As [`Runtime::set`] for each agent and its value, in order, but quicker.
    ///
    /// # Errors
    ///
    /// That of the first write that is refused. The others are all made.
    pub fn set_each<T: Into<Value>>(
        &mut self,
        key: impl KeyName<T>,
        writes: impl IntoIterator<Item = (AgentId, T)>,
    ) -> Result<()> {
        self.core.check()?;
        let (name, mut writes) = (key.named(), writes.into_iter());
        let Some((first, value)) = writes.next() else { return Ok(()) };
        let result = self.core.set_plainly(first, name, value.into());
        result.and(match self.core.store.inline_test(first, name) {
            Some(_) => self.core.set_each_inline(name, writes),
            None => self.core.set_each_in_blocks(name, writes),
        })
    }
}

impl AgentStore {
    /// The test of an agent's key, if that can find anything.
    #[inline(never)]
    fn inline_test(&self, id: AgentId, name: (&str, u64)) -> Option<InlineTest> {
        let (_, stored) = self.slots.find(&self.agents, id)?;
        let test = self.tree_of(stored).public_key(name)?.inline;
        test.is_of_use().then_some(test)
    }

    /// Fetches the part of each agent's block that holds a key.
    fn preload_key(&self, name: (&str, u64), ids: impl Iterator<Item = AgentId>) {
        let agents = ids.filter_map(|id| Some(self.slots.find(&self.agents, id)?.1));
        let mut agents = agents.peekable();
        let Some(key) = agents.peek().and_then(|it| self.tree_of(it).public_key(name)) else {
            return;
        };
        black_box(agents.fold(0, |all, stored| all | stored.agent.preload_key(key)));
    }
}

impl RuntimeCore {
    /// It is a function of its own so that its loop stays in registers.
    #[inline(never)]
    fn set_each_inline<T: Into<Value>>(
        &mut self,
        name: (&str, u64),
        writes: impl Iterator<Item = (AgentId, T)>,
    ) -> Result<()> {
        let (mut tree, mut test, mut result) = (u32::MAX, InlineTest::default(), Ok(()));
        for (id, value) in writes {
            let (store, value) = (&self.store, value.into());
            if let Some((_, stored)) = store.slots.find(&store.agents, id) {
                if stored.tree != tree {
                    (tree, test) = (stored.tree, store.inline_test(id, name).unwrap_or_default());
                }
                if stored.agent.was_given_inline(test, &value) {
                    continue;
                }
            }
            if let Err(error) = self.set_plainly(id, name, value) {
                result = result.and(Err(error));
            }
        }
        result
    }

    fn set_each_in_blocks<T: Into<Value>>(
        &mut self,
        name: (&str, u64),
        writes: impl Iterator<Item = (AgentId, T)>,
    ) -> Result<()> {
        let (mut writes, mut result) = (writes.fuse(), Ok(()));
        loop {
            let batch: [_; PRELOADED] = std::array::from_fn(|_| writes.next());
            if batch[0].is_none() {
                return result;
            }
            self.store.preload_key(name, batch.iter().flatten().map(|&(id, _)| id));
            for (id, value) in batch.into_iter().flatten() {
                result = result.and(self.set_plainly(id, name, value.into()));
            }
        }
    }
}
