//! The report of a reload or a restore.

use std::fmt;

use crate::engine::{AgentId, Imported, SavedAgent, Tree};
use crate::model::NodeId;
use crate::value::Text;

/// What one agent kept through a reload or a restore. `Display` gives it on one line.
#[derive(Clone, Debug)]
pub struct Carryover {
    pub(super) agent: AgentId,
    pub(super) keys: Vec<Text>,
    pub(super) lost_keys: Vec<Text>,
    pub(super) running: Vec<Text>,
    pub(super) stopped: Vec<Text>,
}

impl Carryover {
    /// For an agent that is now on `tree`. `name` gives an old node's name.
    pub(super) fn new(
        saved: &SavedAgent,
        imported: &mut Imported,
        tree: &Tree,
        name: impl Fn(NodeId) -> Option<Text>,
    ) -> Self {
        let running =
            (0..).zip(&tree.model().nodes).filter(|&(id, _)| imported.agent.is_running(id));
        Self {
            agent: imported.agent.id,
            running: running.map(|(_, node)| node.name.clone()).collect(),
            stopped: imported.stopped(saved).filter_map(name).collect(),
            keys: std::mem::take(&mut imported.keys),
            lost_keys: std::mem::take(&mut imported.lost_keys),
        }
    }

    /// The agent.
    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// The keys that kept their values. A key that nobody has written is not among them: it has
    /// the value that the new tree declares.
    pub fn keys(&self) -> &[Text] {
        &self.keys
    }

    /// The written keys whose values were dropped, because the key is gone or its type changed.
    pub fn lost_keys(&self) -> &[Text] {
        &self.lost_keys
    }

    /// The nodes that run on, by name, outermost first.
    pub fn running(&self) -> &[Text] {
        &self.running
    }

    /// The nodes that were running and are not now. A reload has halted them. A restore calls no
    /// task, so the game stops whatever they were doing.
    pub fn stopped(&self) -> &[Text] {
        &self.stopped
    }
}

impl fmt::Display for Carryover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: kept {} keys and {} running nodes",
            self.agent,
            self.keys.len(),
            self.running.len()
        )?;
        for (what, names) in [("lost", &self.lost_keys), ("stopped", &self.stopped)] {
            if !names.is_empty() {
                write!(f, "; {what} {}", names.join(", "))?;
            }
        }
        Ok(())
    }
}
