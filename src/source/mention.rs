//! The names that a checker meets, for a tool that listens. See `Report::listener`.

use std::path::Path;

use super::{Source, Span};
use crate::signature::Port;
use crate::value::Text;

/// One declaration or use of a name. It may be told more than once, and may refer to nothing.
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
pub struct Mention<'a> {
    /// The file that it is in.
    pub source: &'a Source,
    /// The name, with its quotes if it is a whole string.
    pub span: Span,
    /// What is named.
    pub referent: Referent<'a>,
    /// What is done with it.
    pub role: Role,
    /// Whether the name is not written, as for a port's default key. `span` is then the cause.
    pub is_implied: bool,
}

/// A name, after what it belongs to.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
pub enum Referent<'a> {
    /// A key or a parameter of a tree file.
    Key(&'a Path, &'a str),
    /// A branch or a `Node` parameter of a tree file.
    Branch(&'a Path, &'a str),
    /// An event of a tree file.
    Event(&'a Path, &'a str),
    /// The event of that name in whichever tree a `Tell` reaches.
    Told(&'a str),
    /// A variant of the enum that has these variants.
    Variant(&'a [Text], &'a str),
    /// A task.
    Task(&'a str),
    /// A port of a task.
    Port(&'a str, &'a str),
    /// A tree or a map.
    File(&'a Path),
    /// A port that a call leaves to its default key, with its position unless it is a subtree's.
    LeftOut(&'a Port, Option<usize>),
    /// No name, but a string that is read as an expression.
    Expression,
}

/// What a mention does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Declares it.
    Declare,
    /// Declares a key or a node in `params`.
    DeclareParameter,
    /// Reads a key.
    Read,
    /// Writes a key.
    Write,
    /// Reads and writes a key.
    ReadWrite,
    /// Any other use.
    Refer,
}

impl Role {
    /// Whether the mention is the name's declaration.
    #[cfg(feature = "unstable-tools")]
    pub fn declares(self) -> bool {
        matches!(self, Self::Declare | Self::DeclareParameter)
    }
}
