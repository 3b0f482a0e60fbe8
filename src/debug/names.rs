//! What agents are called in a debugger.

use std::collections::BTreeMap;

use super::protocol::{AgentRow, Message};
use crate::engine::AgentId;
use crate::runtime::debugging::path_of;
use crate::runtime::{RuntimeCore, StoredAgent};
use crate::value::Entity;

#[derive(Default)]
pub(super) struct Names {
    given: BTreeMap<AgentId, String>,
    /// How many there were when those of despawned agents were last dropped.
    pruned_to: usize,
}

impl Names {
    pub(super) fn set(&mut self, agent: AgentId, name: String) {
        self.given.insert(agent, name);
    }

    #[inline]
    pub(super) fn prune(&mut self, core: &RuntimeCore) {
        if self.given.len() > 2 * self.pruned_to + 1024 {
            self.given.retain(|&agent, _| core.store.find(agent).is_some());
            self.pruned_to = self.given.len();
        }
    }

    /// It leaves out the agents that are gone.
    pub(super) fn of(&self, core: &RuntimeCore, agents: impl Iterator<Item = AgentId>) -> Message {
        let stored =
            agents.filter_map(|it| Some(&core.store.agents[core.store.find(it)? as usize]));
        Message::Named(stored.map(|it| self.row(core, it)).collect())
    }

    pub(super) fn row(&self, core: &RuntimeCore, stored: &StoredAgent) -> AgentRow {
        let (current, agent, entity) =
            (core.agent_ref_of(stored), stored.agent.id, stored.agent.entity);
        AgentRow {
            agent,
            name: match (self.given.get(&agent), entity) {
                (Some(name), _) => name.clone(),
                (None, Entity(0)) => agent.to_string(),
                (None, Entity(number)) => format!("entity {number}"),
            },
            entity,
            tree: path_of(current.tree),
            group: core.store.groups.of(agent),
            branches: current.active_branches(),
        }
    }
}
