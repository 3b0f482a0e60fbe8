//! Moving running agents to an edited tree.

use super::Carryover;
use super::carryover::shared_copies;
use crate::engine::{
    AgentId, BoundTree, Cause, Host, Import, Imported, Matching, SavedAgent, SavedWakeConditions,
    Tree,
};
use crate::error::{Error, ErrorKind, Result};
use crate::model::NodeId;
use crate::runtime::{Bookmark, JumpCause, Runtime, RuntimeCore};
use crate::task::{Game, Registry};

impl<G: Game + ?Sized> Runtime<G> {
    /// Moves every agent of `old` to `new`, and reports what each kept.
    ///
    /// A written key keeps its value if `new` has it with the same type. Running nodes that the
    /// edit did not touch run on, with their timers and tickets. The others are halted now, and
    /// whatever took their place starts on the next tick.
    ///
    /// # Errors
    ///
    /// If `new` needs a task that this runtime lacks, or would give a shared key a second type in
    /// some group. Then nothing changes.
    pub fn reload(
        &mut self,
        old: &Tree,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Vec<Carryover>> {
        #[cfg(feature = "debug-port")]
        let new = &self.core.debugging.edits.resolve(new).clone();
        let moved = self.move_agents(old, new, game)?;
        #[cfg(feature = "debug-port")]
        let moved = [moved, self.reload_edit(old, new, game)?].into_iter().flatten().collect();
        Ok(moved)
    }

    pub(crate) fn move_agents(
        &mut self,
        old: &Tree,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Vec<Carryover>> {
        let store = &self.core.store;
        let place = store.trees.find(old);
        let agents: Vec<AgentId> = store
            .living()
            .filter(|stored| Some(stored.tree) == place)
            .map(|stored| stored.agent.id)
            .collect();
        self.core.reload(&agents, old, new, &self.tasks.registry, &mut self.tasks.host(game))
    }

    /// As [`Runtime::reload`], for one agent. The trees need not be alike.
    pub fn reload_agent(
        &mut self,
        agent: AgentId,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Carryover> {
        let old = self.tree(agent)?.clone();
        #[cfg(feature = "debug-port")]
        let new = &self.core.debugging.edits.resolve(new).clone();
        Ok(self
            .core
            .reload(&[agent], &old, new, &self.tasks.registry, &mut self.tasks.host(game))?
            .remove(0))
    }
}

impl RuntimeCore {
    fn reload(
        &mut self,
        agents: &[AgentId],
        old: &Tree,
        new: &Tree,
        registry: &Registry,
        host: &mut dyn Host,
    ) -> Result<Vec<Carryover>> {
        self.check()?;
        let bound = registry.bind(new)?;
        let matching = Matching::new(old.fingerprint(), new)
            .ok_or_else(|| Error::new(ErrorKind::Format, "the tree has no root"))?;
        self.store.check_reload(agents, old, new)?;
        let indexes: Vec<u32> = agents.iter().filter_map(|&id| self.store.find(id)).collect();
        // All leave before any joins, so that a shared key can change its type.
        indexes.iter().for_each(|&index| self.store.unlist(index));
        let mut report: Vec<Carryover> = Vec::with_capacity(agents.len());
        let mut copies = Vec::with_capacity(agents.len());
        for (&id, &index) in agents.iter().zip(&indexes) {
            self.catch_up(index);
            let (saved, mut imported) = self.carry(index, &matching, &bound);
            imported.agent.id = id;
            let mut carryover = Carryover::new((id, &saved, old.fingerprint()), &mut imported, new);
            if !carryover.stopped().is_empty() {
                // Halting can write keys and start cooldowns, so the state is taken anew.
                let stopped: Vec<NodeId> = imported.stopped(&saved).collect();
                self.halt(index, &stopped, Cause::Reloaded, host);
                imported = self.carry(index, &matching, &bound).1;
                carryover.take_keys(&mut imported);
            }
            // An agent that kept everything is in the state that it had a moment ago.
            let mut bookmark = Bookmark::default();
            if carryover.stopped().is_empty() && carryover.lost_values().is_empty() {
                self.set_bookmark(&mut bookmark, index..index + 1);
            }
            copies.push(self.store.unsettled_copies(index));
            let place = self.store.trees.join(new, registry)?;
            let left = std::mem::replace(&mut self.store.agents[index as usize].tree, place);
            self.store.trees.leave(left);
            self.replace(index, imported.agent, JumpCause::Reload, &bookmark);
            report.push(carryover);
        }
        for ((index, own), carryover) in indexes.into_iter().zip(copies).zip(&mut report) {
            self.store.relist(index);
            let brought: Vec<_> =
                shared_copies(&self.store.agents[index as usize].agent, new).collect();
            self.take_groups_values(index, &own);
            let agent = &self.store.agents[index as usize].agent;
            brought.into_iter().for_each(|copy| carryover.check_copy(copy, agent, new));
        }
        #[cfg(feature = "debug-port")]
        self.report_reload(old, new, &report);
        Ok(report)
    }

    /// The agent as it would be on the new tree.
    fn carry(&self, index: u32, matching: &Matching, bound: &BoundTree) -> (SavedAgent, Imported) {
        let current = self.agent_ref_of(&self.store.agents[index as usize]);
        let (saved, agent) = (current.save(), current.agent);
        let import = Import {
            saved: &saved,
            wake: Some(SavedWakeConditions::of(agent)),
            matching,
            bound,
            clocks: (current.now.time, current.now.time),
        };
        let imported = import.run(&mut |node, _, _| Some(agent.task_state(node)?.boxed_clone()));
        (saved, imported)
    }
}
