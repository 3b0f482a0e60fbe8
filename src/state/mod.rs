//! Carrying agents' state across time and across edits: checkpoints, snapshots and reloads.

mod carryover;
mod checkpoint;
mod contents;
#[cfg(feature = "debug-port")]
mod debugger;
mod hash;
mod identify;
mod patch;
mod reload;
mod restore;
mod snapshot;
#[cfg(feature = "watch")]
mod watch;

pub use carryover::Carryover;
pub use checkpoint::Checkpoint;
pub use patch::Patch;
pub use snapshot::Snapshot;
#[cfg(feature = "watch")]
pub use watch::{Reloaded, Watcher};
