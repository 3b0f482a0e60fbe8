//! Stubs: what a task answers in a test or a scene, and when.

use std::time::Duration;

use super::alike::alike;
use super::read_task::{PortValue, TaskReader, nanos};
use crate::engine::{self, Nanos, reached};
use crate::expr::Expr;
use crate::signature::Direction;
use crate::syntax::Syntax;
use crate::value::{Text, Value};
use crate::{Context, Progress, Status};

/// A stub's arguments. A `?` marks one that may be left out.
pub(super) const PARAMETERS: [&str; 5] = ["task", "status", "outputs?", "after?", "when?"];

/// A stub whose values are still expressions.
pub(crate) struct WrittenStub {
    pub task: Text,
    status: Status,
    outputs: Vec<PortValue>,
    after: Nanos,
    when: Vec<PortValue>,
}

/// What a task answers.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Answer {
    pub status: Status,
    /// Ports and their values.
    pub outputs: Vec<(u32, Value)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stub {
    pub task: Text,
    pub answer: Answer,
    /// How long a run goes on before it answers.
    pub after: Nanos,
    /// The inputs that it applies to, by port.
    pub when: Vec<(u32, Value)>,
}

/// Stubs, of which the latest that fits a call answers it.
#[derive(Clone, Debug, Default)]
pub struct Stubs(Vec<Stub>);

impl WrittenStub {
    /// `arguments` are those of [`PARAMETERS`].
    pub(super) fn read(
        tasks: &mut TaskReader<'_, '_, '_>,
        arguments: &[Option<&Syntax>],
    ) -> Option<Self> {
        let &[Some(task), Some(written), outputs, after, when] = arguments else { return None };
        let (task, status) = (tasks.task(task), tasks.status(written));
        let task = task?;
        let outputs = tasks.ports(task, outputs, Direction::Out);
        let when = tasks.ports(task, when, Direction::In);
        let seconds = after.map_or(Some(0.0), |after| tasks.seconds(after));
        let (status, seconds) = (status?, seconds?);
        let delay = after.filter(|_| seconds > 0.0);
        match (status, delay) {
            (Status::Running, _) if task.is_instant() => tasks.never_running(task, written),
            (_, Some(after)) if task.is_instant() => tasks.never_running(task, after),
            (Status::Running, Some(after)) => {
                let help = "leave `after` out, or write `Success` or `Failure`".to_owned();
                tasks.reader.fail(after.span, "a stub that is `Running` never answers", Some(help))
            }
            _ => {
                let (task, after) = (task.name().into(), nanos(seconds));
                Some(Self { task, status, outputs: outputs?, after, when: when? })
            }
        }
    }

    pub(super) fn evaluate(&self, eval: impl Fn(&Expr) -> Value) -> Stub {
        let values = |ports: &[PortValue]| PortValue::evaluate(ports, &eval);
        let answer = Answer { status: self.status, outputs: values(&self.outputs) };
        Stub { task: self.task.clone(), answer, after: self.after, when: values(&self.when) }
    }
}

impl Stub {
    /// Whether some call fits both.
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let agrees = |(port, value): &(u32, Value)| {
            other.when.iter().all(|(other, wanted)| port != other || alike(value, wanted))
        };
        self.task == other.task && self.when.iter().all(agrees)
    }
}

impl Answer {
    /// Outputs are written only on success.
    pub(super) fn give(&self, cx: &mut Context<'_>) -> Progress {
        if self.status == Status::Success {
            self.outputs.iter().for_each(|(port, value)| cx.write(*port, value.clone()));
        }
        self.status.into()
    }
}

impl Stubs {
    /// Reads `[Stub(...), ...]` in a file that has no blackboard, such as a scene. `None` if any is
    /// wrong, once all have been reported.
    #[cfg(feature = "unstable-tools")]
    pub fn read(
        reader: &mut crate::syntax::Reader<'_>,
        list: &Syntax,
        signatures: &crate::Signatures,
    ) -> Option<Self> {
        let scope = crate::load::TreeScope::without_keys(reader.source);
        let parameters = PARAMETERS.map(|name| (name.trim_end_matches('?'), !name.ends_with('?')));
        let written = reader.list(list)?.iter().map(|call| {
            let arguments = reader.record(call, "Stub", parameters)?;
            let tasks = &mut TaskReader { reader, scope: &scope, signatures };
            let stub = WrittenStub::read(tasks, &arguments)?;
            let mut values = stub.outputs.iter().chain(&stub.when);
            match values.find(|port| port.value.as_constant().is_none()) {
                Some(port) => {
                    let message = format!("the value of `{}` must be a constant here", port.name);
                    reader.fail(call.head(), message, None)
                }
                None => Some(stub.evaluate(|it| it.as_constant().cloned().unwrap_or_default())),
            }
        });
        let mut stubs = Self::default();
        super::read_task::all(written)?.into_iter().for_each(|stub| stubs.add(stub));
        Some(stubs)
    }

    /// Whether any stub names the task.
    #[cfg(feature = "unstable-tools")]
    pub fn mentions(&self, task: &str) -> bool {
        self.0.iter().any(|stub| stub.task == task)
    }

    /// Drops the earlier stubs that this one hides.
    pub(super) fn add(&mut self, stub: Stub) {
        let hides = |old: &Stub| stub.when.iter().all(|input| old.when.contains(input));
        self.0.retain(|old| old.task != stub.task || !hides(old));
        self.0.push(stub);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Stub> {
        self.0.iter()
    }

    /// Answers a start or an update of a task, and writes its outputs. `elapsed` is the time since
    /// the run started. `None` if no stub fits the call.
    pub fn answer(&self, cx: &mut Context<'_>, elapsed: Duration) -> Option<Progress> {
        let task = cx.signature().name();
        let fits = |(port, value): &(u32, Value)| alike(&cx.read(*port).unwrap_or_default(), value);
        let stub =
            self.0.iter().rev().find(|stub| stub.task == task && stub.when.iter().all(fits))?;
        let is_due = reached(engine::nanos(elapsed), stub.after);
        Some(if is_due { stub.answer.give(cx) } else { Progress::Running })
    }
}
