//! Ending and waking tasks from the game's side.

use super::{AgentRef, Runtime, RuntimeCore};
use crate::engine::Ticket;
use crate::error::{Error, ErrorKind, Result};
use crate::model::NodeId;
use crate::task::Game;
use crate::value::Value;

impl<G: Game + ?Sized> Runtime<G> {
    /// Ends a run of a task. The result takes effect when its node is next ticked, with no further
    /// call to the task. If the node is halted before that, the halt wins.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Stale`] if the run has ended or has been finished already. That harms nothing.
    pub fn finish(&mut self, ticket: Ticket, succeeded: bool) -> Result<()> {
        self.core.finish(ticket, succeeded, &mut std::iter::empty())
    }

    /// As [`Runtime::finish`], and writes outputs when the result takes effect. Each is a port's
    /// name and a value, or comes from a typed handle's [`with`](crate::Out::with). If one of them is
    /// refused, nothing changes.
    pub fn finish_with<'a, V: Into<Value>>(
        &mut self,
        ticket: Ticket,
        succeeded: bool,
        outputs: impl IntoIterator<Item = (&'a str, V)>,
    ) -> Result<()> {
        self.core.finish(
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
        self.core.wake_task(ticket)
    }

    /// Whether a ticket can still be finished.
    pub fn is_running(&self, ticket: Ticket) -> bool {
        matches!(self.core.task_node(ticket), Ok(Some(_)))
    }
}

impl RuntimeCore {
    fn task_node(&self, ticket: Ticket) -> Result<Option<NodeId>> {
        let AgentRef { agent, tree, .. } = self.agent_ref(ticket.agent)?;
        Ok(agent.tickets(tree).find(|&(_, open)| open == ticket).map(|(node, _)| node))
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
        if let Some(task) = self.agent_ref(ticket.agent)?.tree.model().signature(node) {
            for (name, value) in outputs {
                let port = task
                    .find_output(name)
                    .map_err(|cause| Error::new(ErrorKind::UnknownName, cause))?;
                let value = task
                    .admit_output(port, value)
                    .map_err(|cause| Error::new(ErrorKind::WrongType, cause))?;
                results.retain(|&(earlier, _)| earlier != port as u32);
                results.push((port as u32, value));
            }
        }
        self.store.agents[index as usize].agent.finish_task(node, succeeded, results);
        self.wake(index);
        Ok(())
    }

    pub(crate) fn wake_task(&mut self, ticket: Ticket) -> Result<()> {
        let (index, node) = self.find_run(ticket)?;
        let stored = &mut self.store.agents[index as usize];
        stored.agent.wake_task(&self.store.trees.get(stored.tree).tree, node);
        self.wake(index);
        Ok(())
    }
}
