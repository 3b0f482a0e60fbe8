//! The engine's own record of what it did. Traces, tests, coverage and explanations read it.

use serde::{Deserialize, Serialize};

use super::Nanos;
use crate::expr::KeyId;
use crate::model::NodeId;
use crate::value::{Text, Value};

/// Who wants an agent's events, as bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Listeners(u8);

impl Listeners {
    /// A recorder wants tasks and writes.
    pub(crate) const RECORDER: Self = Self(1);
    /// An observer wants every node too.
    pub(crate) const OBSERVER: Self = Self(2);

    #[inline]
    pub(crate) fn any(self) -> bool {
        self.0 != 0
    }

    #[inline]
    pub(crate) fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn set(&mut self, other: Self, on: bool) {
        self.0 = if on { self.0 | other.0 } else { self.0 & !other.0 };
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
    /// `Listeners::OBSERVER` a `Wrote` follows at once, which is what an observer gets.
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

    // The rest only at `Listeners::OBSERVER`.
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
                | Self::Decided { .. }
                | Self::Began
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
    /// A count, margin or weight is negative, or `need` or `weights` does not fit the children.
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
    /// The game despawned or reset the agent.
    Stopped,
    /// The tree was reloaded, and the edit touched the node.
    Reloaded,
}
