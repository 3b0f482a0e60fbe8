//! A tree's nodes, as a game sees them.

use std::fmt;
use std::path::Path;

use super::Tree;
use crate::model::{self, NodeId};
use crate::source::Source;

/// One node of a [`Tree`]. A branch or a subtree has its own nodes at each place that calls it.
/// `Display` gives its name and its place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Node<'a> {
    tree: &'a Tree,
    id: NodeId,
}

impl Tree {
    /// Every node, each just before those below it: first the root's, and then each handler's.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        (0..self.model().nodes.len() as NodeId).map(|id| self.node_at(id))
    }

    /// The node of that [`index`](Node::index).
    pub fn node(&self, index: usize) -> Option<Node<'_>> {
        (index < self.model().nodes.len()).then(|| self.node_at(index as NodeId))
    }

    pub(crate) fn node_at(&self, id: NodeId) -> Node<'_> {
        Node { tree: self, id }
    }
}

impl<'a> Node<'a> {
    fn model(self) -> &'a model::Node {
        &self.tree.model().nodes[self.id as usize]
    }

    fn source(self) -> &'a Source {
        &self.tree.model().sources[self.model().source as usize]
    }

    /// Its place in [`Tree::nodes`]. An edit of the tree can change it.
    pub fn index(self) -> usize {
        self.id as usize
    }

    /// The node or task as written: `Sequence`, `MoveTo`.
    pub fn name(self) -> &'a str {
        &self.model().name
    }

    /// Whether it calls a task.
    pub fn is_task(self) -> bool {
        self.tree.model().signature(self.id).is_some()
    }

    /// The names of the branches that it is the top of, outermost first.
    pub fn branches(self) -> impl Iterator<Item = &'a str> {
        self.model().labels.iter().map(|label| label.as_str())
    }

    /// `None` for the root, and for the top of a handler.
    pub fn parent(self) -> Option<Self> {
        self.tree.plan().nodes[self.id as usize].parent.map(|id| self.tree.node_at(id))
    }

    /// In order.
    pub fn children(self) -> impl ExactSizeIterator<Item = Self> {
        self.model().children.iter().map(move |&id| self.tree.node_at(id))
    }

    /// The file that it is written in.
    pub fn file(self) -> &'a Path {
        self.source().path()
    }

    /// Where it begins there: the line, and the column in characters. Both count from 1.
    pub fn line_and_column(self) -> (usize, usize) {
        self.source().line_column(self.model().span.start)
    }

    /// All of it, as it is written there.
    pub fn text(self) -> &'a str {
        self.source().slice(self.model().span)
    }
}

impl fmt::Display for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} at {}", self.name(), self.tree.place(self.id))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
