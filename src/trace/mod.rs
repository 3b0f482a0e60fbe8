//! Recording an agent, and running the recording again without the game.

mod compare;
mod flight;
mod format;
mod history;
mod player;
mod reader;
mod record;
mod replay;
mod script;
mod sources;
mod tasks;
mod version_1;
mod writer;

pub(crate) use player::ReplayEvent;
pub use record::Destination;
pub use replay::{Replay, Replayed, replay};
