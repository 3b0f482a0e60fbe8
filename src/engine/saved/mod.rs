//! An agent's state in a form that does not depend on the layout, and the way back.
//!
//! A snapshot, a reload and a trace that begins in mid-run all go one way: the agent becomes a
//! [`SavedAgent`], a [`Matching`] pairs the old tree's nodes with the new one's, and an [`Import`]
//! builds the agent again.

mod agent;
mod import;
mod matching;

use agent::SavedNode;
pub(crate) use agent::{SavedAgent, SavedWakeConditions};
pub(crate) use import::{Import, Imported};
pub(crate) use matching::Matching;
