//! A breakpoint as a debugger states it.

use serde::{Deserialize, Serialize};

use crate::engine::{AgentId, Tree};
use crate::hash::Fnv;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Breakpoint {
    /// The debugger's own number for it.
    pub id: u64,
    pub scope: Scope,
    pub trigger: Trigger,
}

/// Whom a breakpoint is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scope {
    Agent(AgentId),
    /// Every agent whose tree has this path, also those that are yet to come.
    Tree(String),
}

impl Scope {
    /// Whether it can cover an agent of `tree`.
    pub(super) fn may_cover(&self, tree: &Tree) -> bool {
        !matches!(self, Self::Tree(path) if *path != path_of(tree))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Trigger {
    /// `places` has the node in each version of its file that the game may run: the [`text_hash`]
    /// of the file, and the offset of the node's name. So a breakpoint can be there before a reload.
    Node { places: Vec<(u64, u32)>, on: NodeEvent },
    /// The public key of this name gets another value.
    Key(String),
    /// This expression holds at the end of a tick, and did not at the end of the one before. It
    /// counts as false until the breakpoint covers the agent.
    Condition(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NodeEvent {
    Starts,
    /// It succeeds or fails.
    Ends,
    IsHalted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub breakpoint: u64,
    pub agent: AgentId,
    /// What is done to an agent between two ticks counts as part of the later one.
    pub tick: u64,
}

/// Tells the versions of a file apart.
pub fn text_hash(text: &str) -> u64 {
    Fnv::new().text(text).finish()
}

/// A tree's path, as a debugger knows it.
pub(crate) fn path_of(tree: &Tree) -> String {
    tree.path().to_string_lossy().replace('\\', "/")
}
