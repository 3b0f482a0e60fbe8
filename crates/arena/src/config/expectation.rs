//! What a scene expects of a run.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{Expr, Source, Span, Syntax};

/// One entry of a scene's `expect`.
pub struct Expectation {
    /// As it would be written on one line, with its arguments by position.
    pub text: String,
    /// The scene's file.
    pub source: Source,
    /// Where it is in that.
    pub span: Span,
    pub(crate) rule: Rule,
}

pub(crate) enum Rule {
    Always(Condition),
    Within(Duration, Condition),
    AtMost(usize, Condition),
    Outcome(String),
}

impl Rule {
    pub fn condition(&self) -> Option<&Condition> {
        match self {
            Self::Always(it) | Self::Within(_, it) | Self::AtMost(_, it) => Some(it),
            Self::Outcome(_) => None,
        }
    }
}

/// A `who` and a `cond`.
#[derive(Clone)]
pub(crate) struct Condition {
    /// Those of `who` that have a tree.
    pub actors: Arc<[usize]>,
    /// As it is written, to be checked against an edited tree.
    pub written: Syntax,
    /// By the index of a tree: the condition over that tree's keys.
    pub by_tree: BTreeMap<usize, Expr>,
}
