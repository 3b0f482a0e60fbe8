//! Ticking one agent.
//!
//! A [`Walk`] is the plain top-down walk of the language, except that a running node does not look
//! again at what has not changed. As it goes, it gathers what could make the next walk do anything:
//! the watched keys, the earliest deadline, and the tasks that want every tick. That is the
//! agent's [`WakeConditions`]. Until one of those comes about the agent sleeps, or has its one
//! polling task called directly. So a needless walk is always harmless, and only a missed one is a
//! bug.
//!
//! The engine is sealed. Other modules see an agent through the methods of [`Agent`], through
//! [`AgentView`] and as a [`SavedAgent`], and a tree through its model. None knows the layout.

mod agent;
mod claims;
mod clock;
mod context;
mod drift;
#[allow(missing_docs, reason = "public only through `tools`")]
mod event;
mod host;
mod id;
mod layout;
mod node;
mod nodes;
mod output;
mod random;
mod saved;
mod scratch;
mod state_hash;
mod status;
mod ticket;
#[allow(missing_docs, reason = "public only through `tools`")]
mod time;
mod tree;
#[allow(missing_docs, reason = "public only through `tools`")]
mod view;
mod wake;
mod walk;

use layout::{
    CompiledNode, KeyMask, KeyStore, Memory, Plan, REMEMBERED, Slot, SlotKind, Storage, WrittenBit,
    claim_value, flag, key_bit, word,
};
use random::RandomStreams;
use ticket::run_number;
use wake::{Poll, WakeConditions};
use walk::Walk;

pub(crate) use agent::Agent;
pub(crate) use clock::Clock;
pub use context::Context;
pub use event::{Cause, Decision, Ending, EngineEvent, Pool};
pub(crate) use event::{ListEdit, Listeners};
pub(crate) use host::{BoundTask, BoundTree, Host, Phase, TaskState};
pub use id::AgentId;
pub(crate) use layout::{InlineTest, PublicKey, name_hash};
pub use node::Node;
pub use output::Output;
pub(crate) use random::mix;
pub(crate) use saved::{Import, Imported, Matching, SavedAgent, SavedWakeConditions};
pub(crate) use scratch::{Cost, Message, Request, Scratch};
pub(crate) use state_hash::StateDigest;
pub use status::{Progress, Status};
pub use ticket::Ticket;
pub(crate) use time::{LATEST, NEVER, TOLERANCE, from_seconds, nanos};
pub use time::{Nanos, reached};
pub use tree::Tree;
#[cfg(feature = "unstable-tools")]
pub use view::inspect::GateState;
pub use view::{AgentCopy, AgentView, ClaimView};
pub(crate) use walk::{Answer, halt, poll, walk};
