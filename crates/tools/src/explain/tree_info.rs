//! A tree as people read it: its files, nodes and keys.

use std::collections::BTreeMap;
use std::sync::Arc;

use ronwood::Tree;
use ronwood::tools::{Children, KeyId, Model, NodeId, Op, Source, model_of};
use serde::Serialize;

use super::arguments::{ArgumentCollector, ArgumentInfo, Formula};
use super::captions::{branch_name, summary};
use super::key_info::{KeyInfo, describe_keys, state_key};
use super::table::child_parameter;
use super::wording::{self, bounded};
use crate::reference::group_name;

/// The description of a tree that does not change as it runs.
#[derive(Serialize)]
pub struct TreeInfo {
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
    /// The root is first. A node comes just before its descendants.
    pub nodes: Vec<NodeInfo>,
    /// Every key, also the hidden ones.
    pub keys: Vec<KeyInfo>,
    /// What each kind of node in the tree does, sorted by name.
    pub docs: Vec<(String, String)>,
    #[serde(skip)]
    pub(super) tree: Tree,
    #[serde(skip)]
    pub(super) formulas: Vec<Formula>,
    /// For each key, the formulas that read it.
    #[serde(skip)]
    pub(super) readers: Vec<Vec<u32>>,
    /// The enum key that says what the agent is doing.
    #[serde(skip)]
    pub(super) state_key: Option<KeyId>,
}

/// One node of a [`TreeInfo`].
#[derive(Serialize)]
pub struct NodeInfo {
    /// As written: `Sequence`, `MoveTo`.
    pub name: String,
    /// `composite`, `decorator`, `leaf` or `task`.
    pub kind: &'static str,
    /// The branch that it is the top of, or else empty.
    pub label: String,
    /// Its place under its parent, where that has a name: a case, `else`, an event.
    pub role: String,
    /// For an option of a `Utility`, which of that node's arguments is its score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<usize>,
    /// Its arguments as written, in short.
    pub summary: String,
    /// What a sentence calls it.
    pub title: String,
    /// `None` for the root and for handlers.
    pub parent: Option<u32>,
    /// An index into [`TreeInfo::files`].
    pub file: u32,
    /// The line that it starts on.
    pub line: usize,
    /// The bytes of the file that it takes up.
    pub span: [u32; 2],
    /// Also those that were left to their defaults.
    pub arguments: Vec<ArgumentInfo>,
}

/// The descriptions made so far, so that all the agents of one tree share one.
#[derive(Default)]
pub struct TreeInfoCache(Vec<Arc<TreeInfo>>);

impl TreeInfoCache {
    /// The description of `tree`.
    pub fn of(&mut self, tree: &Tree) -> Arc<TreeInfo> {
        if let Some(known) = self.0.iter().find(|info| info.tree == *tree) {
            return known.clone();
        }
        self.0.retain(|info| Arc::strong_count(info) > 1);
        self.0.push_mut(Arc::new(TreeInfo::new(tree))).clone()
    }
}

impl TreeInfo {
    /// Describes a tree.
    pub fn new(tree: &Tree) -> Self {
        let model = model_of(tree);
        let file =
            |source: &Source| (source.path().display().to_string(), source.text().to_owned());
        let keys = describe_keys(model);
        let mut arguments = ArgumentCollector::new(&keys);
        let ids = 0..model.nodes.len() as NodeId;
        let nodes = ids.map(|id| describe_node(model, id, arguments.of_node(model, id))).collect();
        let ArgumentCollector { formulas, readers, .. } = arguments;
        let mut info = Self {
            files: model.sources.iter().map(file).collect(),
            nodes,
            keys,
            docs: docs(model),
            tree: tree.clone(),
            formulas,
            readers,
            state_key: state_key(model),
        };
        for (id, node) in (0..).zip(&model.nodes) {
            let is_scored = node.op.children() == Children::OneByScore;
            for (index, &child) in node.children.iter().enumerate() {
                let (role, score) =
                    (info.role(id, index), is_scored.then(|| info.score(id, index)));
                let child = &mut info.nodes[child as usize];
                (child.parent, child.role, child.score) = (Some(id), role, score);
            }
        }
        for event in &model.events {
            let handler = &mut info.nodes[event.handler as usize];
            handler.role = bounded(|out| write!(out, "on {}", event.name));
            handler.title = bounded(|out| write!(out, "the handler of `{}`", event.name));
        }
        info
    }

