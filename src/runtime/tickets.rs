//! Ending and waking tasks from the game's side.

use super::{Machine, Runtime, Subject};
use crate::engine::{AgentId, Ticket, flag, word};
use crate::error::{Error, ErrorKind, Result};
use crate::task::Game;
use crate::tree::NodeId;
use crate::value::Value;

impl<G: Game + ?Sized> Runtime<G> {
    /// Ends a run of a task. The result takes effect when its node is next ticked, with no further
    /// call to the task. If the node is halted before that, the halt wins.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Stale`] if the run has ended or has been finished already. That harms nothing.
    pub fn finish(&mut self, ticket: Ticket, succeeded: bool) -> Result<()> {
        self.machine.finish(ticket, succeeded, &mut std::iter::empty())
    }

    /// As [`Runtime::finish`], and writes outputs, by port name, when the result takes effect.
    /// If one of them is refused, nothing changes.
    pub fn finish_with<'a, V: Into<Value>>(
        &mut self,
        ticket: Ticket,
        succeeded: bool,
        outputs: impl IntoIterator<Item = (&'a str, V)>,
    ) -> Result<()> {
        self.machine.finish(
            ticket,
            succeeded,
            &mut outputs.into_iter().map(|(port, value)| (port, value.into())),
        )
    }

    /// Has a task that sleeps or is parked updated when its node is next ticked.
    ///
    /// # Errors
    ///
    /// As [`Runtime::finish`].
    pub fn wake(&mut self, ticket: Ticket) -> Result<()> {
        self.machine.wake_task(ticket)
    }

    /// Whether a ticket can still be finished.
    pub fn is_running(&self, ticket: Ticket) -> bool {
        matches!(self.machine.task_node(ticket), Ok(Some(_)))
    }
}

impl Machine {
    /// The tickets of an agent that can still be finished, each with its task's node.
    pub(crate) fn tickets(&self, id: AgentId) -> Result<impl Iterator<Item = (NodeId, Ticket)>> {
        let Subject { agent, tree, .. } = self.subject(id)?;
        let plan = tree.plan();
        let is_open =
            move |&node: &NodeId| agent.is_running(node) && !agent.has(node, flag::FINISHED);
        Ok(plan.lasting.iter().copied().filter(is_open).map(move |node| {
            (node, Ticket { agent: id, run: agent.word(&plan.steps[node as usize], word::RUN) })
        }))
    }

    fn task_node(&self, ticket: Ticket) -> Result<Option<NodeId>> {
        Ok(self.tickets(ticket.agent)?.find(|&(_, open)| open == ticket).map(|(node, _)| node))
    }

    fn find_run(&self, ticket: Ticket) -> Result<(u32, NodeId)> {
        let ended = || {
            Error::new(
                ErrorKind::Stale,
                format!("run {} of {} has ended", ticket.number(), ticket.agent),
            )
        };
        Ok((self.index(ticket.agent)?, self.task_node(ticket)?.ok_or_else(ended)?))
    }

    fn finish(
        &mut self,
        ticket: Ticket,
        succeeded: bool,
        outputs: &mut dyn Iterator<Item = (&str, Value)>,
    ) -> Result<()> {
        let (index, node) = self.find_run(ticket)?;
        let mut results = Vec::new();
        if let Some(task) = self.subject(ticket.agent)?.tree.model().signature(node) {
            for (name, value) in outputs {
                let unknown = || {
                    Error::new(
                        ErrorKind::UnknownName,
                        format!("task `{}` has no port `{name}`", task.name()),
                    )
                };
                let port = task.port_index(name).ok_or_else(unknown)?;
                let value = task
                    .admit_output(port, value)
                    .map_err(|cause| Error::new(ErrorKind::WrongType, cause))?;
                results.retain(|&(_, earlier, _)| earlier != port as u32);
                results.push((node, port as u32, value));
            }
        }
        let agent = &mut self.crowd.members[index as usize].agent;
        if !results.is_empty() {
            agent.queues().results.append(&mut results);
        }
        agent.mark(node, flag::FINISHED, true);
        agent.mark(node, flag::FINISHED_WELL, succeeded);
        self.rouse(index);
        Ok(())
    }

    pub(crate) fn wake_task(&mut self, ticket: Ticket) -> Result<()> {
        let (index, node) = self.find_run(ticket)?;
        let member = &mut self.crowd.members[index as usize];
        let step = &self.crowd.trees.get(member.tree).tree.plan().steps[node as usize];
        member.agent.set_word(step, word::NEXT_CALL, 0);
        self.rouse(index);
        Ok(())
    }
}
