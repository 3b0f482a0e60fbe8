//! The groups' own copies of their shared keys. Each member has one too.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{AgentId, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::model::KeyDef;
use crate::value::{Text, Type, Value};

#[derive(Clone, Default)]
pub(super) struct SharedKeys {
    by_group: BTreeMap<u64, BTreeMap<Text, SharedKey>>,
    /// The keys that have an `unsettled` write, and perhaps some that no longer do.
    changed: BTreeSet<(u64, Text)>,
}

#[derive(Clone)]
pub(super) struct SharedKey {
    pub value: Value,
    /// The type, and how many members declare it. Without any, the next may give it another type.
    pub declared: Option<(Type, usize)>,
    /// The write that wins at the next settling, and whose it is.
    pub unsettled: Option<(AgentId, Value)>,
}

impl SharedKeys {
    #[inline]
    pub(super) fn is_settled(&self) -> bool {
        self.changed.is_empty()
    }

    pub(super) fn get(&self, group: u64, name: &str) -> Option<&SharedKey> {
        self.by_group.get(&group)?.get(name)
    }

    pub(super) fn get_mut(&mut self, group: u64, name: &str) -> Option<&mut SharedKey> {
        self.by_group.get_mut(&group)?.get_mut(name)
    }

    pub(super) fn names(&self, group: u64) -> impl Iterator<Item = &str> {
        self.by_group.get(&group).into_iter().flat_map(BTreeMap::keys).map(Text::as_str)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (u64, &Text, &SharedKey)> {
        let groups = self.by_group.iter();
        groups.flat_map(|(&group, keys)| keys.iter().map(move |(name, key)| (group, name, key)))
    }

    pub(super) fn insert(&mut self, group: u64, name: Text, key: SharedKey) {
        if key.unsettled.is_some() {
            self.changed.insert((group, name.clone()));
        }
        self.by_group.entry(group).or_default().insert(name, key);
    }

    /// Refuses a tree that would give a key of the group a second type. `leaving` says how many
    /// members are about to stop declaring a name.
    pub(super) fn check(
        &self,
        group: u64,
        tree: &Tree,
        leaving: impl Fn(&str) -> usize,
    ) -> Result<()> {
        for (_, KeyDef { name, ty, .. }) in tree.shared_keys() {
            if let Some(SharedKey { declared: Some((other, members)), .. }) = self.get(group, name)
                && other != ty
                && *members > leaving(name)
            {
                let path = tree.path().display();
                let message = format!(
                    "{path} shares `{name}` as {ty}, but group {group} has it as {other}: give them one type, or two names"
                );
                return Err(Error::new(ErrorKind::WrongType, message));
            }
        }
        Ok(())
    }

    /// Counts a member that declares a key. Unless another does too, the key becomes `first` if it
    /// is new to the group, its value does not fit its type, or `replaces` says so.
    pub(super) fn declare(
        &mut self,
        group: u64,
        KeyDef { name, ty, .. }: &KeyDef,
        first: Value,
        replaces: bool,
    ) {
        let new = || SharedKey { value: first.clone(), declared: None, unsettled: None };
        let key = self.by_group.entry(group).or_default().entry(name.clone()).or_insert_with(new);
        if key.declared.is_none() {
            key.unsettled.take_if(|(_, value)| !ty.fits(value));
            if replaces || !ty.fits(&key.value) {
                key.value = first;
            }
        }
        key.declared.get_or_insert_with(|| (ty.clone(), 0)).1 += 1;
    }

    /// The inverse of `declare`, for each of a tree's keys. Their values stay.
    #[inline]
    pub(super) fn undeclare(&mut self, group: u64, tree: &Tree) {
        for (_, KeyDef { name, .. }) in tree.shared_keys() {
            if let Some(key) = self.get_mut(group, name) {
                key.declared.take_if(|(_, members)| {
                    *members -= 1;
                    *members == 0
                });
            }
        }
    }

    pub(super) fn remove_group(&mut self, group: u64) {
        self.by_group.remove(&group);
    }

    /// Makes a member's write the one that wins.
    pub(super) fn propose(&mut self, group: u64, name: Text, write: (AgentId, Value)) {
        if self.get_mut(group, &name).is_some_and(|key| key.unsettled.replace(write).is_none()) {
            self.changed.insert((group, name));
        }
    }

    /// Makes the next unsettled write the group's value, and returns it.
    pub(super) fn settle_next(&mut self) -> Option<(u64, Text, Value)> {
        while let Some((group, name)) = self.changed.pop_first() {
            if let Some(key) = self.get_mut(group, &name)
                && let Some((_, value)) = key.unsettled.take()
            {
                key.value = value.clone();
                return Some((group, name, value));
            }
        }
        None
    }
}
