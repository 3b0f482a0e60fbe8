//! A tree as people read it: what each node is called, and where its arguments get their values.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::wording::{self, CUT, bounded};
use crate::engine::Tree;
use crate::expr::{Expr, KeyId, Term};
use crate::load::{Group, find_built_in};
use crate::model::{KeyRole, Model, NodeId, Op, TaskCall};
use crate::value::{Type, Value};

/// The description of a tree that does not change as it runs.
#[derive(Serialize)]
pub struct Chart {
    /// Each file's path and text.
    pub files: Vec<(String, String)>,
    /// The root is first. A node comes just before its descendants.
    pub nodes: Vec<ChartNode>,
    /// Every key, also the hidden ones.
    pub keys: Vec<ChartKey>,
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

/// One node of a [`Chart`].
#[derive(Serialize)]
pub struct ChartNode {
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
    /// An index into [`Chart::files`].
    pub file: u32,
    /// The line that it starts on.
    pub line: usize,
    /// The bytes of the file that it takes up.
    pub span: [u32; 2],
    /// Also those that were left to their defaults.
    pub arguments: Vec<ChartArgument>,
}

/// An argument of a [`ChartNode`]. It is a constant, a key or a formula.
#[derive(Default, Serialize)]
pub struct ChartArgument {
    /// The parameter or the port.
    pub name: String,
    /// The expression.
    pub text: String,
    /// The key, if the argument is no more than that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<u32>,
    /// The number under which a narrator tells its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<u32>,
    /// The keys that it reads.
    pub reads: Vec<u32>,
    /// Whether the node writes `key`.
    pub writes: bool,
}

/// A key of a [`Chart`].
#[derive(Serialize)]
pub struct ChartKey {
    /// As an expression names it. A subtree's key that shares its name with another is
    /// `file.key`, or `file#2.key` in the second call of that file.
    pub name: String,
    /// Its type as declared.
    pub ty: String,
    /// The `Subtree` node that it is private to.
    pub owner: Option<u32>,
    /// False for an event's count and payload.
    pub declared: bool,
    /// What it starts as.
    pub initial: String,
}

/// An expression that reads keys. Equal ones are evaluated once.
pub(super) struct Formula {
    pub expr: Expr,
    pub is_condition: bool,
}

/// The charts made so far, so that a crowd with one tree has one.
#[derive(Default)]
pub struct Charts(Vec<Arc<Chart>>);

impl Charts {
    /// The chart of `tree`.
    pub fn of(&mut self, tree: &Tree) -> Arc<Chart> {
        if let Some(known) = self.0.iter().find(|chart| chart.tree == *tree) {
            return known.clone();
        }
        self.0.retain(|chart| Arc::strong_count(chart) > 1);
        self.0.push_mut(Arc::new(Chart::new(tree))).clone()
    }
}

impl Chart {
    /// Describes a tree.
    pub fn new(tree: &Tree) -> Self {
        let model = tree.model();
        let file = |source: &crate::source::Source| {
            (source.path().display().to_string(), source.text().to_owned())
        };
        let mut chart = Self {
            files: model.sources.iter().map(file).collect(),
            nodes: Vec::with_capacity(model.nodes.len()),
            keys: chart_keys(model),
            docs: docs(model),
            tree: tree.clone(),
            formulas: Vec::new(),
            readers: vec![Vec::new(); model.keys.len()],
            state_key: state_key(model),
        };
        let mut known = HashMap::new();
        for id in 0..model.nodes.len() as NodeId {
            let arguments = chart.arguments(model, id, &mut known);
            chart.nodes.push(chart_node(tree, id, arguments));
        }
        for (id, node) in (0..).zip(&model.nodes) {
            for (index, &child) in node.children.iter().enumerate() {
                chart.nodes[child as usize].role = chart.role(id, index);
                let is_option = matches!(node.op, Op::Utility { .. });
                chart.nodes[child as usize].score = is_option.then(|| chart.score(id, index));
            }
        }
        for event in &model.events {
            let handler = &mut chart.nodes[event.handler as usize];
            handler.role = bounded(|out| write!(out, "on {}", event.name));
            handler.title = bounded(|out| write!(out, "the handler of `{}`", event.name));
        }
        chart
    }

