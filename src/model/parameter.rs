//! A built-in node as it is written: its name, its parameters and their docs.

use super::argument::Checked;
use super::{BUILT_INS, Op};

/// A node that needs no task.
#[derive(Debug)]
pub struct BuiltIn {
    /// As written in a tree.
    pub name: &'static str,
    /// Its place in the reference.
    pub group: Group,
    /// What it does.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub doc: &'static str,
    /// Its arguments, in order. Its children are in that order too.
    pub parameters: &'static [Parameter],
    /// Whether it can run for longer than a tick although its children cannot.
    pub lasting: bool,
    /// Takes one argument for each parameter. `None` if a required one is absent.
    pub(crate) build: fn(&mut dyn Iterator<Item = Checked>) -> Option<Op>,
}

impl BuiltIn {
    /// Whether what it writes to its key depends on what the key held.
    pub(crate) fn reads_its_key(&self) -> bool {
        self.parameters.iter().any(|it| matches!(it.takes, Takes::KeyElement | Takes::KeyRate))
    }
}

/// The kinds of built-in node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Chooses among several children.
    Composite,
    /// Wraps one child.
    Decorator,
    /// Has no child.
    Leaf,
}

/// One argument of a [`BuiltIn`].
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    /// As written in a tree.
    pub name: &'static str,
    /// False if it can be left out.
    pub required: bool,
    /// What it is for.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub doc: &'static str,
    /// What is written for it.
    pub takes: Takes,
}

/// What is written for a parameter, and so how the loader checks it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Node,
    /// A node that must be instant.
    Instant,
    /// A node that must be lasting.
    Lasting,
    Nodes,
    /// A node for each value of the argument before.
    Cases,
    /// Nodes, each with a score.
    Options,
    Bool,
    /// A `Bool` that counts as false when it is undefined.
    Condition,
    /// A number of rounds.
    Count,
    /// A number from 1 to that of the children.
    ChildCount,
    Float,
    /// A `Float` that is not negative.
    Margin,
    Text,
    Entity,
    /// Text with `{key}` in it.
    Template,
    /// A number for each child.
    Weights,
    Any,
    /// Any value, and undefined counts as one.
    AnyOrUndefined,
    /// A value of the type of the node's key.
    KeyValue,
    /// As `KeyValue`, where the key must be an `Int` or a `Float`.
    KeyNumber,
    /// The change in a second of the node's key, which must be a `Float`.
    KeyRate,
    /// An element for the node's key, which is a list.
    KeyElement,
    /// A list whose elements fit the node's key, if it has one.
    KeyValues,
    /// The name of a key that the node writes.
    Key,
    /// The name of a branch or a file.
    Name,
    /// The arguments of a subtree or a task.
    With,
}

impl Takes {
    /// Whether the node goes on when the argument is undefined.
    pub fn allows_undefined(self) -> bool {
        matches!(self, Self::Condition | Self::AnyOrUndefined)
    }
}

/// The built-in node of that name.
pub fn find_built_in(name: &str) -> Option<&'static BuiltIn> {
    BUILT_INS.iter().find(|node| node.name == name)
}
