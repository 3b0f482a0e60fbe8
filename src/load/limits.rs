//! How large a tree may be.

use crate::model::MOST_NODES;
use crate::source::Span;
use crate::syntax::Reader;

/// A bound, and its name in an error.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    name: &'static str,
    /// Whether it counts a thing once for each place that uses it.
    expanded: bool,
}

const fn written(most: usize, name: &'static str) -> Limit {
    Limit { most, name, expanded: false }
}

const fn expanded(most: usize, name: &'static str) -> Limit {
    Limit { most, name, expanded: true }
}

pub(super) const NODES: Limit = expanded(MOST_NODES, "65,535 nodes in a tree");
/// Calls of branches, and branches that are never used, are no part of the expanded tree.
pub(super) const WRITTEN_NODES: Limit = Limit { most: 5 * NODES.most / 2, ..NODES };
pub(super) const LEVELS: Limit = expanded(100, "100 levels in a tree");
pub(super) const TERMS: Limit = expanded(1_000_000, "a million terms in a tree");
pub(super) const EXPRESSION_LEVELS: Limit = expanded(64, "64 levels in an expression");
pub(super) const KEYS: Limit = expanded(65_535, "65,535 keys and events in a tree");
pub(super) const ALIASES: Limit = written(100, "100 branches in a row that only name another");
pub(super) const FILES: Limit = written(4096, "4,096 files in a tree");
pub(super) const VARIANTS: Limit = written(1024, "1,024 variants in an enum");
/// These names are looked up, compared and quoted once for each use.
pub(super) const NAME: Limit = written(256, "256 bytes in a name or a tag");
pub(super) const PORTS: Limit = written(256, "256 ports in a task or a subtree");
pub(super) const ELEMENTS: Limit = written(crate::value::List::LIMIT, "65,535 elements in a list");
/// A node that reads `event` is checked again for each handler that reaches it.
pub(super) const EVENT_BYTES: Limit = expanded(16 << 20, "16 MiB of arguments that read `event`");
/// An included file is checked again for the tree and for each subtree that includes it.
pub(super) const INCLUDED_BYTES: Limit =
    written(16 << 20, "16 MiB of included files, counted for each subtree that includes them");

impl Limit {
    pub(super) fn message(self) -> String {
        format!("this goes over the limit of {}", self.name)
    }

    pub(super) fn check(self, count: usize, reader: &mut Reader<'_>, span: Span) -> Option<()> {
        if count <= self.most {
            return Some(());
        }
        let help = "branches, subtrees and their parameters count at each place that uses them";
        reader.fail(span, self.message(), self.expanded.then(|| help.into()))
    }
}
