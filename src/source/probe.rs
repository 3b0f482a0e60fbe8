//! What the checker would accept at one place, for a tool that asks. See `Report::probe`.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use super::Span;
use crate::value::{Text, Type};

/// A question about one byte of one file, and the answers so far. Clones share the answers.
///
/// While a report has a probe, a required argument that is missing counts as `false`, so that
/// the other arguments of a half-typed call are still read.
#[derive(Clone)]
pub struct Probe {
    /// The file.
    pub path: PathBuf,
    /// The byte, as an offset in its source.
    pub offset: u32,
    /// Each answer, with the span around the byte that it is about.
    pub answers: Rc<RefCell<Vec<(Span, Wanted)>>>,
}

/// What may be written at a place.
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
pub enum Wanted {
    /// A built-in node or a task.
    Node,
    /// One of some names.
    Name {
        /// A noun for them: "branch".
        what: String,
        /// The name that is there now.
        written: String,
        /// All that would do.
        names: Vec<String>,
    },
    /// What a message would say was expected, with any fixed form of it between backticks.
    Form(String),
    /// The arguments of a call.
    Arguments {
        /// The call's name, or a subtree's path.
        owner: String,
        /// Each parameter's name, and whether it is required.
        parameters: Vec<(String, bool)>,
    },
    /// The name of one of these keys, to be written.
    Key(Vec<ScopeName>),
    /// A part of an expression, which can read these names.
    Operand(Vec<ScopeName>),
    /// A key or an operand of this type.
    Type(Type),
    /// An operand whose type passes this test.
    TypeSuch(fn(&Type) -> bool),
}

/// A name that an expression can read.
#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
pub struct ScopeName {
    /// As it is written.
    pub name: Text,
    /// `None` if that is not known.
    pub ty: Option<Type>,
    /// The file that declares it, if it is a key.
    pub file: Option<PathBuf>,
}

impl Wanted {
    pub(crate) fn name<'a>(
        what: &str,
        written: &str,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        Self::Name { what: what.into(), written: written.into(), names }
    }

    pub(crate) fn arguments(owner: &str, parameters: &[(&str, bool)]) -> Self {
        let parameters = parameters.iter().map(|&(name, required)| (name.into(), required));
        Self::Arguments { owner: owner.into(), parameters: parameters.collect() }
    }
}
