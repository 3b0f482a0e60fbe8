//! The engine's own record of what it did. Traces, tests, coverage and explanations read it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Nanos;
use crate::expr::KeyId;
use crate::model::NodeId;
use crate::value::{Entity, Text, Value};

/// Who wants an agent's events, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Listeners(u8);

impl Listeners {
    /// A recorder wants tasks and writes.
    pub(crate) const RECORDER: Self = Self(1);
    /// An observer wants every node too.
    pub(crate) const OBSERVER: Self = Self(2);
    /// No listener, but a mark on an agent that has a clock of its own. It is here so that one test
    /// finds every turn that is not plain.
    pub(super) const OWN_CLOCK: Self = Self(4);
    /// Breakpoints want every node, as an observer does.
    pub(crate) const BREAKPOINTS: Self = Self(if cfg!(feature = "debug-port") { 8 } else { 0 });
    /// Those who want every node.
    pub(crate) const OF_NODES: Self = Self(Self::OBSERVER.0 | Self::BREAKPOINTS.0);
    /// Those who need more than this bit.
    pub(crate) const ATTACHED: Self = Self(Self::RECORDER.0 | Self::BREAKPOINTS.0);

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.0 & !Self::OWN_CLOCK.0 != 0
    }

    /// Whether there is no listener, and the agent keeps to game time.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.0 == 0
    }

    /// Takes the listeners of `other`.
    #[inline]
    pub(crate) fn replace(&mut self, other: Self) {
        self.0 = self.0 & Self::OWN_CLOCK.0 | other.0 & !Self::OWN_CLOCK.0;
    }

    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn set(&mut self, other: Self, on: bool) {
        self.0 = if on { self.0 | other.0 } else { self.0 & !other.0 };
    }
}

/// A pool, as one agent knows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pool {
    pub name: Text,
    /// Whether it is that of all groups, and not that of the agent's.
    pub everyone: bool,
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} pool {:?}", if self.everyone { "everyone's" } else { "the" }, self.name)
    }
}

/// `run` numbers an agent's task starts, from 1. `port` indexes the task's ports.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum EngineEvent {
    /// A key changed, or was written for the first time. `by` is `None` for the game.
    Wrote {
        key: KeyId,
        value: Value,
        by: Option<NodeId>,
    },
    /// A `Push` or a `Remove` changed a list. A recording holds this and not the whole list. At
    /// `Listeners::OF_NODES` a `Wrote` follows at once, which is what an observer gets.
    ListEdited {
        key: KeyId,
        edit: ListEdit,
        by: NodeId,
    },
    /// The game sent an event. `payload` is unset if it has none.
    Sent {
        event: u32,
        payload: Value,
    },
    /// The group changed a shared key.
    Received {
        key: KeyId,
        value: Value,
    },
    /// Another agent's `Tell` has arrived.
    Heard {
        event: u32,
        payload: Value,
    },
    /// A `Claim` has been given its element, which it takes up in its next tick.
    Granted {
        node: NodeId,
        pool: Pool,
        element: Value,
    },
    /// A `Claim` has lost its element, or if that is unset its place.
    Revoked {
        node: NodeId,
        pool: Pool,
        element: Value,
    },
    /// A `Tell` ran.
    Told {
        node: NodeId,
        event: Text,
        payload: Value,
        to: Option<Entity>,
    },
    /// A `Claim` has joined the queue. It wants nothing until a `Wanted` follows.
    Asked {
        node: NodeId,
        pool: Pool,
    },
    /// A turn has ended with another list of the elements that a `Claim` would take. That is empty
    /// while it is passed over.
    Wanted {
        node: NodeId,
        pool: Pool,
        elements: Value,
    },
    /// A `Claim` has given up its element, or if that is unset its place.
    Released {
        node: NodeId,
        pool: Pool,
        element: Value,
    },
    /// Followed at once by an `Argument` for each input that is not left out.
    TaskStarted {
        node: NodeId,
        run: u64,
    },
    Argument {
        node: NodeId,
        port: u32,
        value: Value,
    },
    InputChanged {
        node: NodeId,
        run: u64,
        port: u32,
        value: Value,
    },
    /// Comes before the `Wrote` that it causes. What a task writes as it is halted comes after its
    /// `TaskEnded`; all else comes before.
    TaskWrote {
        node: NodeId,
        run: u64,
        port: u32,
        value: Value,
    },
    TaskEnded {
        node: NodeId,
        run: u64,
        ending: Ending,
    },
    /// `value` is unset if there is none.
    Emitted {
        node: NodeId,
        name: Text,
        value: Value,
    },

    // The rest only at `Listeners::OF_NODES`.
    /// An event's handler is about to start. `payload` is unset if it has none.
    Handling {
        event: u32,
        payload: Value,
    },
    Started {
        node: NodeId,
    },
    Succeeded {
        node: NodeId,
    },
    Failed {
        node: NodeId,
        cause: Cause,
    },
    /// `by` is the ancestor that decided it, or the node itself, or `None` for the game.
    Halted {
        node: NodeId,
        by: Option<NodeId>,
        cause: Cause,
    },
    /// A `Pause` is about to set its child aside. The tasks that this halts have a `TaskEnded` and
    /// later a `TaskStarted`, but their nodes run all along.
    Paused {
        node: NodeId,
    },
    /// A `Pause` is about to halt its `meanwhile`, and go on with its child.
    Resumed {
        node: NodeId,
    },
    /// A node has begun to stop its child, and waits for exits beyond this tick.
    WindingDown {
        node: NodeId,
        cause: Cause,
    },
    /// A running node starts afresh: its wind-down is over, or it is a `Claim` that was revoked.
    Restarted {
        node: NodeId,
    },
    Decided {
        node: NodeId,
        decision: Decision,
    },
    /// Observing began, or the agent's state was replaced. The observation holds the state.
    Began,
}