    fn arguments(
        &mut self,
        model: &Model,
        id: NodeId,
        known: &mut HashMap<(String, Vec<KeyId>), u32>,
    ) -> Vec<ChartArgument> {
        let op = &model.nodes[id as usize].op;
        let port = |index: usize| model.signature(id).map_or("", |task| task.ports[index].name());
        let written = |chart: &Self, name: &str, key: KeyId| ChartArgument {
            name: name.into(),
            text: chart.keys[key as usize].name.clone(),
            key: Some(key),
            writes: true,
            ..ChartArgument::default()
        };
        let mut all = Vec::new();
        match *op {
            Op::Set { key, .. } | Op::Clear { key } => all.push(written(self, "key", key)),
            Op::Push { list, .. } | Op::Remove { list, .. } => {
                all.push(written(self, "list", list))
            }
            Op::ForEach { item, .. } => all.push(written(self, "item", item)),
            _ => {}
        }
        op.each_argument(|name, index, expr| match op {
            Op::Task { call: TaskCall { ports, .. } } if ports[index].write.is_some() => {}
            Op::Task { .. } => all.push(self.argument(port(index), expr, false, known)),
            _ => all.push(self.argument(name, expr, matches!(name, "cond" | "until"), known)),
        });
        if let Op::Task { call: TaskCall { ports, .. } } = op {
            let outputs = ports.iter().enumerate();
            all.extend(
                outputs.filter_map(|(index, bound)| Some(written(self, port(index), bound.write?))),
            );
        }
        all
    }

    fn argument(
        &mut self,
        name: &str,
        expr: &Expr,
        is_condition: bool,
        known: &mut HashMap<(String, Vec<KeyId>), u32>,
    ) -> ChartArgument {
        let text = wording::expression(&self.keys, expr);
        let mut reads = Vec::new();
        expr.each_key(&mut |key| reads.push(key));
        let formula = expr.as_constant().is_none().then(|| {
            let new = self.formulas.len() as u32;
            // Whole numbers print alike as `Int` and `Float`, so those may differ unseen.
            let is_exact = !text.ends_with(CUT) && !text.contains(['/', '%']);
            let identity = (format!("{text}: {}", expr.ty() == &Type::Float), reads.clone());
            let id = if is_exact { *known.entry(identity).or_insert(new) } else { new };
            if id == new {
                self.formulas.push(Formula { expr: expr.clone(), is_condition });
            }
            self.formulas[id as usize].is_condition |= is_condition;
            id
        });
        reads.sort_unstable();
        reads.dedup();
        for &key in &reads {
            let readers = &mut self.readers[key as usize];
            readers.extend(formula.filter(|&id| readers.last().is_none_or(|&last| last < id)));
        }
        let key = if let &Term::Key(key) = expr.term() { Some(key) } else { None };
        ChartArgument { name: name.into(), text, key, formula, reads, writes: false }
    }

    fn role(&self, parent: NodeId, index: usize) -> String {
        let named = |names: [&str; 2]| names[index].to_owned();
        match self.op(parent) {
            Op::Switch { cases, .. } => cases.get(index).map_or("default".into(), wording::value),
            Op::Utility { .. } => {
                self.nodes[parent as usize].arguments[self.score(parent, index)].text.clone()
            }
            Op::If { .. } if self.children(parent).len() == 2 => named(["then", "else"]),
            Op::Once { .. } => named(["", "after"]),
            Op::Service { .. } => named(["run", ""]),
            Op::Finally { .. } => named(["", "cleanup"]),
            _ => String::new(),
        }
    }

