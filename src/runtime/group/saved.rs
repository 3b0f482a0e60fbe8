//! Groups in a snapshot. Claims are not here: they are part of their agents.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::shared_keys::SharedKey;
use super::{DEFAULT, Told};
use crate::engine::{AgentId, Message};
use crate::error::Result;
use crate::hash::Fnv;
use crate::runtime::AgentStore;
use crate::value::{Entity, EntityMap, Text, Value, portable};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedGroups {
    /// The agents that are not in the default group, each with its own.
    #[serde(with = "portable")]
    members: Vec<(AgentId, u64)>,
    keys: Vec<SavedKey>,
    told: Vec<SavedMessage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedKey {
    #[serde(with = "portable")]
    group: u64,
    name: Text,
    #[serde(with = "portable")]
    value: Value,
    /// At most one.
    #[serde(with = "portable")]
    unsettled: Vec<(AgentId, Value)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMessage {
    #[serde(with = "portable")]
    by: AgentId,
    #[serde(with = "portable")]
    group: u64,
    event: Text,
    #[serde(with = "portable")]
    payload: Value,
    /// At most one.
    #[serde(with = "portable")]
    to: Vec<Entity>,
}

impl SavedGroups {
    pub(crate) fn of(store: &AgentStore) -> Self {
        let groups = &store.groups;
        let grouped = store.living().take(if groups.sizes.is_empty() { 0 } else { usize::MAX });
        let members = grouped.map(|stored| (stored.agent.id, groups.of(stored.agent.id)));
        let keys = groups.shared.iter().map(|(group, name, key)| SavedKey {
            group,
            name: name.clone(),
            value: key.value.clone(),
            unsettled: key.unsettled.iter().cloned().collect(),
        });
        let told = groups.told.iter().cloned().map(|Told { by, group, message }| {
            let Message { event, payload, to } = message;
            SavedMessage { by, group, event, payload, to: to.into_iter().collect() }
        });
        Self {
            members: members.filter(|&(_, group)| group != DEFAULT).collect(),
            keys: keys.collect(),
            told: told.collect(),
        }
    }

    /// With nothing in it, it adds nothing, so the checksums of version 1 hold.
    pub(crate) fn hash(&self, hash: Fnv) -> Fnv {
        if *self == Self::default() {
            return hash;
        }
        let key = |hash: Fnv, key: &SavedKey| {
            let hash = hash.number(key.group).text(&key.name).value(&key.value);
            hash.each(&key.unsettled, |hash, (by, value)| hash.number(by.0).value(value))
        };
        let told = |hash: Fnv, told: &SavedMessage| {
            let hash = hash.number(told.by.0).number(told.group).text(&told.event);
            hash.value(&told.payload).each(&told.to, |hash, to| hash.number(to.0))
        };
        hash.each(&self.members, |hash, (agent, group)| hash.number(agent.0).number(*group))
            .each(&self.keys, key)
            .each(&self.told, told)
    }

    /// With new entities, and with each member's shared key also under its new name. Other members
    /// may still use the old one.
    pub(crate) fn patched(
        &self,
        renamed: &[(AgentId, &Text, &Text)],
        entities: &EntityMap,
    ) -> Self {
        let members: BTreeMap<AgentId, u64> = self.members.iter().copied().collect();
        let before: BTreeMap<_, _> =
            self.keys.iter().map(|key| ((key.group, &key.name), key)).collect();
        let mut after = before.clone();
        for &(agent, old, new) in renamed {
            let group = members.get(&agent).copied().unwrap_or(DEFAULT);
            after.extend(before.get(&(group, old)).map(|&key| ((group, new), key)));
        }
        let keys = after
            .into_iter()
            .map(|((_, name), key)| SavedKey { name: name.clone(), ..key.clone() });
        let mut patched =
            Self { members: self.members.clone(), keys: keys.collect(), told: self.told.clone() };
        for SavedKey { value, unsettled, .. } in &mut patched.keys {
            entities.apply(value);
            unsettled.iter_mut().for_each(|(_, value)| entities.apply(value));
        }
        for SavedMessage { payload, to, .. } in &mut patched.told {
            entities.apply(payload);
            to.iter_mut().for_each(|to| *to = entities.entity(*to));
        }
        patched
    }

    /// Puts the agents of a new store into their groups.
    pub(in crate::runtime) fn restore(&self, store: &mut AgentStore) -> Result<()> {
        let members: BTreeMap<AgentId, u64> = self.members.iter().copied().collect();
        for stored in store.agents.iter() {
            let id = stored.agent.id;
            store.groups.add(id, members.get(&id).copied().unwrap_or(DEFAULT));
        }
        let groups = &mut store.groups;
        for SavedKey { group, name, value, unsettled } in self.keys.iter().cloned() {
            if *groups.sizes.get(&group).unwrap_or(&0) > 0
                || group == DEFAULT && groups.default_size > 0
            {
                let key =
                    SharedKey { value, declared: None, unsettled: unsettled.into_iter().next() };
                groups.shared.insert(group, name, key);
            }
        }
        for SavedMessage { by, group, event, payload, to } in self.told.iter().cloned() {
            let message = Message { event, payload, to: to.first().copied() };
            groups.told.push(Told { by, group, message });
        }
        if store.trees.iter().all(|tree| tree.shared_keys().len() == 0) {
            return Ok(());
        }
        for index in store.indexes() {
            let group = store.groups.of(store.agents[index as usize].agent.id);
            store.check_join(group, store.tree_at(index))?;
            store.relist(index);
            store.take_settled_values(index);
        }
        Ok(())
    }
}

impl AgentStore {
    /// After an edit, a restored agent's copy can differ from its group's. So it rightly does while
    /// a write is unsettled, and then the settling mends it.
    fn take_settled_values(&mut self, index: u32) {
        let (stored, now) = (&mut self.agents[index as usize], self.globals.now.time);
        let (agent, tree) = (&mut stored.agent, &self.trees.get(stored.tree).tree);
        for (key, declared) in tree.shared_keys() {
            if let Some(SharedKey { value, unsettled: None, .. }) =
                self.groups.shared.get(self.groups.of(agent.id), &declared.name)
                && agent.key(tree, key) != *value
            {
                agent.set_key(tree, key, value);
                agent.restart_drifts(tree, agent.time(now));
            }
        }
    }
}
