//! The port through which a debugger watches and holds a running game.
//!
//! It has no thread, and no call of it blocks. `runtime/debugging` has the breakpoints.

mod address;
mod connection;
mod debugger;
mod inputs;
mod listener;
mod listing;
mod names;
mod pace;
mod port;
#[allow(missing_docs, reason = "public only through `tools`")]
pub(crate) mod protocol;
mod reload;
mod token;
mod watches;

#[cfg(feature = "unstable-tools")]
pub use address::Address;
pub use port::DebugPort;
#[cfg(feature = "unstable-tools")]
pub use {connection::Stream, port::connect};