    fn role(&self, parent: NodeId, index: usize) -> String {
        match self.op(parent) {
            Op::Switch { cases, .. } => cases.get(index).map_or("default".into(), wording::value),
            op if op.children() == Children::OneByScore => {
                self.nodes[parent as usize].arguments[self.score(parent, index)].text.clone()
            }
            _ if self.children(parent).len() == 1 => String::new(),
            op => child_parameter(op, index).filter(|&name| name != "child").unwrap_or("").into(),
        }
    }

    pub(crate) fn model(&self) -> &Model {
        model_of(&self.tree)
    }

    pub(super) fn op(&self, node: NodeId) -> &Op {
        &self.model().nodes[node as usize].op
    }

    pub(super) fn children(&self, node: NodeId) -> &[NodeId] {
        &self.model().nodes[node as usize].children
    }

    /// Which of its parent's children a node is.
    pub(super) fn index_in(&self, parent: NodeId, child: NodeId) -> usize {
        self.children(parent).partition_point(|&other| other < child)
    }

    pub(super) fn title(&self, node: NodeId) -> &str {
        &self.nodes[node as usize].title
    }

    /// Whether a summary mentions each start and end of a node: a branch, or a lasting task.
    pub(super) fn is_headline(&self, node: NodeId) -> bool {
        !self.nodes[node as usize].label.is_empty()
            || matches!(self.op(node), Op::Subtree { .. })
            || self.model().signature(node).is_some_and(|task| !task.is_instant())
    }

    /// `file:line:column: title`.
    pub(super) fn heading(&self, node: NodeId) -> String {
        format!("{}: {}", self.model().place(node), self.title(node))
    }

    /// The formula of a built-in node's argument, unless that is constant.
    pub(super) fn formula(&self, node: NodeId, name: &str) -> Option<u32> {
        self.nodes[node as usize].arguments.iter().find(|argument| argument.name == name)?.formula
    }

    /// A `Utility`'s scores are its last arguments.
    fn score(&self, utility: NodeId, index: usize) -> usize {
        self.nodes[utility as usize].arguments.len() - self.children(utility).len() + index
    }
}

fn describe_node(model: &Model, id: NodeId, arguments: Vec<ArgumentInfo>) -> NodeInfo {
    let node = &model.nodes[id as usize];
    let line = model.sources[node.source as usize].line(node.span.start).0;
    let kind = match model.signature(id) {
        Some(_) => "task",
        None => group_name(node.op.built_in().group),
    };
    let name = bounded(|out| out.write_str(&node.name));
    let title = match branch_name(model, id) {
        Some(branch) => format!("`{branch}`"),
        None if node.children.is_empty() => format!("`{name}`"),
        None => format!("the `{name}` at line {line}"),
    };
    NodeInfo {
        name,
        kind,
        label: node
            .labels
            .first()
            .map_or(String::new(), |label| bounded(|out| out.write_str(label))),
        role: String::new(),
        score: None,
        summary: summary(model, id),
        title,
        parent: None,
        file: node.source,
        line,
        span: [node.span.start, node.span.end],
        arguments,
    }
}

fn docs(model: &Model) -> Vec<(String, String)> {
    let doc = |id: NodeId| match model.signature(id) {
        Some(task) => task.doc(),
        None => model.nodes[id as usize].op.built_in().doc,
    };
    let by_name: BTreeMap<_, _> =
        (0..).zip(&model.nodes).map(|(id, node)| (node.name.as_str(), doc(id))).collect();
    by_name.into_iter().map(|(name, doc)| (name.into(), doc.into())).collect()
}
