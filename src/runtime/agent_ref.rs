//! An agent together with its tree and the time.

use super::Moment;
use crate::engine::{Agent, AgentCopy, AgentView, SavedAgent, Tree};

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

    pub(crate) fn save(self) -> SavedAgent {
        SavedAgent::new(self.agent, self.tree, self.now.time)
    }
}
