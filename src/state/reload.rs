//! Moving running agents to an edited tree.

use super::{Carryover, Import, Imported, Matching, SavedAgent};
use crate::engine::{AgentId, Bound, Cause, Host};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{Bookmark, JumpCause, Machine, Runtime};
use crate::task::{Game, Registry};
use crate::tree::{NodeId, Tree};

impl<G: Game + ?Sized> Runtime<G> {
    /// Moves every agent of `old` to `new`, and reports what each kept.
    ///
    /// A written key keeps its value if `new` has it with the same type. Running nodes that the
    /// edit did not touch run on, with their timers and tickets. The others are halted now, and
    /// whatever took their place starts on the next tick.
    ///
    /// # Errors
    ///
    /// If `new` needs a task that this runtime lacks. Then nothing changes.
    pub fn reload(
        &mut self,
        old: &Tree,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Vec<Carryover>> {
        let crowd = &self.machine.crowd;
        let place = crowd.trees.find(old);
        let agents: Vec<AgentId> = crowd
            .living()
            .filter(|member| Some(member.tree) == place)
            .map(|member| member.agent.id)
            .collect();
        self.machine.reload(&agents, old, new, &self.tasks.registry, &mut self.tasks.lend(game))
    }

    /// As [`Runtime::reload`], for one agent. The trees need not be alike.
    pub fn reload_agent(
        &mut self,
        agent: AgentId,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Carryover> {
        let old = self.tree(agent)?.clone();
        Ok(self
            .machine
            .reload(&[agent], &old, new, &self.tasks.registry, &mut self.tasks.lend(game))?
            .remove(0))
    }
}

impl Machine {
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
        let matching = Matching::new(old.outline(), new)
            .ok_or_else(|| Error::new(ErrorKind::Format, "the tree has no root"))?;
        let mut report = Vec::with_capacity(agents.len());
        for &id in agents {
            let index = self.index(id)?;
            self.catch_up(index);
            let (saved, mut imported) = self.carry(index, &matching, &bound);
            imported.agent.id = id;
            let mut carryover = imported
                .report(&saved, &bound, |node| Some(old.model().nodes[node as usize].name.clone()));
            if !carryover.stopped.is_empty() {
                // Halting can write keys and start cooldowns, so the state is taken anew.
                let stopped: Vec<NodeId> = saved
                    .nodes
                    .iter()
                    .map(|node| node.node)
                    .filter(|&node| !imported.runs_on[node as usize])
                    .collect();
                self.halt(index, &stopped, Cause::Reloaded, host);
                imported = self.carry(index, &matching, &bound).1;
                (carryover.keys, carryover.lost_keys) = (imported.keys, imported.lost_keys);
            }
            // An agent that kept everything is in the state that it had a moment ago.
            let mut bookmark = Bookmark::default();
            if carryover.stopped.is_empty() && carryover.lost_keys.is_empty() {
                self.set_bookmark(&mut bookmark, index..index + 1);
            }
            let place = self.crowd.trees.join(new, registry)?;
            let left = std::mem::replace(&mut self.crowd.members[index as usize].tree, place);
            self.crowd.trees.leave(left);
            self.replace(index, imported.agent, JumpCause::Reload, &bookmark);
            report.push(carryover);
        }
        Ok(report)
    }

    /// The agent as it would be on the new tree.
    fn carry(&self, index: u32, matching: &Matching, bound: &Bound) -> (SavedAgent, Imported) {
        let subject = self.subject_of(&self.crowd.members[index as usize]);
        let (saved, agent) = (SavedAgent::new(subject), subject.agent);
        let import = Import {
            saved: &saved,
            rest: Some(agent.rest.into()),
            matching,
            bound,
            clocks: (subject.now.time, subject.now.time),
        };
        let imported = import.run(&mut |run, _| {
            let states = &agent.queues.as_ref()?.states;
            states.iter().find(|(node, _)| *node == run.node).map(|(_, state)| state.clone())
        });
        (saved, imported)
    }
}
