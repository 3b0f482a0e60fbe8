//! The steps of a case, checked against the tree.

use std::fmt;

use super::read_task::PortValue;
use super::stub::WrittenStub;
use crate::Status;
use crate::expr::{Expr, KeyId};
use crate::source::Span;
use crate::value::Text;

/// The most ticks in one case.
#[allow(unexpected_cfgs, reason = "a fuzzer takes long honest work for a hang")]
pub(crate) const TICK_LIMIT: u64 = if cfg!(fuzzing) { 1000 } else { 10_000_000 };

pub(crate) struct Step {
    pub span: Span,
    pub action: Action,
}

pub(crate) enum Action {
    Set { key: KeyId, value: Expr },
    Clear { key: KeyId },
    Send { event: Text, payload: Option<Expr> },
    Stub(WrittenStub),
    Finish { task: Text, status: Status, outputs: Vec<PortValue> },
    Kill { entity: Expr },
    Occupy { pool: Text, element: Expr },
    Vacate { pool: Text, element: Expr },
    Tick { count: Expr },
    TaskRun { seconds: Seconds },
    RunUntil { cond: WrittenCondition, within: Seconds },
    Expect { cond: WrittenCondition },
    ExpectRoot { status: Status },
    ExpectCalls { calls: Vec<ExpectedCall> },
    ExpectRunning { task: Text, arguments: Vec<PortValue> },
    ExpectNoStart { task: Text },
    ExpectActive { branch: Text },
    ExpectMessage { verb: MessageVerb, name: Text, value: Option<Expr> },
    ExpectEmits { names: Vec<Text> },
    ExpectFor { cond: WrittenCondition, seconds: Seconds },
}

impl Action {
    pub(crate) fn is_expectation(&self) -> bool {
        !matches!(
            self,
            Self::Set { .. }
                | Self::Clear { .. }
                | Self::Send { .. }
                | Self::Stub(_)
                | Self::Finish { .. }
                | Self::Kill { .. }
                | Self::Occupy { .. }
                | Self::Vacate { .. }
                | Self::Tick { .. }
                | Self::TaskRun { .. }
        )
    }
}

/// The node that sends a name with a value. `Debug` gives the node's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MessageVerb {
    Emit,
    Tell,
}

pub(crate) struct WrittenCondition {
    pub expr: Expr,
    /// As written, for the report.
    pub text: String,
}

pub(crate) enum Seconds {
    /// Kept at full width: as a `Float`, a day would be milliseconds off.
    Literal(f64),
    Computed(Expr),
}

/// A task's start or ending.
#[derive(Clone, PartialEq)]
pub(crate) struct ExpectedCall {
    pub verb: CallVerb,
    pub task: Text,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum CallVerb {
    Start,
    Success,
    Failure,
    Halt,
}

impl CallVerb {
    pub(crate) const ALL: [Self; 4] = [Self::Start, Self::Success, Self::Failure, Self::Halt];

    pub(crate) fn word(self) -> &'static str {
        match self {
            Self::Start => "start",
            Self::Success => "success",
            Self::Failure => "failure",
            Self::Halt => "halt",
        }
    }
}

impl fmt::Debug for ExpectedCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{} {}\"", self.verb.word(), self.task)
    }
}
