//! What trees know about tasks: their names and ports.

mod port;

use std::collections::BTreeMap;
use std::marker::PhantomData;

use crate::value::{Data, Value};

use port::Tag;
pub use port::{Direction, In, Out, Port};

/// A task's name and ports.
///
/// ```
/// use ronwood::{Entity, Port, Signature};
///
/// let mut bark = Signature::new("Bark").with_doc("Barks once.");
/// let volume = bark.input::<f32>(Port::new("volume").with_default(1.0));
/// let scared = bark.output::<Entity>("scared");
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    name: String,
    doc: String,
    /// Set by how the task is registered, or by a tasks file.
    pub(crate) instant: bool,
    pub(crate) ports: Vec<Port>,
}

impl Signature {
    /// A task with no ports yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), doc: String::new(), instant: false, ports: Vec::new() }
    }

    /// Describes the task, for `ronwood nodes`.
    #[must_use]
    pub fn with_doc(mut self, doc: impl Into<String>) -> Self {
        self.doc = doc.into();
        self
    }

    /// Adds a port that the task reads. An `Option` makes it optional.
    ///
    /// Ports are given by position in the order in which they are added.
    pub fn input<T: Data>(&mut self, port: impl Into<Port>) -> In<T> {
        In(self.add::<T>(port.into(), Direction::In), PhantomData)
    }

    /// Adds a port that the task writes.
    pub fn output<T: Data>(&mut self, port: impl Into<Port>) -> Out<T> {
        let index = self.add::<T>(port.into(), Direction::Out);
        self.out(index)
    }

    /// Adds a port that the task reads and writes.
    pub fn in_out<T: Data>(&mut self, port: impl Into<Port>) -> (In<T>, Out<T>) {
        let index = self.add::<T>(port.into(), Direction::InOut);
        (In(index, PhantomData), self.out(index))
    }

    fn out<T>(&self, index: u32) -> Out<T> {
        Out(index, PhantomData, Tag::new(&self.name, self.ports[index as usize].name()))
    }

    /// The port that a name, or the text from [`Out::with`], stands for.
    pub(crate) fn find_output(&self, name: &str) -> Result<usize, String> {
        let task = &self.name;
        if !name.starts_with('\0') {
            return self
                .port_index(name)
                .ok_or_else(|| format!("task `{task}` has no port `{name}`"));
        }
        let found = self.ports.iter().position(|port| Tag::new(task, port.name()).as_str() == name);
        found.ok_or_else(|| {
            format!("the ticket is of task `{task}`, but the port is another task's")
        })
    }

    fn add<T: Data>(&mut self, mut port: Port, direction: Direction) -> u32 {
        port.direction = direction;
        port.ty = port.ty.or_else(T::declared);
        let ranges = port.range.into_iter().chain(T::RANGE.filter(|_| direction != Direction::Out));
        port.range = ranges.reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
        // An output of `Option<T>` is one that the task can unset, not one that can be left out.
        port.optional |= T::OPTIONAL && direction != Direction::Out;
        port.needs_option =
            port.optional && direction != Direction::Out && T::from_value(Value::Unset).is_none();
        if let (Some(ty), Some(default)) = (&port.ty, &mut port.default)
            && let Ok(admitted) = ty.admit(default.clone())
        {
            *default = admitted;
        }
        self.ports.push(port);
        self.ports.len() as u32 - 1
    }

    /// The name that trees use.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the task does.
    pub fn doc(&self) -> &str {
        &self.doc
    }

    /// Whether the task ends as it starts.
    pub fn is_instant(&self) -> bool {
        self.instant
    }

    /// The ports, in order.
    pub fn ports(&self) -> &[Port] {
        &self.ports
    }

    pub(crate) fn port_index(&self, name: &str) -> Option<usize> {
        self.ports.iter().position(|port| port.name() == name)
    }

    /// Checks a value for an output.
    #[inline]
    pub(crate) fn admit_output(&self, index: usize, value: Value) -> Result<Value, String> {
        let Some(port) = self.ports.get(index).filter(|port| port.direction != Direction::In)
        else {
            return Err(format!("task `{}` has no output number {index}", self.name));
        };
        let refused =
            |cause| format!("cannot write port `{}` of task `{}`: {cause}", port.name(), self.name);
        port.value_type().admit(value).map_err(refused)
    }

    /// Whether a tree that was checked against `self` can run `other`.
    pub(crate) fn fits(&self, other: &Self) -> bool {
        let same = |(a, b): (&Port, &Port)| {
            a.name() == b.name()
                && (a.direction, &a.ty, a.optional, a.range)
                    == (b.direction, &b.ty, b.optional, b.range)
        };
        self.instant == other.instant
            && self.ports.len() == other.ports.len()
            && self.ports.iter().zip(&other.ports).all(same)
    }

    /// Why a signature built in Rust cannot be used, if it cannot.
    pub(crate) fn fault(&self) -> Option<String> {
        self.ports.iter().enumerate().find_map(|(index, port)| {
            let repeated = self.port_index(port.name()) != Some(index);
            let fault = if repeated { "it is declared twice".into() } else { port.fault()? };
            Some(format!("port `{}` of task `{}`: {fault}", port.name(), self.name))
        })
    }
}

/// The tasks that a tree may name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signatures(BTreeMap<String, Signature>);

impl Signatures {
    /// No tasks.
    pub fn new() -> Self {
        Self::default()
    }

    /// The task of that name.
    pub fn get(&self, name: &str) -> Option<&Signature> {
        self.0.get(name)
    }

    /// Every task, by name.
    pub fn iter(&self) -> impl Iterator<Item = &Signature> {
        self.0.values()
    }
}

/// A later task hides an earlier one of the same name.
impl Extend<Signature> for Signatures {
    fn extend<I: IntoIterator<Item = Signature>>(&mut self, tasks: I) {
        self.0.extend(tasks.into_iter().map(|task| (task.name.clone(), task)));
    }
}
