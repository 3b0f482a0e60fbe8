//! The name of an agent.

use std::fmt;

use crate::value::portable::{Number, Portable};

/// An agent of a [`Runtime`](crate::Runtime). The id of a despawned agent is refused for good.
/// Ids survive snapshots.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(transparent)]
pub struct AgentId(pub(crate) u64);

impl AgentId {
    /// The id as a number, which is never zero.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The inverse of [`AgentId::to_bits`]. Any other number gives an id that is refused.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl Portable for AgentId {
    type Form = Number;

    fn to_form(&self) -> Number {
        Number(self.0)
    }

    fn from_form(form: Number) -> Self {
        Self(form.0)
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "agent {}", self.0)
    }
}
