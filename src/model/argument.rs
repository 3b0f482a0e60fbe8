//! The types of a node's checked arguments. Each knows the keys that it reads and writes, so no
//! node has to list its own.

use std::ops::Range;

use crate::expr::{Expr, KeyId};
use crate::value::{Text, Value};

/// An argument as the loader has checked it.
pub(crate) enum Checked {
    Absent,
    /// Children or a name, which the node's place in the tree already stands for.
    Structure,
    Value(Expr),
    Key(KeyId),
    Scores(Vec<Expr>),
    Cases(Vec<Value>),
    Template(Vec<LogPart>),
}

/// A part of an argument.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    /// An expression that the node reads.
    Read(&'a Expr),
    /// One of several, with the word for them and its index.
    ReadOneOf(&'static str, usize, &'a Expr),
    Write(KeyId),
    Cases(&'a [Value]),
}

pub(crate) enum PartMut<'a> {
    Read(&'a mut Expr),
    Write(&'a mut KeyId),
}

pub(super) trait Argument: Sized {
    const REQUIRED: bool = true;

    fn from_checked(checked: Checked) -> Option<Self>;
    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>));
    fn parts_mut(&mut self, visit: &mut dyn FnMut(PartMut<'_>));
}

/// Stands for children, a branch's name or a subtree's path. The tree itself holds those.
#[derive(Clone, Copy, Debug)]
pub struct Structure;

/// The tag of a `Cooldown`.
#[derive(Clone, Debug)]
pub struct Tag(Expr);

impl Tag {
    #[inline]
    pub(crate) fn constant(&self) -> Option<&Text> {
        if let Some(Value::Text(tag)) = self.0.as_constant() { Some(tag) } else { None }
    }

    #[inline]
    pub(crate) fn computed(&self) -> Option<&Expr> {
        self.constant().is_none().then_some(&self.0)
    }
}

#[derive(Clone, Debug)]
pub enum LogPart {
    /// A `Text` expression. The node fails if it is undefined.
    Text(Expr),
    /// A `{key}`, which may be unset.
    Shown(Expr),
}

/// What a port is connected to. An optional port that was left out has neither side.
#[derive(Clone, Debug)]
pub struct Binding {
    /// For `In`, the argument or the default. For `InOut`, the key.
    pub read: Option<Expr>,
    /// For `Out` and `InOut`.
    pub write: Option<KeyId>,
}

/// A call of one of the game's tasks.
#[derive(Clone, Debug)]
pub struct TaskCall {
    /// An index into the tree's tasks.
    pub task: u32,
    pub lasting: bool,
    /// One for each of the task's ports.
    pub ports: Vec<Binding>,
}

/// The keys of a subtree's own file, without those of the subtrees that it calls.
pub(crate) type OwnKeys = Range<KeyId>;

impl<T: Argument> Argument for Option<T> {
    const REQUIRED: bool = false;

    fn from_checked(checked: Checked) -> Option<Self> {
        if let Checked::Absent = checked { Some(None) } else { T::from_checked(checked).map(Some) }
    }

    fn parts<'a>(&'a self, visit: &mut dyn FnMut(Part<'a>)) {
        self.iter().for_each(|argument| argument.parts(visit));
    }

    fn parts_mut(&mut self, visit: &mut dyn FnMut(PartMut<'_>)) {
        self.iter_mut().for_each(|argument| argument.parts_mut(visit));
    }
}

/// Implements [`Argument`] from the checked form, and the bodies of `parts` and `parts_mut`.
macro_rules! arguments {
    (|$it:ident, $visit:ident| $($ty:ty { $($checked:pat => $value:expr)?; $parts:expr; $parts_mut:expr })+) => {$(
        #[allow(unused_variables, reason = "some have no parts")]
        impl Argument for $ty {
            fn from_checked(checked: Checked) -> Option<Self> {
                $(if let $checked = checked {
                    return Some($value);
                })?
                None
            }

            fn parts<'a>(&'a self, $visit: &mut dyn FnMut(Part<'a>)) {
                let $it = self;
                $parts
            }

            fn parts_mut(&mut self, $visit: &mut dyn FnMut(PartMut<'_>)) {
                let $it = self;
                $parts_mut
            }
        }
    )+};
}

arguments! { |it, visit|
    Structure { Checked::Structure => Structure; (); () }
    Expr { Checked::Value(expr) => expr; visit(Part::Read(it)); visit(PartMut::Read(it)) }
    KeyId { Checked::Key(key) => key; visit(Part::Write(*it)); visit(PartMut::Write(it)) }
    Vec<Value> { Checked::Cases(cases) => cases; visit(Part::Cases(it)); () }
    Tag {
        Checked::Value(expr) => Tag(expr);
        it.computed().into_iter().for_each(|tag| visit(Part::Read(tag)));
        visit(PartMut::Read(&mut it.0))
    }
    Vec<Expr> {
        Checked::Scores(scores) => scores;
        (0..).zip(it).for_each(|(index, score)| visit(Part::ReadOneOf("score", index, score)));
        it.iter_mut().for_each(|score| visit(PartMut::Read(score)))
    }
    Vec<LogPart> {
        Checked::Template(parts) => parts;
        for (index, LogPart::Text(part) | LogPart::Shown(part)) in it.iter().enumerate() {
            visit(Part::ReadOneOf("text", index, part));
        };
        for LogPart::Text(part) | LogPart::Shown(part) in it {
            visit(PartMut::Read(part));
        }
    }
    // The loader makes the rest from a call of a subtree or a task, and not from a parameter.
    OwnKeys { ; (); () }
    TaskCall {
        ;
        for (index, port) in it.ports.iter().enumerate() {
            port.read.iter().for_each(|read| visit(Part::ReadOneOf("port", index, read)));
            port.write.iter().for_each(|&key| visit(Part::Write(key)));
        };
        for port in &mut it.ports {
            port.read.iter_mut().for_each(|read| visit(PartMut::Read(read)));
            port.write.iter_mut().for_each(|key| visit(PartMut::Write(key)));
        }
    }
}
