//! What a snapshot keeps of a tree: enough to tell later which nodes an edit has touched.
//!
//! The hashes are stored, so what goes into them must not change between releases. They leave out
//! what an edit can change without changing behaviour: layout, comments and the order of keys.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{KeyDef, Model, Node, NodeState, OnEdit, Op, Part, Remembers};
use crate::expr::{Expr, Term};
use crate::hash::Fnv;
use crate::signature::Port;
use crate::value::{Text, Type, Value, portable};

/// Raise this whenever the meaning of an agent's `WakeConditions` changes. Snapshots from before
/// then wake their agents for one needless walk.
const ENGINE_REVISION: u64 = 1;

/// Hashes constants. A branch or a subtree can repeat a huge one many times, so a long one counts
/// as its own hash, which is kept by the address that the copies share.
#[derive(Default)]
struct Constants(HashMap<usize, u64>);

impl Constants {
    const LONG_TEXT: usize = 256;
    const LONG_LIST: usize = 16;

    fn add(&mut self, hash: Fnv, value: &Value) -> Fnv {
        let address = match value {
            Value::Text(text) if text.len() > Self::LONG_TEXT => text.as_ptr().addr(),
            Value::List(items) if items.len() > Self::LONG_LIST => items.as_ptr().addr(),
            _ => return self.in_full(hash, value),
        };
        let known = self.0.get(&address).copied();
        let own = known.unwrap_or_else(|| self.in_full(Fnv::new(), value).finish());
        self.0.insert(address, own);
        hash.bytes(b"#").number(own)
    }

    fn in_full(&mut self, hash: Fnv, value: &Value) -> Fnv {
        match value {
            Value::List(items) => hash.bytes(b"l").each(items.iter(), |hash, v| self.add(hash, v)),
            _ => hash.value(value),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Outline")]
pub(crate) struct Fingerprint {
    /// The root and its descendants, and then each handler and its descendants.
    pub nodes: Vec<NodeFingerprint>,
    /// The event of each handler.
    pub events: Vec<Text>,
    /// Of all that decides how the tree behaves.
    #[serde(with = "portable")]
    pub behaviour: u64,
    /// Also of how this engine lays it out.
    #[serde(with = "portable")]
    pub layout: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Shape")]
pub(crate) struct NodeFingerprint {
    pub name: Text,
    pub task: bool,
    pub children: u32,
    /// Of the node's own arguments.
    #[serde(with = "portable")]
    pub arguments: u64,
    /// Of those that it reads only as it starts. With the others changed, it can run on.
    #[serde(with = "portable")]
    pub settled: u64,
}

impl Fingerprint {
    /// `keys` are the model's, perhaps under other names. `wake_masks` has the two sets of keys that the engine watches for each node.
    pub(crate) fn new(
        model: &Model,
        keys: &[KeyDef],
        wake_masks: impl Iterator<Item = [u64; 2]>,
    ) -> Self {
        let constants = &mut Constants::default();
        let nodes: Vec<NodeFingerprint> = model
            .nodes
            .iter()
            .map(|node| NodeFingerprint::new(model, keys, node, constants))
            .collect();
        let events: Vec<Text> = model.events.iter().map(|event| event.name.clone()).collect();
        let declaration = |key: &KeyDef| {
            let hash = constants.add(named(Fnv::new(), key), &key.initial);
            if key.shared { hash.text("shared") } else { hash }.finish()
        };
        let declarations = keys.iter().map(declaration).fold(0, u64::wrapping_add);
        let behaviour = Fnv::new()
            .each(&nodes, |hash, shape| shape.hash(hash))
            .each(&events, |hash, name| hash.text(name));
        let behaviour = behaviour.number(declarations);
        let layout = behaviour
            .number(ENGINE_REVISION)
            .each(keys, named)
            .each(wake_masks, |hash, [watch, before]| hash.number(watch).number(before));
        Self { nodes, events, behaviour: behaviour.finish(), layout: layout.finish() }
    }
}

impl NodeFingerprint {
    fn new(model: &Model, keys: &[KeyDef], node: &Node, constants: &mut Constants) -> Self {
        let mut hash = Fnv::new();
        node.op.each_argument(|name, index, expr| {
            hash = expression(hash.text(name).number(index as u64), keys, expr, constants)
        });
        node.op.each_written_key(|key| hash = named(hash, &keys[key as usize]));
        node.op.each_part(|_, part| {
            if let Part::Cases(cases) = part {
                hash = hash.each(cases, |hash, case| constants.add(hash, case));
            }
        });
        if let Remembers::Timer(_) = node.op.remembers() {
            hash = hash.each(node.op.constant_tag(), |hash, tag| hash.text(tag));
        }
        if let NodeState::NumberPerChild = node.op.state() {
            hash = hash.number(node.children.len() as u64);
        }
        if let Op::Task { call } = &node.op {
            let task = &model.tasks[call.task as usize];
            let port = |hash: Fnv, port: &Port| typed(hash.text(port.name()), port.value_type());
            hash = hash.each(&task.ports, port).number(task.instant.into());
        }
        let arguments = hash.finish();
        let settled = match node.op.on_edit() {
            OnEdit::Restart => arguments,
            OnEdit::RunOn => 0,
            OnEdit::RunOnWithSame(expr) => expression(Fnv::new(), keys, expr, constants).finish(),
        };
        let (name, task) = (node.name.clone(), matches!(node.op, Op::Task { .. }));
        Self { name, task, children: node.children.len() as u32, arguments, settled }
    }

    pub(crate) fn hash(&self, hash: Fnv) -> Fnv {
        hash.text(&self.name)
            .number(self.task.into())
            .number(self.children.into())
            .number(self.arguments)
            .number(self.settled)
    }

    pub(crate) fn is_subtree(&self) -> bool {
        !self.task && self.name == "Subtree"
    }
}

fn named(hash: Fnv, key: &KeyDef) -> Fnv {
    typed(hash.text(&key.name), &key.ty)
}

/// An enum that gains a variant touches none of the nodes that read it.
fn typed(hash: Fnv, ty: &Type) -> Fnv {
    match ty {
        Type::Enum(_) | Type::EnumWith(_) => hash.text("Enum"),
        Type::List(element) => typed(hash.text("List"), element),
        plain => hash.text(&plain.to_string()),
    }
}

fn expression(hash: Fnv, keys: &[KeyDef], expr: &Expr, constants: &mut Constants) -> Fnv {
    let mut hash = match expr.term() {
        Term::Const(Value::Text(text)) if text.len() <= Constants::LONG_TEXT => {
            hash.bytes(text.as_bytes()).number(text.len() as u64)
        }
        Term::Const(value) => constants.add(hash, value),
        &Term::Key(key) => named(hash, &keys[key as usize]),
        Term::Own => hash.text("self"),
        Term::Not(_) => hash.text("!"),
        Term::Negate(_) => hash.text("-"),
        Term::ToFloat(_) => hash,
        &Term::Axis(_, axis) => hash.text(".").number(axis as u64),
        Term::Arithmetic(_, rest) => {
            hash.text("+").each(rest, |hash, (op, _)| hash.number(*op as u64))
        }
        &Term::Compare(op, ..) => hash.text("<").number(op as u64),
        Term::All(all) => hash.text("&&").number(all.len() as u64),
        Term::Any(all) => hash.text("||").number(all.len() as u64),
        &Term::Call(function, _) => hash.text("(").number(function as u64),
        Term::List(all) => hash.text("[").number(all.len() as u64),
        Term::Element(_) => hash.text("@"),
    };
    expr.term().each_operand(|operand| hash = expression(hash, keys, operand, constants));
    hash
}
