//! Finding agents by group and by entity.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::Tree;
use crate::runtime::{AgentStore, StoredAgent};
use crate::value::Entity;

/// It is built when it is first needed, and then kept up to date. A copy starts without.
#[derive(Default)]
pub(super) struct Directory(Option<Box<Listings>>);

/// Agents are listed by their index.
#[derive(Default)]
struct Listings {
    /// By group and tree, so that a search passes over whole trees that lack a key or an event.
    members: BTreeMap<(u64, u32), BTreeSet<u32>>,
    entities: BTreeSet<(Entity, u32)>,
}

impl Clone for Directory {
    fn clone(&self) -> Self {
        Self(None)
    }
}

impl Listings {
    fn add(&mut self, index: u32, stored: &StoredAgent, group: u64) {
        self.members.entry((group, stored.tree)).or_default().insert(index);
        self.entities.insert((stored.agent.entity, index));
    }
}

impl Directory {
    #[inline]
    pub(super) fn add(&mut self, index: u32, stored: &StoredAgent, group: u64) {
        if let Some(listings) = &mut self.0 {
            listings.add(index, stored, group);
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, index: u32, stored: &StoredAgent, group: u64) {
        let Some(listings) = &mut self.0 else { return };
        let members = listings.members.entry((group, stored.tree)).or_default();
        members.remove(&index);
        if members.is_empty() {
            listings.members.remove(&(group, stored.tree));
        }
        listings.entities.remove(&(stored.agent.entity, index));
    }
}

impl AgentStore {
    fn build_directory(&mut self) {
        if self.groups.directory.0.is_none() {
            let mut listings = Box::<Listings>::default();
            for (index, stored) in
                (0..).zip(self.agents.iter()).filter(|(_, stored)| stored.is_alive())
            {
                listings.add(index, stored, self.groups.of(stored.agent.id));
            }
            self.groups.directory.0 = Some(listings);
        }
    }

    /// The members of a group in whose trees `find` finds something, each with that, in spawn order.
    pub(super) fn members<T: Clone>(
        &mut self,
        group: u64,
        find: impl Fn(&Tree) -> Option<T>,
    ) -> Vec<(u32, T)> {
        self.build_directory();
        let listings = self.groups.directory.0.iter();
        let mut members = Vec::new();
        for (&(_, tree), agents) in
            listings.flat_map(|it| it.members.range((group, 0)..=(group, u32::MAX)))
        {
            if let Some(found) = find(&self.trees.get(tree).tree) {
                members.extend(agents.iter().map(|&index| (index, found.clone())));
            }
        }
        members.sort_by_key(|&(index, _)| index);
        members
    }

    /// As `members`, for the agents of an entity.
    pub(super) fn agents_of<T>(
        &mut self,
        entity: Entity,
        find: impl Fn(&Tree) -> Option<T>,
    ) -> Vec<(u32, T)> {
        self.build_directory();
        let listings = self.groups.directory.0.iter();
        let agents = listings.flat_map(|it| it.entities.range((entity, 0)..=(entity, u32::MAX)));
        let found = |&(_, index): &(_, u32)| Some((index, find(self.tree_at(index))?));
        agents.filter_map(found).collect()
    }
}
