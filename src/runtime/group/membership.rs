//! Joining and leaving a group, and the game's side of its keys.

use std::collections::BTreeMap;

use crate::engine::{Agent, AgentId, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::expr::KeyId;
use crate::model::KeyDef;
use crate::runtime::keys::{admit_as, unreadable};
use crate::runtime::{AgentStore, KeyName, Runtime, RuntimeCore};
use crate::source::nearest;
use crate::task::Game;
use crate::value::{Data, Text, Value};

impl<G: Game + ?Sized> Runtime<G> {
    /// The group that an agent is in. It is 0 unless the game has given it another.
    pub fn group(&self, agent: AgentId) -> Result<u64> {
        self.core.index(agent).map(|_| self.core.store.groups.of(agent))
    }

    /// Moves an agent to another group. It gets that group's shared keys at once, and loses its
    /// claims in the old one, which start afresh in its next tick.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::WrongType`] if the group has one of its shared keys with another type. Then
    /// nothing changes.
    pub fn set_group(&mut self, agent: AgentId, group: u64) -> Result<()> {
        let core = &mut self.core;
        let index = core.index(agent)?;
        if core.store.groups.of(agent) != group {
            core.store.check_join(group, core.store.tree_at(index))?;
            core.store.leave_group(index);
            core.store.join_group(index, group);
            core.revoke(index, |claim| !claim.pool.everyone);
            core.take_groups_values(index, &[]);
        }
        Ok(())
    }

    /// Writes a shared key for every member of a group, as [`Runtime::set`] on one of them does.
    ///
    /// # Errors
    ///
    /// If no member declares the key, or the value has the wrong type or is not finite.
    pub fn set_shared<T: Into<Value>>(
        &mut self,
        group: u64,
        key: impl KeyName<T>,
        value: T,
    ) -> Result<()> {
        self.core.check()?;
        let (store, name) = (&self.core.store, key.name());
        let declared = store.groups.shared.get(group, name).and_then(|key| key.declared.as_ref());
        let (ty, _) = declared.ok_or_else(|| store.unknown_key(group, name))?;
        let value = admit_as(name, ty, value.into())?;
        self.core.set_shared(group, name, &value);
        Ok(())
    }

    /// Reads a group's value of a shared key. A member's write is in it once it has been settled,
    /// which [`Runtime::tick`] does before it returns.
    ///
    /// # Errors
    ///
    /// If the group does not have the key, or the value is not a `T`.
    pub fn get_shared<T: Data>(&self, group: u64, key: impl KeyName<T>) -> Result<T> {
        self.core.check()?;
        let (store, name) = (&self.core.store, key.name());
        let key =
            store.groups.shared.get(group, name).ok_or_else(|| store.unknown_key(group, name))?;
        T::from_value(key.value.clone()).ok_or_else(|| unreadable::<T>(name, &key.value))
    }
}

impl RuntimeCore {
    /// A write by the game, which replaces any that is unsettled.
    pub(in crate::runtime) fn set_shared(&mut self, group: u64, name: &str, value: &Value) {
        if let Some(key) = self.store.groups.shared.get_mut(group, name)
            && (key.unsettled.take().is_some() || key.value != *value)
        {
            key.value = value.clone();
            self.spread(group, name, value);
        }
    }

    /// Gives an agent its group's value of each shared key, or else the one in `own`.
    pub(crate) fn take_groups_values(&mut self, index: u32, own: &[(Text, Value)]) {
        for (key, value) in self.store.groups_values(index) {
            let KeyDef { name, ty, .. } = &self.store.tree_at(index).model().keys[key as usize];
            let own = own.iter().find(|(own, value)| own == name && ty.fits(value));
            self.receive(index, key, own.map_or(&value, |(_, value)| value));
        }
    }
}

impl AgentStore {
    fn unknown_key(&self, group: u64, name: &str) -> Error {
        let near = nearest(name, self.groups.shared.names(group).filter(|&other| other != name));
        let help = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
        Error::new(
            ErrorKind::UnknownName,
            format!("no agent of group {group} shares `{name}`{help}"),
        )
    }

    /// An agent's copies of the shared keys that the next settling will change. It goes on seeing
    /// those until then, whatever replaces its state.
    pub(crate) fn unsettled_copies(&self, index: u32) -> Vec<(Text, Value)> {
        let (agent, tree) = (&self.agents[index as usize].agent, self.tree_at(index));
        let group = self.groups.of(agent.id);
        let is_unsettled =
            |name| self.groups.shared.get(group, name).is_some_and(|key| key.unsettled.is_some());
        let keys = tree.shared_keys().filter(|(_, declared)| is_unsettled(&declared.name));
        keys.map(|(key, declared)| (declared.name.clone(), agent.key(tree, key))).collect()
    }

    /// For each of an agent's shared keys, the group's value or else its own unsettled write.
    pub(super) fn groups_values(&self, index: u32) -> Vec<(KeyId, Value)> {
        let id = self.agents[index as usize].agent.id;
        let value = |name| {
            let key = self.groups.shared.get(self.groups.of(id), name)?;
            let own = key.unsettled.as_ref().filter(|(by, _)| *by == id);
            Some(own.map_or(&key.value, |(_, value)| value).clone())
        };
        let keys = self.tree_at(index).shared_keys();
        keys.filter_map(|(key, declared)| Some((key, value(&declared.name)?))).collect()
    }

    #[inline]
    pub(in crate::runtime) fn check_join(&self, group: u64, tree: &Tree) -> Result<()> {
        if tree.shared_keys().len() == 0 {
            return Ok(());
        }
        self.groups.shared.check(group, tree, |_| 0)
    }

    /// Refuses to move agents from one tree to another if a key would have two types in a group.
    pub(crate) fn check_reload(&self, agents: &[AgentId], old: &Tree, new: &Tree) -> Result<()> {
        let mut moving = BTreeMap::new();
        agents.iter().for_each(|&id| *moving.entry(self.groups.of(id)).or_insert(0) += 1);
        moving.into_iter().try_for_each(|(group, count)| {
            self.groups.shared.check(group, new, |name| old.shared_key(name).map_or(0, |_| count))
        })
    }

    #[inline]
    pub(in crate::runtime) fn join_group(&mut self, index: u32, group: u64) {
        self.groups.add(self.agents[index as usize].agent.id, group);
        self.list(index, |_, tree, key| (tree.initial_value(key), false));
    }

    #[inline]
    pub(in crate::runtime) fn leave_group(&mut self, index: u32) {
        let id = self.agents[index as usize].agent.id;
        let group = self.groups.of(id);
        self.unlist(index);
        if self.groups.remove(id) {
            self.groups.shared.remove_group(group);
        }
    }

    /// Takes back what an agent's tree has brought to its group, which it stays in.
    #[inline]
    pub(crate) fn unlist(&mut self, index: u32) {
        let stored = &self.agents[index as usize];
        let group = self.groups.of(stored.agent.id);
        self.groups.directory.remove(index, stored, group);
        self.groups.shared.undeclare(group, &self.trees.get(stored.tree).tree);
    }

    /// The inverse of `unlist`, for an agent whose tree may have been edited. It brings its own
    /// values, and a key that nobody has written follows its new declaration.
    pub(crate) fn relist(&mut self, index: u32) {
        self.list(index, |agent, tree, key| (agent.key(tree, key), !agent.has_written(tree, key)));
    }

    /// `brings` gives the last two arguments of [`SharedKeys::declare`](super::SharedKeys::declare).
    #[inline]
    fn list(&mut self, index: u32, brings: fn(&Agent, &Tree, KeyId) -> (Value, bool)) {
        let stored = &self.agents[index as usize];
        let (group, tree) = (self.groups.of(stored.agent.id), &self.trees.get(stored.tree).tree);
        self.groups.directory.add(index, stored, group);
        for (key, declared) in tree.shared_keys() {
            let (first, replaces) = brings(&stored.agent, tree, key);
            self.groups.shared.declare(group, declared, first, replaces);
        }
    }
}
