//! Recording an agent, and running the recording again without the game.

mod compare;
mod earlier_states;
mod file;
mod flight;
mod format;
#[cfg(feature = "debug-port")]
mod live;
mod player;
mod reader;
mod record;
mod replay;
mod script;
mod sources;
#[cfg(feature = "unstable-tools")]
mod stream;
mod tasks;
mod version_1;
mod writer;

#[cfg(feature = "unstable-tools")]
pub use player::ReplayEvent;
pub use record::Destination;
pub use replay::{Replay, Replayed, replay};
#[cfg(feature = "unstable-tools")]
pub use stream::{follow_stream, trace_beginning, trace_header, tree_of_trace};
#[cfg(feature = "debug-port")]
pub(crate) use {live::breakpoint_recorder, sources::Sources};
