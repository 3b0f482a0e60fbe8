//! A checked tree as the loader hands it over: branches and subtrees expanded, names resolved.

use std::collections::BTreeSet;

use super::{Op, TaskCall};
use crate::expr::KeyId;
use crate::signature::Signature;
use crate::source::{Diagnostic, Source, Span};
use crate::value::{Text, Type, Value};

/// An index into a tree's nodes.
pub type NodeId = u32;

pub(crate) const MOST_NODES: usize = 65_535;

#[derive(Default)]
pub struct Model {
    /// The tree's own file first, and then each that is called or included, once.
    pub sources: Vec<Source>,
    /// The root is node 0, and the event handlers follow its descendants. A node comes just
    /// before its descendants, which are in the order of `Node::children`.
    pub nodes: Vec<Node>,
    pub keys: Vec<KeyDef>,
    pub events: Vec<EventDef>,
    /// The tasks that the nodes use.
    pub tasks: Vec<Signature>,
    /// Each of the nodes' labels, with the index in `sources` of a file that declares it.
    pub branches: BTreeSet<(Text, u32)>,
    pub warnings: Vec<Diagnostic>,
}

impl Model {
    /// The signature of the task at `node`, if that is a task.
    #[inline]
    pub fn signature(&self, node: NodeId) -> Option<&Signature> {
        match self.nodes[node as usize].op {
            Op::Task { call: TaskCall { task, .. } } => Some(&self.tasks[task as usize]),
            _ => None,
        }
    }

    /// The file that declares a key, or the event that a hidden key belongs to.
    pub fn source_of(&self, key: KeyId) -> &Source {
        &self.sources[self.keys[key as usize].source as usize]
    }

    /// `file:line:column` of a node.
    pub fn place(&self, node: NodeId) -> String {
        let node = &self.nodes[node as usize];
        self.sources[node.source as usize].place(node.span.start)
    }

    /// For each key, whether what any node does depends on its value.
    pub(crate) fn read_keys(&self) -> Vec<bool> {
        let mut read = vec![false; self.keys.len()];
        for node in &self.nodes {
            node.op.each_argument(|_, _, expr| expr.each_key(&mut |key| read[key as usize] = true));
            if node.op.built_in().reads_its_key() {
                node.op.each_written_key(|key| read[key as usize] = true);
            }
        }
        read
    }
}

pub struct Node {
    pub op: Op,
    pub children: Vec<NodeId>,
    /// As written: `Sequence`, `MoveTo`.
    pub name: Text,
    /// An index into `Model::sources`.
    pub source: u32,
    /// The whole node, from its name to its closing bracket.
    pub span: Span,
    /// Each argument that is not a node, as written: its name and the span of its value.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub arguments: Vec<(Text, Span)>,
    /// The names of the branches that this node is the top of, outermost first.
    pub labels: Vec<Text>,
    /// For a `Subtree`, the index in `Model::sources` of the file that it runs.
    pub called: Option<u32>,
}

impl Node {
    pub(crate) const STAND_IN: &str = "Branch";

    /// Whether it stands for a `Node` parameter of a file that is loaded alone.
    pub fn is_stand_in(&self) -> bool {
        self.name == Self::STAND_IN && matches!(self.op, Op::Success {})
    }

    /// False for a stand-in, and for the `Subtree` node above the root of a subtree that is loaded alone.
    pub fn is_written(&self) -> bool {
        self.called != Some(0) && !self.is_stand_in()
    }
}

/// Whether a key is a subtree's own, and its name.
pub(crate) type ScopedName = (bool, Text);

impl KeyDef {
    /// `None` for one that no file declares.
    pub(crate) fn scoped_name(&self) -> Option<ScopedName> {
        match self.role {
            KeyRole::Public => Some((false, self.name.clone())),
            KeyRole::Private(_) => Some((true, self.name.clone())),
            KeyRole::Count | KeyRole::Payload => None,
        }
    }
}

impl Model {
    pub(crate) fn scoped_names(&self) -> impl Iterator<Item = ScopedName> {
        self.keys.iter().filter_map(KeyDef::scoped_name)
    }
}

#[derive(Clone)]
pub struct KeyDef {
    pub name: Text,
    pub ty: Type,
    pub initial: Value,
    pub role: KeyRole,
    /// Whether the agent's group has one value for it. Only a public key can be shared.
    pub shared: bool,
    /// The index in `Model::sources` of the file that declares it.
    pub source: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRole {
    /// Declared by the tree's own file or one that it includes. The game can read and write it.
    Public,
    /// Declared by a subtree, for the call at this `Subtree` node.
    Private(NodeId),
    /// The `Int` behind `count(Event)`, named after the event.
    Count,
    /// What `event` reads in a handler, named after the event.
    Payload,
}

pub struct EventDef {
    pub name: Text,
    pub count: KeyId,
    pub payload: Option<KeyId>,
    pub handler: NodeId,
}
