//! Debugging a running game.
//!
//! One thread reads what the game sends. Each watched agent has a thread that replays its trace
//! into a history, and the pages ask what that holds at any tick. page/live/format.d.ts describes
//! what they get.

pub mod agents;
pub mod breakpoints;
pub mod files;
mod history;
mod link;
pub mod marks;
pub mod outline;
pub mod session;
pub mod sight;
pub mod tape;
mod waiting;
mod watch;

pub use history::Standing;
pub use link::{Connection, Dial, Live};
pub use watch::Record;
