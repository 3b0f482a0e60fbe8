//! Carrying agents' state across time and across edits: checkpoints, snapshots and reloads.
//!
//! The last two, and a trace that begins in mid-run, all go one way: the agent becomes a
//! [`SavedAgent`], a [`Matching`] pairs the old tree's nodes with the new one's, and an [`Import`]
//! builds the agent again.

mod carryover;
mod checkpoint;
mod hash;
mod identify;
mod import;
mod matching;
mod reload;
mod saved;
mod snapshot;
#[cfg(feature = "watch")]
mod watch;

pub use carryover::Carryover;
pub use checkpoint::Checkpoint;
pub(crate) use import::{Import, Imported};
pub(crate) use matching::Matching;
pub(crate) use saved::{SavedAgent, SavedNode, SavedRest};
pub use snapshot::Snapshot;
#[cfg(feature = "watch")]
pub use watch::{Reloaded, Watcher};
