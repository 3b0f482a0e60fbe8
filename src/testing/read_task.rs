//! Reading what a step or a stub says of a task: its name, its answer and its ports' values.

use crate::Status;
use crate::engine::Nanos;
use crate::expr::Expr;
use crate::load::TreeScope;
use crate::signature::{Direction, Signature, Signatures};
use crate::source::{Referent, Role};
use crate::syntax::{Reader, Syntax};
use crate::value::{Text, Type, Value};

pub(crate) struct PortValue {
    /// An index into the task's ports.
    pub port: u32,
    pub name: Text,
    pub value: Expr,
}

impl PortValue {
    pub(super) fn evaluate(ports: &[Self], eval: impl Fn(&Expr) -> Value) -> Vec<(u32, Value)> {
        ports.iter().map(|it| (it.port, eval(&it.value))).collect()
    }
}

pub(super) struct TaskReader<'a, 'r, 's> {
    pub reader: &'a mut Reader<'r>,
    pub scope: &'a TreeScope,
    pub signatures: &'s Signatures,
}

impl<'s> TaskReader<'_, '_, 's> {
    pub(super) fn task(&mut self, task: &Syntax) -> Option<&'s Signature> {
        let name = self.reader.text(task)?;
        self.task_named(name, task)
    }

    pub(super) fn task_named(&mut self, name: &str, place: &Syntax) -> Option<&'s Signature> {
        self.reader.mention(place.span, Role::Refer, Referent::Task(name));
        self.signatures.get(name).or_else(|| {
            let known: Vec<_> = self.signatures.iter().map(Signature::name).collect();
            self.reader.unknown(place.span, "task", name, known)
        })
    }

    /// Values for those of a task's ports that pass them in `direction`.
    pub(super) fn ports(
        &mut self,
        task: &Signature,
        map: Option<&Syntax>,
        direction: Direction,
    ) -> Option<Vec<PortValue>> {
        let entries = map.map(|map| self.reader.entries(map, "port")).unwrap_or_default();
        let fits = |port: &&crate::Port| [direction, Direction::InOut].contains(&port.direction);
        all(entries.into_iter().map(|entry| {
            self.reader.mention(entry.span, Role::Refer, Referent::Port(task.name(), entry.name));
            let Some(port) = task.port_index(entry.name).filter(|&at| fits(&&task.ports[at]))
            else {
                let side = if direction == Direction::In { "input" } else { "output" };
                let known = task.ports.iter().filter(fits).map(|port| port.name());
                let what = format!("`{}` {side}", task.name());
                return self.reader.unknown(entry.span, &what, entry.name, known);
            };
            let value = self.argument(entry.value, task.ports[port].value_type())?;
            Some(PortValue { port: port as u32, name: entry.name.into(), value })
        }))
    }

    /// A value by the rules of a port, except that text may also be written `"'in quotes'"`.
    pub(super) fn argument(&mut self, value: &Syntax, ty: &Type) -> Option<Expr> {
        self.scope.argument_of_step(self.reader, value, ty)
    }

    pub(super) fn status(&mut self, status: &Syntax) -> Option<Status> {
        let index = self.reader.choice(status, "status", &["Success", "Failure", "Running"])?;
        Some([Status::Success, Status::Failure, Status::Running][index])
    }

    /// A time that is written as a number.
    pub(super) fn seconds(&mut self, seconds: &Syntax) -> Option<f64> {
        match self.reader.f64(seconds)? {
            ..0.0 => self.reader.fail(seconds.span, "a time cannot be negative here", None),
            literal => Some(literal),
        }
    }

    /// Reports what only a lasting task can do.
    pub(super) fn never_running<T>(&mut self, task: &Signature, place: &Syntax) -> Option<T> {
        let name = task.name();
        let message = format!("`{name}` is instant, so it is never running");
        let help = format!("write `Stub(\"{name}\", Success)` or `Failure` before it starts");
        self.reader.fail(place.span, message, Some(help))
    }
}

/// Every item, or `None` if one is missing. Unlike `collect`, it goes on, so that all are reported.
pub(super) fn all<T>(items: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    items.collect::<Vec<_>>().into_iter().collect()
}

/// The cast makes a negative time zero.
pub(super) fn nanos(seconds: f64) -> Nanos {
    (seconds * 1e9).round() as Nanos
}
