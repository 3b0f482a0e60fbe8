//! The report of a reload, for a debugger.

use serde::{Deserialize, Serialize};

use crate::engine::AgentId;
use crate::value::{Text, Value};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reload {
    /// The tree's path.
    pub tree: String,
    pub tick: u64,
    /// How many agents were moved.
    pub agents: usize,
    /// How many of them lost a value or had a node stopped.
    pub disturbed: usize,
    /// For each watched agent, and for the first others that were disturbed.
    pub details: Vec<Carried>,
}

/// As [`Carryover`](crate::Carryover).
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Carried {
    pub agent: AgentId,
    pub keys: Vec<Text>,
    pub lost_values: Vec<(Text, Value)>,
    pub running: Vec<Text>,
    pub stopped: Vec<Text>,
}
