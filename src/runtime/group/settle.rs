//! Taking in agents' requests, and handing the results to the group.

use std::collections::BTreeMap;

use super::{DEFAULT, Told};
use crate::engine::{Agent, ClaimView, EngineEvent, Message, Pool, Request, Tree};
use crate::error::{Error, ErrorKind};
use crate::expr::KeyId;
use crate::runtime::{AgentStore, RuntimeCore};
use crate::value::{Text, Value};

impl RuntimeCore {
    /// For just after turns or halts.
    #[inline]
    pub(in crate::runtime) fn take_requests(&mut self) {
        if !self.workers[0].scratch.requests.is_empty() {
            self.take_each_request();
        }
    }

    fn take_each_request(&mut self) {
        let mut requests = std::mem::take(&mut self.workers[0].scratch.requests);
        for (by, request) in requests.drain(..) {
            let Some(index) = self.store.find(by) else { continue };
            let group = self.store.groups.of(by);
            match request {
                Request::Share(key) => self.store.propose(index, key),
                Request::Tell(message) => self.store.groups.told.push(Told { by, group, message }),
                Request::Claims => self.index_claims(index),
            }
        }
        self.workers[0].scratch.requests = requests;
    }

    #[inline]
    pub(in crate::runtime) fn settle(&mut self) {
        if !self.store.groups.is_settled() {
            self.settle_all();
        }
        #[cfg(feature = "debug-port")]
        self.check_breakpoints();
    }

    fn settle_all(&mut self) {
        while let Some((group, name, value)) = self.store.groups.shared.settle_next() {
            self.spread(group, &name, &value);
        }
        self.deliver_messages();
        while let Some((index, claim, element)) = self.store.groups.pools.serve_next() {
            self.give(index, |agent, tree| agent.grant(tree, claim, element));
        }
    }

    /// Gives every member that declares a key the group's value.
    pub(super) fn spread(&mut self, group: u64, name: &str, value: &Value) {
        for (index, key) in self.store.members(group, |tree| tree.shared_key(name)) {
            self.receive(index, key, value);
        }
    }

    pub(crate) fn receive(&mut self, index: u32, key: KeyId, value: &Value) {
        let (agent, tree) = self.store.agent_mut(index);
        if agent.key(tree, key) != *value {
            agent.set_key(tree, key, value);
            self.after_write(index, || EngineEvent::Received { key, value: value.clone() });
        }
    }

    fn deliver_messages(&mut self) {
        let mut told = std::mem::take(&mut self.store.groups.told);
        told.sort_by_key(|told| self.store.find(told.by));
        // By receiver: the first event that it had no room for, and how many.
        let mut dropped = BTreeMap::new();
        for Told { by, group, message: Message { event: name, payload, to } } in told.drain(..) {
            let fitting = |tree: &Tree| {
                let event = tree.event(&name)?;
                Some((event, tree.admit_payload(event, payload.clone()).ok()?))
            };
            let (receivers, passed_over) = match to {
                Some(entity) => (self.store.agents_of(entity, fitting), None),
                None => (self.store.members(group, fitting), self.store.find(by)),
            };
            for (index, (event, payload)) in receivers {
                if Some(index) != passed_over && !self.hear(index, event, payload) {
                    dropped.entry(index).or_insert_with(|| (name.clone(), 0_u64)).1 += 1;
                }
            }
        }
        self.store.groups.told = told;
        for (index, (name, count)) in dropped {
            let id = self.store.agents[index as usize].agent.id;
            let more = if count == 1 { String::new() } else { format!(" and {} more", count - 1) };
            let limit = Agent::EVENT_LIMIT;
            let message = format!(
                "dropped the told event `{name}`{more}: {id} has the limit of {limit} events waiting"
            );
            self.report(Some(id), Err(Error::new(ErrorKind::Limit, message)));
        }
    }

    /// False if the agent has no room for the event.
    pub(crate) fn hear(&mut self, index: u32, event: u32, payload: Value) -> bool {
        let has_room = self.store.agents[index as usize].agent.tell(event, payload.clone());
        if has_room {
            self.give(index, |_, _| EngineEvent::Heard { event, payload });
        }
        has_room
    }

    /// Changes an agent, wakes it, and tells its listeners.
    fn give(&mut self, index: u32, change: impl FnOnce(&mut Agent, &Tree) -> EngineEvent) {
        let (agent, tree) = self.store.agent_mut(index);
        let (input, has_listeners) = (change(agent, tree), agent.listeners.any());
        self.wake(index);
        if has_listeners {
            self.note_input(index, input);
        }
    }