/// What a node found or decided, recorded at that instant. The halts that follow can write keys,
/// so it cannot be worked out afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Decision {
    /// It is about to halt what it runs, if anything, for this cause.
    Interrupt(Cause),
    /// This option of a `Utility` was chosen, or outscored, with this score.
    Score(f32),
    /// This failed option of a `Utility` competes again.
    Readmit,
    /// This `Cooldown` stops, or stopped, cooling at this time. It is about to fail, or is on the
    /// way to a gate that has opened.
    CooldownEnd(Nanos),
    /// This `Watch` on the way to a gate found its value changed.
    Renew,
    /// The root is about to be ticked after keys have changed, so its nodes will see them.
    Look,
}

impl EngineEvent {
    /// Whether a trace needs it.
    pub(crate) fn is_traced(&self) -> bool {
        !matches!(
            self,
            Self::Handling { .. }
                | Self::Started { .. }
                | Self::Succeeded { .. }
                | Self::Failed { .. }
                | Self::Halted { .. }
                | Self::Paused { .. }
                | Self::Resumed { .. }
                | Self::WindingDown { .. }
                | Self::Restarted { .. }
                | Self::Decided { .. }
                | Self::Began
        )
    }

    /// Whether it was done to the agent between its turns, by the game or the group.
    pub fn is_input(&self) -> bool {
        matches!(
            self,
            Self::Wrote { by: None, .. }
                | Self::Sent { .. }
                | Self::Received { .. }
                | Self::Heard { .. }
                | Self::Granted { .. }
                | Self::Revoked { .. }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ListEdit {
    Push(Value),
    Remove(Value),
}

impl ListEdit {
    #[inline]
    pub(crate) fn apply(self, items: &mut Vec<Value>) {
        match self {
            Self::Push(value) => items.push(value),
            Self::Remove(value) => items.retain(|item| *item != value),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Success,
    Failure,
    Halt,
}

/// Why a node failed, or why it halted others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    /// Its children's results, its task's answer, or chance.
    Result,
    /// `cond` is false or undefined.
    False,
    /// `until` holds.
    Until,
    /// An argument is undefined, and reads this unset key.
    Unset(KeyId),
    /// An argument is undefined for another reason, such as a division by zero.
    Undefined,
    /// A count, margin or weight is negative, `need` or `weights` does not fit the children, `min`
    /// is above `max`, or an input is outside its port's range.
    OutOfRange,
    Cooling,
    /// A `Timeout` ran out.
    Deadline,
    /// A `Switch` has no case for its value.
    NoCase,
    /// The value of a `Switch` or a `Watch` changed.
    Changed,
    /// The gate that ends at this node opened, in an earlier child of a `Priority`.
    Opened(NodeId),
    /// This option of a `Utility` scored better.
    Outscored(NodeId),
    /// This child of a `Parallel`, a `Race` or a reactive node settled it or took over.
    Decided(NodeId),
    /// A list is at its limit.
    Full,
    /// A `Pause` has ended its pause.
    Resumed,
    /// A `Claim` has its element.
    Granted,
    /// A `Claim` has lost its element or its place.
    Revoked,
    /// The `meanwhile` of a `Claim` ended before any grant.
    GaveUp,
    /// The exits that a wind-down of an earlier tick waited for have ended.
    WoundDown,
    /// The game despawned or reset the agent.
    Stopped,
    /// The tree was reloaded, and the edit touched the node.
    Reloaded,
}
