//! What an explainer reports.

use std::sync::Arc;
use std::time::Duration;

use ronwood::Text;

use super::tree_info::TreeInfo;
use super::wording::seconds;

/// Why the first report gives the whole state.
pub(super) const RECORD_BEGAN: &str = "the record began";

/// What changed for one agent in one tick.
pub struct TickReport {
    /// The tick. It goes back after a rollback.
    pub tick: u64,
    /// The game time.
    pub time: Duration,
    /// The tree that the notes' numbers refer to.
    pub info: Arc<TreeInfo>,
    /// Set, with the reason, when the notes give the agent's whole state and not its changes.
    pub full_state: Option<Text>,
    /// In the order in which they came about.
    pub notes: Vec<Note>,
}

/// One change.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// What it is about.
    pub topic: Topic,
    /// A reason or a value. Names in a reason are between backticks.
    pub text: Text,
}

/// What a [`Note`] is about. Nodes, keys and formulas are indexes into the [`TreeInfo`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    /// A node started, ended or did something in between, for this reason.
    Did(u32, Transition),
    /// The same again, where it is worth a line in a summary.
    Headline(u32, Transition),
    /// Why a node is not running, and so why nothing below it is. Empty if it has no reason of its
    /// own.
    Idle(u32),
    /// Why the children of a node that have no reason of their own are not running.
    Others(u32),
    /// Why a running node is held up. Empty once it no longer is.
    Wait(u32, Stance),
    /// What a running `Claim` holds or is queued for. Empty once it has stopped.
    Claim(u32),
    /// Who holds the elements that a `Claim` is queued for. A replay does not know.
    Holders(u32),
    /// The number of the agent's group. A replay does not know.
    Group,
    /// A key's value.
    Key(u32, KeyWriter),
    /// A formula's value.
    Formula(u32),
    /// The change that made a condition true, or false.
    Turned(u32, bool),
    /// One word for what the agent is doing.
    State,
    /// An event that the game sent, with its payload.
    Sent,
    /// What the tree emitted, with its value.
    Emitted,
    /// An event that a `Tell` sent to the agent, with its payload.
    Heard,
    /// What the tree told, with its payload.
    Told,
}

/// What a node did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transition {
    /// It started.
    Started,
    /// It succeeded.
    Succeeded,
    /// It failed.
    Failed,
    /// It was halted.
    Halted,
    /// A `Pause` set its child aside.
    Paused,
    /// A `Pause` went on with its child.
    Resumed,
    /// A pause halted a task, whose node runs on.
    SetAside,
    /// A running node began afresh, after a pause, a wind-down or the loss of its claim.
    Restarted,
    /// It began to wait for the exits below it.
    WindingDown,
    /// A `Claim` joined its queue.
    Queued,
    /// A `Claim` was given an element.
    Granted,
    /// A `Claim` lost its element or its place.
    Revoked,
    /// A `Claim` gave its element back.
    Released,
}

/// How a running node is held up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It is a `Pause` that has set its child aside.
    Paused,
    /// A `Pause` above it has set it aside.
    SetAside,
    /// It waits for the exits below it.
    WindingDown,
    /// It is a `Claim` without an element.
    Queued,
}

/// Where a key's value came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyWriter {
    /// It was there when the record began, or when the agent's state was replaced.
    Nobody,
    /// The game wrote it.
    Game,
    /// It is shared, and came from the agent's group.
    Group,
    /// This node wrote it.
    Node(u32),
}

impl Transition {
    /// Every transition, in the order of their numbers.
    pub const ALL: [Self; 13] = [
        Self::Started,
        Self::Succeeded,
        Self::Failed,
        Self::Halted,
        Self::Paused,
        Self::Resumed,
        Self::SetAside,
        Self::Restarted,
        Self::WindingDown,
        Self::Queued,
        Self::Granted,
        Self::Revoked,
        Self::Released,
    ];

    /// Whether the node no longer runs afterwards.
    pub fn is_ending(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed | Self::Halted)
    }

    /// As a sentence has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Started => "started",
            Self::Succeeded => "succeeded",
            Self::Failed => "failed",
            Self::Halted => "halted",
            Self::Paused => "paused",
            Self::Resumed => "resumed",
            Self::SetAside => "set aside",
            Self::Restarted => "restarted",
            Self::WindingDown => "began to wind down",
            Self::Queued => "queued",
            Self::Granted => "got an element",
            Self::Revoked => "lost its claim",
            Self::Released => "released its element",
        }
    }
}

impl TickReport {
    /// A line for each headline, such as
    /// ``guard.ron:53:13: `patrol` halted at 12.4 s: `sees_player` became true, which opened `engage` ``.
    /// A report that replaces the agent's state begins with a line that says so.
    pub fn headlines(&self) -> impl Iterator<Item = String> {
        let time = seconds(self.time.as_nanos().try_into().unwrap_or(u64::MAX));
        let jump = self.full_state.as_ref().filter(|&reason| *reason != RECORD_BEGAN);
        let jump =
            jump.map(|reason| format!("{reason}, and it goes on from tick {} ({time})", self.tick));
        jump.into_iter().chain(self.notes.iter().filter_map(move |Note { topic, text }| {
            let Topic::Headline(node, transition) = *topic else { return None };
            Some(format!("{} {} at {time}: {text}", self.info.heading(node), transition.word()))
        }))
    }
}

/// Adds what a node did.
pub(super) fn push_transition(
    notes: &mut Vec<Note>,
    node: u32,
    transition: Transition,
    text: Text,
    is_headline: bool,
) {
    if is_headline {
        notes.push(Note { topic: Topic::Headline(node, transition), text: text.clone() });
    }
    notes.push(Note { topic: Topic::Did(node, transition), text });
}
