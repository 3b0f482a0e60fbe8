//! An agent together with its tree and the time.

use super::Moment;
use crate::engine::{Agent, AgentCopy, AgentView, ClaimView, SavedAgent, Tree};
use crate::model::{Node, NodeId, Op};
use crate::value::{Text, Value};

/// An agent between ticks.
#[derive(Clone, Copy)]
pub struct AgentRef<'a> {
    pub(crate) agent: &'a Agent,
    pub tree: &'a Tree,
    pub now: Moment,
}

impl<'a> AgentRef<'a> {
    pub fn view(self) -> AgentView<'a> {
        self.agent.view(self.tree, self.now.time)
    }

    pub fn copy(self) -> AgentCopy {
        AgentCopy::new(self.agent, self.tree)
    }

    /// The events that it has been told and has yet to handle, with their payloads.
    #[cfg(feature = "unstable-tools")]
    pub fn told(self) -> impl Iterator<Item = (&'a str, &'a crate::Value)> {
        let name = move |event: u32| self.tree.model().events[event as usize].name.as_str();
        self.agent.told_events().iter().map(move |(event, payload)| (name(*event), payload))
    }

    /// The nodes that are running and not set aside, in order.
    pub(crate) fn active_nodes(self) -> impl Iterator<Item = (NodeId, &'a Node)> {
        let view = self.view();
        (0..)
            .zip(&self.tree.model().nodes)
            .filter(move |&(id, _)| view.is_running(id) && view.set_aside_by(id).is_none())
    }

    pub(crate) fn active_branches(self) -> Vec<Text> {
        self.active_nodes().flat_map(|(_, node)| node.labels.iter().cloned()).collect()
    }

    /// For a report: a line for each pause, wind-down and queue that holds the agent up.
    pub(crate) fn waits(self) -> impl Iterator<Item = String> {
        let view = self.view();
        self.active_nodes().filter_map(move |(id, node)| {
            let wait = match node.op {
                Op::Pause { .. } if view.is_paused(id) => "has set its child aside".into(),
                Op::Claim { .. } => match view.claim(id)? {
                    ClaimView { pool, wanted, element: Value::Unset, .. } => {
                        format!(
                            "is queued in {pool} for {}",
                            Value::List(wanted.unwrap_or_default())
                        )
                    }
                    _ => return None,
                },
                _ if view.is_winding_down(id) => "is waiting for an exit".into(),
                _ => return None,
            };
            Some(format!("{} at {} {wait}", node.name, self.tree.place(id)))
        })
    }

    pub(crate) fn save(self) -> SavedAgent {
        SavedAgent::new(self.agent, self.tree, self.now.time)
    }
}
