//! What a game and its debugger say to each other. `docs/debugging.md` describes it.
//!
//! Each message is one line of RON. The game also sends the lines of traces, each after the number
//! of its agent and a space.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::engine::{AgentId, Pool};
use crate::runtime::debugging::{Breakpoint, Hit, Reload};
use crate::value::{Entity, Text, Value};

/// Both sides must have the same.
pub const VERSION: u32 = 1;

/// A debugger that has said nothing for this long is gone.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(5);

/// The most agents that are watched at a time.
pub const WATCH_LIMIT: usize = 64;

/// The most breakpoints.
pub const BREAKPOINT_LIMIT: usize = 64;

/// The most agents in one answer to [`Request::List`].
pub const LIST_LIMIT: usize = 200;

/// A debugger's first line. Every version has these fields.
#[derive(Debug, Serialize, Deserialize)]
pub struct Hello {
    pub version: u32,
    pub token: String,
}

/// Each later line of a debugger. One with an `id` gets exactly one answer that has it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Shows that the debugger is still there.
    Ping,
    /// The agents that have each word of `search` in their name, their tree's path or an active
    /// branch, whatever its case. It takes several frames in a large game, and a later one cuts it
    /// short with `Failed`.
    List {
        id: u64,
        search: String,
    },
    /// Begins the agent's trace, with its flight recorder's past. The trace begins anew if it is
    /// watched already.
    Watch {
        id: u64,
        agent: AgentId,
    },
    Unwatch {
        agent: AgentId,
    },
    /// Replaces all breakpoints. The answer is `Checked`.
    Break {
        id: u64,
        breakpoints: Vec<Breakpoint>,
    },
    Hold,
    /// Runs one tick, and holds.
    Step,
    Resume,
    /// `value` is written as in a test's `Set`. With none, the key is cleared.
    Set {
        id: u64,
        agent: AgentId,
        key: String,
        value: Option<String>,
    },
    /// `payload` is written as in a test's `Send`.
    Send {
        id: u64,
        agent: AgentId,
        event: String,
        payload: Option<String>,
    },
    /// Moves the agents of the tree with this path to these files, which are as a trace's `Source`
    /// lines have them. A `Reloaded` comes before the `Done`, unless the game runs these texts
    /// already.
    Reload {
        id: u64,
        tree: String,
        files: Vec<(String, String)>,
    },
}

/// A line of the game's that is not a trace's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Message {
    /// The answer to a good [`Hello`].
    Welcome {
        version: u32,
    },
    /// Why the connection is about to be closed. Every version has this.
    Refused(String),
    /// Sent at once when the game is held or goes on, and several times a second while it runs. It
    /// comes after the watched agents' lines up to that tick.
    Status {
        tick: u64,
        ns: u64,
        is_held: bool,
    },
    /// Comes before `Hits` and `Reloaded`, with the agents that they speak of.
    Named(Vec<AgentRow>),
    /// Breakpoints have been hit, and the game holds. Of many hits, it has the first.
    Hits(Vec<Hit>),
    /// `agents` has the first of those that were `found`, among `all`.
    Listed {
        id: u64,
        all: usize,
        found: usize,
        agents: Vec<AgentRow>,
        trees: Vec<TreeRow>,
    },
    /// Comes before the first line of each trace of an agent.
    Watching(AgentRow),
    /// The agent's trace has stopped, and another will begin. The debugger has fallen behind, or a
    /// rollback has undone the agent's despawn.
    Gap {
        agent: AgentId,
    },
    /// What a watched agent's trace lacks: its group, and who holds the elements that its claims
    /// are queued for. Sent whenever that changes.
    Group {
        agent: AgentId,
        tick: u64,
        group: u64,
        holders: Vec<(Pool, Value, Entity)>,
    },
    /// A tree has been reloaded from changed files, by the debugger or by the game.
    Reloaded(Reload),
    /// Each breakpoint that cannot be hit as things are, by its id, with the reason.
    Checked {
        id: u64,
        problems: Vec<(u64, String)>,
    },
    Done {
        id: u64,
    },
    Failed {
        id: u64,
        reason: String,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentRow {
    pub agent: AgentId,
    /// The game's name for it, or else its entity, or else its id.
    pub name: String,
    pub entity: Entity,
    /// Its tree's path, with `/`.
    pub tree: String,
    pub group: u64,
    /// The active ones, outermost first.
    pub branches: Vec<Text>,
}

/// A tree that has agents. Several can have one path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TreeRow {
    pub path: String,
    pub agents: usize,
    /// The path of each file as a `Source` line has it, and the `text_hash` of its text.
    pub files: Vec<(String, u64)>,
}

/// A line from the game.
#[cfg(feature = "unstable-tools")]
#[derive(Debug)]
pub enum FromGame<'a> {
    /// A line of this agent's trace.
    Trace(AgentId, &'a str),
    Message(Message),
}

#[cfg(feature = "unstable-tools")]
impl<'a> FromGame<'a> {
    /// The error is the cause.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        let traced = line.split_once(' ').and_then(|(id, rest)| Some((id.parse().ok()?, rest)));
        match traced {
            Some((id, rest)) => Ok(Self::Trace(AgentId::from_bits(id), rest)),
            None => ron::from_str(line).map(Self::Message).map_err(|cause| cause.to_string()),
        }
    }
}

/// A message as a line, with its end.
pub fn line(message: &impl Serialize) -> String {
    let names = ron::ser::PrettyConfig::new().depth_limit(0);
    ron::ser::to_string_pretty(message, names).expect("every message can be written") + "\n"
}