    /// Brings the pools up to date with an agent's claims.
    pub(in crate::runtime) fn index_claims(&mut self, index: u32) {
        for claim in self.store.index_claims(index) {
            self.give(index, |agent, tree| agent.revoke(tree, claim));
        }
    }

    /// Revokes those of an agent's claims that `picks` picks, and says whether there were any.
    pub(crate) fn revoke(&mut self, index: u32, mut picks: impl FnMut(&ClaimView) -> bool) -> bool {
        let (agent, tree) = self.store.agent_mut(index);
        let picked: Vec<_> = agent.claims(tree).filter(|claim| picks(claim)).collect();
        let any = !picked.is_empty();
        picked
            .into_iter()
            .for_each(|claim| self.give(index, |agent, tree| agent.revoke(tree, claim)));
        self.index_claims(index);
        any
    }

    /// For a replay, which never settles: gives an element to the first of an agent's claims that
    /// wants it. False if none does.
    pub(crate) fn grant(&mut self, index: u32, pool: &Pool, element: &Value) -> bool {
        let (agent, tree) = self.store.agent_mut(index);
        let wants = |claim: &ClaimView| {
            claim.pool == *pool && claim.wanted.as_ref().is_some_and(|list| list.contains(element))
        };
        let Some(claim) = agent.claims(tree).filter(wants).min_by_key(|claim| claim.asked) else {
            return false;
        };
        self.give(index, |agent, tree| agent.grant(tree, claim, element.clone()));
        self.index_claims(index);
        true
    }

    /// For a replay, which has no use for them.
    pub(crate) fn drop_messages(&mut self) {
        self.store.groups.told.clear();
    }

    /// For a test: holds an element for someone who is no agent, in both pools of that name that
    /// the default group sees. False if it is held in either.
    pub(crate) fn occupy(&mut self, name: &Text, element: &Value) -> bool {
        both_pools(name).all(|pool| self.store.groups.pools.hold(DEFAULT, &pool, element, None))
    }

    pub(crate) fn vacate(&mut self, name: &Text, element: &Value) {
        both_pools(name).for_each(|pool| self.store.groups.pools.free(DEFAULT, &pool, element));
    }
}

fn both_pools(name: &Text) -> impl Iterator<Item = Pool> {
    [false, true].into_iter().map(|everyone| Pool { name: name.clone(), everyone })
}

impl AgentStore {
    /// The agent that holds an element of a pool, as the members of `group` know that.
    #[cfg(any(feature = "debug-port", feature = "unstable-tools"))]
    pub(crate) fn holder(&self, group: u64, pool: &Pool, element: &Value) -> Option<&Agent> {
        Some(&self.agents[self.groups.pools.holder(group, pool, element)? as usize].agent)
    }

    fn propose(&mut self, index: u32, key: KeyId) {
        let (agent, tree) = self.agent_mut(index);
        let (write, name) =
            ((agent.id, agent.key(tree, key)), tree.model().keys[key as usize].name.clone());
        let group = self.groups.of(write.0);
        let rival = self.groups.shared.get(group, &name).and_then(|key| key.unsettled.as_ref());
        if rival.is_none_or(|&(other, _)| self.find(other) <= Some(index)) {
            self.groups.shared.propose(group, name, write);
        }
    }

    /// Returns the claims whose elements others hold. Those are left out of the pools.
    pub(super) fn index_claims(&mut self, index: u32) -> Vec<ClaimView> {
        let tick = self.globals.now.tick;
        let (agent, tree) = self.agent_mut(index);
        agent.date_claims(tree, tick);
        let (id, mut claims) = (agent.id, agent.claims(tree).collect::<Vec<_>>());
        if agent.is_paused() {
            claims.iter_mut().for_each(|claim| claim.wanted = None);
        }
        let group = self.groups.of(id);
        self.groups.pools.update(index, group, claims)
    }

    /// For after the agents' indexes have changed.
    pub(in crate::runtime) fn reindex_groups(&mut self) {
        (self.groups.pools, self.groups.directory) = Default::default();
        if !self.trees.iter().any(Tree::has_claims) {
            return;
        }
        for index in self.indexes() {
            // Only a damaged snapshot gives an element two holders.
            for claim in self.index_claims(index) {
                let (agent, tree) = self.agent_mut(index);
                agent.revoke(tree, claim);
            }
        }
    }
}
