//! The steps of a case, checked against the tree.

use std::fmt;

use super::read_task::{PortValue, nanos};
use super::stub::WrittenStub;
use crate::Status;
use crate::engine::{Nanos, reached};
use crate::expr::{Expr, KeyId, Scope};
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
    ExpectEventually(Eventually),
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

/// Broken once `within` seconds have passed in which `whenever` held after every tick and `then`
/// after none, counted from the first of those ticks.
pub(crate) struct Eventually {
    pub whenever: WrittenCondition,
    pub then: WrittenCondition,
    pub within: f64,
}

impl Eventually {
    pub(super) const PARAMETERS: [&str; 3] = ["whenever", "then", "within"];

    pub(super) fn deadline(&self, since: Nanos) -> Nanos {
        since.saturating_add(nanos(self.within))
    }

    /// For after each tick. It keeps in `since` the time at which the wait for `then` began.
    pub(super) fn is_broken(
        &self,
        since: &mut Option<Nanos>,
        agent: &impl Scope,
        now: Nanos,
    ) -> bool {
        let is_waiting = agent.holds(&self.whenever.expr) && !agent.holds(&self.then.expr);
        *since = is_waiting.then(|| since.unwrap_or(now));
        since.is_some_and(|since| reached(now, self.deadline(since)))
    }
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
