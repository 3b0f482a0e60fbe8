//! Data-driven behaviour trees for games. Its aims, in order:
//!
//! 1. **Mistakes are caught at load.** A [`Tree`] that exists has been checked.
//! 2. **Interrupts are always right.** Every task that starts gets exactly one ending.
//! 3. **Any bug can be run again from a file**, without the game: see [`replay`].
//! 4. **Idle agents cost nothing.** A tick visits only those that a key, an event or a timer woke,
//!    and those with work to do on every tick.
//!
//! ```
#![doc = include_str!("../examples/embed.rs")]
//! ```
//!
//! | To | See |
//! |---|---|
//! | Give trees things to do | [`Tasks`], [`Task`], [`Signature`], [`standard`] |
//! | Load trees and levels | [`Tree`], [`map`] |
//! | Run agents | [`Runtime`], [`Spawn`], [`Key`], [`Ticket`], [`Output`] |
//! | Look inside them | [`Runtime::inspect`], [`Tree::nodes`], [`Runtime::observe`] |
//! | Save, roll back and reload | [`Snapshot`], [`Patch`], [`Checkpoint`], [`Runtime::reload`] |
//! | Record and test | [`Runtime::record`], [`Replay`], [`testing`] |
//!
//! The feature `parallel` adds `Runtime::tick_parallel`, `watch` adds `Watcher`, `debug-port` adds
//! `DebugPort`, and `tiled` reads Tiled's `.tmx` files as maps. `excerpts`, the only default, shows
//! the line of the file in each printed error.
#![forbid(unsafe_code)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

#[cfg(feature = "debug-port")]
mod debug;
mod engine;
mod error;
#[allow(missing_docs, reason = "public only through `tools`")]
mod expr;
mod files;
mod hash;
mod load;
#[cfg(doctest)]
mod manual;
#[allow(missing_docs, reason = "public only through `tools`")]
mod model;
mod runtime;
mod signature;
mod source;
mod state;
mod stopwatch;
mod syntax;
mod task;
mod trace;
mod value;

pub mod map;
pub mod standard;
pub mod testing;
#[cfg(feature = "unstable-tools")]
#[doc(hidden)]
pub mod tools;

#[cfg(feature = "debug-port")]
pub use debug::DebugPort;
pub use engine::{AgentId, Context, Node, Output, Progress, Status, Ticket, Tree};
pub use error::{Error, ErrorKind};
pub use runtime::{
    Activity, ClaimState, Inspection, Key, KeyName, KeyState, KeyTracker, NodeCost, Observation,
    Observed, Reason, Runtime, Spawn,
};
pub use signature::{Direction, In, Out, Port, Signature, Signatures};
pub use source::{Diagnostic, Severity};
pub use state::{Carryover, Checkpoint, Patch, Snapshot};
#[cfg(feature = "watch")]
pub use state::{Reloaded, Watcher};
pub use task::{Borrowed, Borrows, Game, Task, Tasks};
pub use trace::{Destination, Replay, Replayed, replay};
pub use value::{Data, Entity, Enum, List, Place, Text, Type, Value, Variants};
