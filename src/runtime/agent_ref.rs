//! An agent together with its tree and the time.

use super::Moment;
use crate::engine::{Agent, AgentView, SavedAgent, Tree};

/// An agent between ticks.
#[derive(Clone, Copy)]
pub(crate) struct AgentRef<'a> {
    pub agent: &'a Agent,
    pub tree: &'a Tree,
    pub now: Moment,
}

impl<'a> AgentRef<'a> {
    pub(crate) fn view(self) -> AgentView<'a> {
        self.agent.view(self.tree, self.now.time)
    }

    pub(crate) fn save(self) -> SavedAgent {
        SavedAgent::new(self.agent, self.tree, self.now.time)
    }
}
