//! The report of a reload or a restore.

use std::fmt;

use crate::engine::{Agent, AgentId, Imported, SavedAgent, Ticket, Tree};
use crate::expr::KeyId;
use crate::model::{Fingerprint, NodeId};
use crate::value::{Text, Value};

/// What one agent kept through a reload or a restore. `Display` gives it on one line.
#[derive(Clone, Debug)]
pub struct Carryover {
    agent: AgentId,
    keys: Vec<Text>,
    lost_keys: Vec<Text>,
    lost_values: Vec<(Text, Value)>,
    running: Vec<Text>,
    stopped: Vec<Text>,
    stopped_tickets: Vec<Ticket>,
    is_skipped: bool,
}

/// An agent as it was: its id, its state and its tree.
type Before<'a> = (AgentId, &'a SavedAgent, &'a Fingerprint);

/// The shared keys that an agent has brought a value for, with those values.
pub(super) fn shared_copies(agent: &Agent, tree: &Tree) -> impl Iterator<Item = (KeyId, Value)> {
    let written = tree.shared_keys().filter(|&(key, _)| agent.has_written(tree, key));
    written.map(|(key, _)| (key, agent.key(tree, key)))
}

impl Carryover {
    /// For an agent that is now on `tree`.
    pub(super) fn new(before: Before<'_>, imported: &mut Imported, tree: &Tree) -> Self {
        let running =
            (0..).zip(&tree.model().nodes).filter(|&(id, _)| imported.agent.is_running(id));
        let mut carryover = Self {
            agent: imported.agent.id,
            running: running.map(|(_, node)| node.name.clone()).collect(),
            ..Self::stopping(before, imported.stopped(before.1))
        };
        carryover.take_keys(imported);
        carryover
    }

    /// For an agent that a restore has left out.
    pub(super) fn skipped(before @ (_, saved, _): Before<'_>) -> Self {
        Self {
            lost_keys: saved.keys.iter().map(|(name, _)| name.clone()).collect(),
            lost_values: saved.written_keys().chain(saved.events.iter().cloned()).collect(),
            is_skipped: true,
            ..Self::stopping(before, saved.running())
        }
    }

    fn stopping((agent, saved, tree): Before<'_>, nodes: impl Iterator<Item = NodeId>) -> Self {
        let (keys, lost_keys, lost_values, running) = Default::default();
        let (mut stopped, mut stopped_tickets) = (Vec::new(), Vec::new());
        for (id, node) in nodes.filter_map(|id| Some((id, tree.nodes.get(id as usize)?))) {
            stopped.push(node.name.clone());
            stopped_tickets
                .extend(saved.open_run(id).filter(|_| node.task).map(|run| Ticket { agent, run }));
        }
        Self {
            agent,
            keys,
            lost_keys,
            lost_values,
            running,
            stopped,
            stopped_tickets,
            is_skipped: false,
        }
    }

    pub(super) fn take_keys(&mut self, imported: &mut Imported) {
        self.keys = std::mem::take(&mut imported.keys);
        self.lost_keys = std::mem::take(&mut imported.lost_keys);
        self.lost_values = std::mem::take(&mut imported.lost_values);
    }

    /// One of [`shared_copies`] is lost if the group's value has replaced it.
    pub(super) fn check_copy(&mut self, (key, value): (KeyId, Value), agent: &Agent, tree: &Tree) {
        if agent.key(tree, key) != value {
            let name = &tree.model().keys[key as usize].name;
            self.keys.retain(|kept| kept != name);
            self.lost_keys.push(name.clone());
            self.lost_values.push((name.clone(), value));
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

    /// The written keys whose values were dropped, because the key is gone, its type changed, or it
    /// is now shared and the group has another value.
    pub fn lost_keys(&self) -> &[Text] {
        &self.lost_keys
    }

    /// Each value that was dropped, with its key's name. Subtrees' keys are among them, and so is
    /// each waiting event that no handler takes any more, with its payload.
    pub fn lost_values(&self) -> &[(Text, Value)] {
        &self.lost_values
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

    /// The tickets of the tasks among [`Carryover::stopped`], as the game was given them.
    pub fn stopped_tickets(&self) -> &[Ticket] {
        &self.stopped_tickets
    }

    /// Whether the agent was left out, by [`Patch::skip_missing_trees`](crate::Patch::skip_missing_trees).
    /// Then it has lost everything, and its id is stale.
    pub fn is_skipped(&self) -> bool {
        self.is_skipped
    }
}

impl fmt::Display for Carryover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_skipped {
            return write!(f, "{}: skipped, since its tree is gone", self.agent);
        }
        write!(
            f,
            "{}: kept {} keys and {} running nodes",
            self.agent,
            self.keys.len(),
            self.running.len()
        )?;
        let lost = self.lost_values.iter().map(|(name, _)| name.clone()).collect();
        for (what, names) in [("lost", &lost), ("stopped", &self.stopped)] {
            if !names.is_empty() {
                write!(f, "; {what} {}", names.join(", "))?;
            }
        }
        Ok(())
    }
}
