//! Cooldowns' timers. Each holds the time at which its cooling ends.
//!
//! A cooldown with no tag or a constant one has a place in the agent's block. A tag that is
//! computed uses the place of the constant tag with its name, if there is one. The rest are kept
//! in one list, as a name followed by a time, for as long as they cool.

use std::collections::BTreeMap;

use super::{CompiledNode, KeyStore, Memory};
use crate::expr::Scope;
use crate::value::{List, Text, Value};

#[derive(Default)]
pub(crate) struct Cooldowns {
    /// Offsets in the block: of all, and of those that have a tag.
    pub(in crate::engine) placed: Vec<u32>,
    pub(super) tags: BTreeMap<Text, u32>,
    /// The list's index among the shared values, if any tag is computed.
    pub(super) listed: Option<u32>,
}

impl Cooldowns {
    pub(in crate::engine) fn list<'a>(
        &self,
        memory: &'a Memory,
    ) -> impl Iterator<Item = (&'a Text, u64)> + use<'a> {
        let list = match self.listed.map(|at| &memory.shared[at as usize]) {
            Some(Value::List(list)) => &list[..],
            _ => &[],
        };
        list.chunks(2).filter_map(|pair| match pair {
            [Value::Text(tag), Value::Int(until)] => Some((tag, *until as u64)),
            _ => None,
        })
    }

    pub(crate) fn all(&self, memory: &Memory) -> impl Iterator<Item = u64> {
        self.placed
            .iter()
            .map(|&at| memory.u64(at))
            .chain(self.list(memory).map(|(_, until)| until))
    }

    pub(crate) fn tagged<'a>(
        &'a self,
        memory: &'a Memory,
    ) -> impl Iterator<Item = (&'a Text, u64)> {
        self.tags.iter().map(|(tag, &at)| (tag, memory.u64(at))).chain(self.list(memory))
    }

    /// The timer that a `Cooldown` would look at if it started now.
    #[inline]
    pub(crate) fn of(&self, compiled: &CompiledNode, scope: &KeyStore<'_>) -> u64 {
        match compiled.op.computed_tag().map(|tag| scope.eval(tag)) {
            None => scope.memory.u64(compiled.timer),
            Some(Value::Text(wanted)) => self
                .tagged(scope.memory)
                .find(|(tag, _)| **tag == wanted)
                .map_or(0, |(_, until)| until),
            Some(_) => 0,
        }
    }

    /// Gives a new agent its saved timers. Calling `set` for each would search the list each time.
    pub(crate) fn restore<'a>(
        &self,
        memory: &mut Memory,
        saved: impl Iterator<Item = (&'a Text, u64)>,
    ) {
        let mut computed = BTreeMap::new();
        for (tag, until) in saved {
            match self.tags.get(tag) {
                Some(&at) => memory.set_u64(at, until),
                None => drop(computed.insert(tag, until)),
            }
        }
        if let Some(at) = self.listed.filter(|_| !computed.is_empty()) {
            let pairs = computed.into_iter().take(List::LIMIT);
            let list = pairs.flat_map(|(tag, until)| pair(tag, until));
            memory.shared[at as usize] = Value::List(list.collect());
        }
    }

    /// Sets a tag's timer. Listed timers for which `is_over` holds make way.
    pub(crate) fn set(
        &self,
        memory: &mut Memory,
        tag: &Text,
        until: u64,
        is_over: impl Fn(u64) -> bool,
    ) {
        if let Some(&at) = self.tags.get(tag) {
            return memory.set_u64(at, until);
        }
        let place = self.list(memory).position(|(other, _)| other == tag);
        let place = place.or_else(|| self.list(memory).position(|(_, until)| is_over(until)));
        if let Some(Value::List(list)) = self.listed.map(|at| &mut memory.shared[at as usize]) {
            let (list, pair) = (list.edit(), pair(tag, until));
            match place {
                Some(place) => list[2 * place..][..2].clone_from_slice(&pair),
                None if list.len() < 2 * List::LIMIT => list.extend(pair),
                None => {}
            }
        }
    }
}

fn pair(tag: &Text, until: u64) -> [Value; 2] {
    [Value::Text(tag.clone()), Value::Int(until as i64)]
}
