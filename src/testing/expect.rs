//! The expectations that look at a case without moving it on.

use std::collections::BTreeSet;
use std::fmt::Debug;

use super::alike::alike;
use super::case::{CaseRun, StepResult, Unmet};
use super::history::FirstFew;
use super::read_task::PortValue;
use super::step::{ExpectedCall, MessageVerb, WrittenCondition};
use crate::Status;
use crate::expr::Expr;
use crate::value::{Text, Value};

impl CaseRun<'_> {
    /// `when` follows the condition in the report.
    pub(super) fn expect(&self, cond: &WrittenCondition, when: &str) -> StepResult {
        let verdict = match self.eval(&cond.expr) {
            Value::Bool(true) => return Ok(()),
            Value::Unset => "undefined",
            _ => "false",
        };
        let happened = format!("it is {verdict}{}", self.reads(&cond.expr));
        Err(Unmet::new(format!("{}{when}", cond.text), happened))
    }

    /// ", with n = 2, a = true": the keys in an expression, if there are any.
    pub(super) fn reads(&self, expr: &Expr) -> String {
        let mut keys = BTreeSet::new();
        expr.each_key(&mut |key| _ = keys.insert(key));
        let keys: Vec<_> = keys.into_iter().map(|key| self.key_with_value(key)).collect();
        if keys.is_empty() { String::new() } else { format!(", with {}", keys.join(", ")) }
    }

    pub(super) fn expect_root(&self, expected: Status) -> StepResult {
        let happened = match self.agent().status {
            Some(status) if status == expected => return Ok(()),
            Some(status) => format!("{status:?}"),
            None => "the root has not been ticked".into(),
        };
        Err(Unmet::new(format!("{expected:?}"), happened))
    }

    pub(super) fn expect_calls(&mut self, expected: &[ExpectedCall]) -> StepResult {
        expect_all(&mut self.history.calls, expected)
    }

    pub(super) fn expect_emits(&mut self, expected: &[Text]) -> StepResult {
        expect_all(&mut self.history.emits, expected)
    }

    pub(super) fn expect_running(&self, task: &Text, arguments: &[PortValue]) -> StepResult {
        let wanted: Vec<_> = arguments.iter().map(|port| self.eval(&port.value)).collect();
        let mut found = Vec::new();
        for run in self.history.running.values().filter(|run| run.task == *task) {
            let seen = |port: &PortValue| run.inputs.get(&port.port).cloned().unwrap_or_default();
            let seen: Vec<_> = arguments.iter().map(seen).collect();
            if seen.iter().zip(&wanted).all(|(seen, wanted)| alike(seen, wanted)) {
                return Ok(());
            }
            found.push(running(task, arguments, &seen));
        }
        let happened = if found.is_empty() { self.what_runs() } else { found.join("\n") };
        Err(Unmet::new(running(task, arguments, &wanted), happened))
    }

    pub(super) fn what_runs(&self) -> String {
        let tasks: Vec<_> = self.history.running.values().map(|run| run.task.as_str()).collect();
        match tasks[..] {
            [] => "no task is running".into(),
            [only] => format!("only {only} is running"),
            _ => format!("only {} are running", tasks.join(", ")),
        }
    }

    pub(super) fn expect_no_start(&self, task: &Text) -> StepResult {
        let Some(&(tick, node)) = self.history.first_starts.get(task) else { return Ok(()) };
        let happened = format!("it started on tick {tick}, at {}", self.file.tree.place(node));
        Err(Unmet::new(format!("{task} has not started"), happened))
    }

    pub(super) fn expect_active(&self, branch: &Text) -> StepResult {
        let active = self.active_branches();
        let happened = match active[..] {
            _ if active.contains(&branch.as_str()) => return Ok(()),
            [] => "no branch is running".into(),
            _ => format!("the running branches are {}", active.join(", ")),
        };
        Err(Unmet::new(format!("the branch {branch} is running"), happened))
    }

    pub(super) fn expect_message(
        &mut self,
        verb: MessageVerb,
        name: &Text,
        value: Option<&Expr>,
    ) -> StepResult {
        let wanted = value.map(|value| self.eval(value));
        let fits = |value: &Value| wanted.as_ref().is_none_or(|it| alike(value, it));
        if self.history.has_sent(verb, name, fits) {
            return Ok(());
        }
        let recent = self.history.recent_messages.get(&verb).into_iter().flatten();
        let recent: Vec<_> = recent
            .map(|(tick, name, value)| {
                format!(
                    "{} on tick {tick}",
                    message(verb, name, Some(value).filter(|it| it.is_set()))
                )
            })
            .collect();
        let (noun, done) = match verb {
            MessageVerb::Emit => ("emit", "emitted"),
            MessageVerb::Tell => ("tell", "told"),
        };
        let happened = match recent[..] {
            [] => format!("nothing was {done}"),
            _ => format!("no such {noun}; the latest {noun}s:\n{}", recent.join("\n")),
        };
        Err(Unmet::new(message(verb, name, wanted.as_ref()), happened))
    }
}

/// Empties `seen`.
fn expect_all<T: PartialEq + Debug>(seen: &mut FirstFew<T>, expected: &[T]) -> StepResult {
    let items = std::mem::take(&mut seen.items);
    if items == expected {
        return Ok(());
    }
    let more = match seen.later {
        0 => String::new(),
        later => format!(" and {later} more"),
    };
    let same = items.iter().zip(expected).take_while(|(a, b)| a == b).count();
    let hint = if same == 0 { String::new() } else { format!("\nthe first {same} agree") };
    Err(Unmet::new(format!("{expected:?}"), format!("{items:?}{more}{hint}")))
}

fn message(verb: MessageVerb, name: &str, value: Option<&Value>) -> String {
    value.map_or_else(
        || format!("{verb:?}({name:?})"),
        |value| format!("{verb:?}({name:?}, {value})"),
    )
}

fn running(task: &str, ports: &[PortValue], values: &[Value]) -> String {
    let ports = ports.iter().zip(values).map(|(port, value)| format!("{} = {value}", port.name));
    match &*ports.collect::<Vec<_>>().join(", ") {
        "" => format!("{task} is running"),
        ports => format!("{task} is running with {ports}"),
    }
}
