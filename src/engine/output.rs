//! What a tick hands back to the game.

use super::AgentId;
use crate::error::Error;
use crate::value::{Text, Value};

/// Something for the game, from [`Runtime::drain`](crate::Runtime::drain).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Output {
    /// An `Emit` node ran.
    #[non_exhaustive]
    Emit {
        /// Whose tree it was.
        agent: AgentId,
        /// The event's name.
        name: Text,
        /// [`Value::Unset`] if the node gave none.
        value: Value,
    },
    /// A `Log` node ran.
    #[non_exhaustive]
    Log {
        /// Whose tree it was.
        agent: AgentId,
        /// The line, with its keys filled in.
        text: Text,
    },
    /// Something went wrong that does not stop the game: a task wrote a value that its port
    /// refuses, a recording could not be written, or outputs that nobody drained were dropped.
    #[non_exhaustive]
    Problem {
        /// The agent concerned, if there is one.
        agent: Option<AgentId>,
        /// What happened.
        error: Error,
    },
}