    pub(super) fn model(&self) -> &Model {
        self.tree.model()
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

    /// `file:line:column: title`.
    pub(super) fn heading(&self, node: NodeId) -> String {
        format!("{}: {}", self.tree.place(node), self.title(node))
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

fn chart_node(tree: &Tree, id: NodeId, arguments: Vec<ChartArgument>) -> ChartNode {
    let model = tree.model();
    let node = &model.nodes[id as usize];
    let line = model.sources[node.source as usize].line(node.span.start).0;
    let kind = match find_built_in(&node.name).filter(|_| model.signature(id).is_none()) {
        Some(built_in) if built_in.group == Group::Composite => "composite",
        Some(built_in) if built_in.group == Group::Decorator => "decorator",
        Some(_) => "leaf",
        None => "task",
    };
    let name = bounded(|out| out.write_str(&node.name));
    let title = match branch_name(model, id) {
        Some(branch) => format!("`{branch}`"),
        None if node.children.is_empty() => format!("`{name}`"),
        None => format!("the `{name}` at line {line}"),
    };
    ChartNode {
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
        parent: tree.parent(id),
        file: node.source,
        line,
        span: [node.span.start, node.span.end],
        arguments,
    }
}

/// The name of the branch or the subtree that a node is, or that it is a decorator of.
pub(super) fn branch_name(model: &Model, mut id: NodeId) -> Option<String> {
    loop {
        let node = &model.nodes[id as usize];
        if let Some(label) = node.labels.first() {
            return Some(bounded(|out| out.write_str(label)));
        }
        id = match (&node.op, &node.children[..]) {
            (Op::Subtree { .. }, _) => return called_file(model, id),
            (Op::Service { .. }, &[_, main])
            | (Op::Finally { .. } | Op::Once { .. }, &[main, _]) => main,
            (Op::If { .. }, _) => return None,
            (_, &[only]) => only,
            _ => return None,
        };
    }
}

fn called_file(model: &Model, subtree: NodeId) -> Option<String> {
    let root = &model.nodes[*model.nodes[subtree as usize].children.first()? as usize];
    Some(model.sources[root.source as usize].path().file_stem()?.to_string_lossy().into())
}

fn summary(model: &Model, id: NodeId) -> String {
    /// How much of an argument is looked at. A branch can repeat a huge one many times.
    const READ: usize = 1024;
    let node = &model.nodes[id as usize];
    let source = &model.sources[node.source as usize];
    // Cases and scores are shown on the children that they belong to.
    let shown = |name: &str| match node.op {
        Op::Switch { .. } => name == "value",
        Op::Utility { .. } => name == "margin",
        Op::Subtree { .. } => name == "file",
        _ => true,
    };
    bounded(|out| {
        let written = node.arguments.iter().filter(|(name, _)| shown(name));
        written.enumerate().try_for_each(|(index, (name, span))| {
            let text = source.slice(*span);
            let bare = text.strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            out.write_str(match (index, &node.op) {
                (0, _) => "",
                (_, Op::Set { .. }) => " = ",
                _ if *name == "until" => " until ",
                _ => ", ",
            })?;
            let text = bare.unwrap_or(text);
            let head = &text[..text.floor_char_boundary(READ)];
            head.split_whitespace().enumerate().try_for_each(|(index, word)| {
                write!(out, "{}{word}", if index == 0 { "" } else { " " })
            })?;
            if head.len() == text.len() { Ok(()) } else { Err(std::fmt::Error) }
        })
    })
}

fn chart_keys(model: &Model) -> Vec<ChartKey> {
    let is_declared = |role| matches!(role, KeyRole::Public | KeyRole::Private(_));
    let (mut uses, mut qualified) = (HashMap::<&str, u32>::new(), HashMap::<String, u32>::new());
    for key in model.keys.iter().filter(|key| is_declared(key.role)) {
        *uses.entry(&key.name).or_default() += 1;
    }
    let keys = model.keys.iter().map(|key| ChartKey {
        name: bounded(|out| match key.role {
            KeyRole::Count => write!(out, "count({})", key.name),
            KeyRole::Payload => out.write_str("event"),
            KeyRole::Private(owner) if uses[&*key.name] > 1 => {
                let file = called_file(model, owner).unwrap_or_default();
                let calls = qualified.entry(format!("{file}.{}", key.name)).or_default();
                *calls += 1;
                match *calls {
                    1 => write!(out, "{file}.{}", key.name),
                    call => write!(out, "{file}#{call}.{}", key.name),
                }
            }
            KeyRole::Public | KeyRole::Private(_) => out.write_str(&key.name),
        }),
        ty: bounded(|out| write!(out, "{}", key.ty)),
        owner: if let KeyRole::Private(owner) = key.role { Some(owner) } else { None },
        declared: is_declared(key.role),
        initial: wording::value(&key.initial),
    });
    keys.collect()
}

fn docs(model: &Model) -> Vec<(String, String)> {
    let doc = |id: NodeId| match model.signature(id) {
        Some(task) => task.doc(),
        None => find_built_in(&model.nodes[id as usize].name).map_or("", |built_in| built_in.doc),
    };
    let by_name: std::collections::BTreeMap<_, _> =
        (0..).zip(&model.nodes).map(|(id, node)| (node.name.as_str(), doc(id))).collect();
    by_name.into_iter().map(|(name, doc)| (name.into(), doc.into())).collect()
}

/// The first public enum key that the tree writes or switches on.
fn state_key(model: &Model) -> Option<KeyId> {
    let mut used = Vec::new();
    for node in &model.nodes {
        node.op.each_written_key(|key| used.push(key));
        if let Op::Switch { value, .. } = &node.op {
            value.each_key(&mut |key| used.push(key));
        }
    }
    let is_enum = |&key: &KeyId| {
        let key = &model.keys[key as usize];
        key.role == KeyRole::Public && matches!(key.initial, Value::Enum(_))
    };
    used.into_iter().filter(is_enum).min()
}
