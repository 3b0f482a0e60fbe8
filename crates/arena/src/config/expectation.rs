//! What a scene expects of a run.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{Expr, Source, Span};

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

/// A `who` and a `cond`.
pub(crate) struct Condition {
    /// Those of `who` that have a tree.
    pub actors: Arc<[usize]>,
    /// By the index of a tree: the condition over that tree's keys.
    pub by_tree: BTreeMap<usize, Expr>,
}
