//! Where nodes' arguments get their values.

use std::collections::HashMap;

use ronwood::Type;
use ronwood::tools::{Expr, KeyId, Model, NodeId, Op, Part, Takes, Term};
use serde::Serialize;

use super::expression_text::expression_text;
use super::key_info::KeyInfo;
use super::table::takes;
use super::wording::CUT;

/// An argument of a node. It is a constant, a key or a formula.
#[derive(Default, Serialize)]
pub struct ArgumentInfo {
    /// The parameter or the port.
    pub name: String,
    /// The expression.
    pub text: String,
    /// The key, if the argument is no more than that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<u32>,
    /// The number under which an explainer reports its value.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub formula: Option<u32>,
    /// The keys that it reads.
    pub reads: Vec<u32>,
    /// Whether the node writes `key`.
    pub writes: bool,
}

/// An expression that reads keys. Equal ones are evaluated once.
pub(super) struct Formula {
    pub expr: Expr,
    pub is_condition: bool,
}

/// Describes the arguments of one tree's nodes, and gathers their formulas.
pub(super) struct ArgumentCollector<'a> {
    keys: &'a [KeyInfo],
    /// The number of each formula, by its text and the keys that it reads.
    known: HashMap<(String, Vec<KeyId>), u32>,
    pub formulas: Vec<Formula>,
    /// For each key, the formulas that read it.
    pub readers: Vec<Vec<u32>>,
}

impl<'a> ArgumentCollector<'a> {
    pub(super) fn new(keys: &'a [KeyInfo]) -> Self {
        let readers = vec![Vec::new(); keys.len()];
        Self { keys, known: HashMap::new(), formulas: Vec::new(), readers }
    }

    pub(super) fn of_node(&mut self, model: &Model, id: NodeId) -> Vec<ArgumentInfo> {
        let op = &model.nodes[id as usize].op;
        let port = |index: usize| model.signature(id).map_or("", |task| task.ports()[index].name());
        let keys = self.keys;
        let written = |name: &str, key: KeyId| ArgumentInfo {
            name: name.into(),
            text: keys[key as usize].name.clone(),
            key: Some(key),
            writes: true,
            ..ArgumentInfo::default()
        };
        let mut all = Vec::new();
        op.each_part(|name, part| match part {
            Part::Write(key) if !matches!(op, Op::Task { .. }) => all.push(written(name, key)),
            _ => {}
        });
        op.each_argument(|name, index, expr| match op {
            Op::Task { call } if call.ports[index].write.is_some() => {}
            Op::Task { .. } => all.push(self.argument(port(index), expr, false)),
            _ => all.push(self.argument(name, expr, takes(op, name) == Some(Takes::Condition))),
        });
        if let Op::Task { call } = op {
            let outputs = call.ports.iter().enumerate();
            all.extend(
                outputs.filter_map(|(index, bound)| Some(written(port(index), bound.write?))),
            );
        }
        all
    }

    fn argument(&mut self, name: &str, expr: &Expr, is_condition: bool) -> ArgumentInfo {
        let text = expression_text(self.keys, expr);
        let mut reads = Vec::new();
        expr.each_key(&mut |key| reads.push(key));
        let formula = expr.as_constant().is_none().then(|| {
            let new = self.formulas.len() as u32;
            // Whole numbers print alike as `Int` and `Float`, so those may differ unseen.
            let is_exact = !text.ends_with(CUT) && !text.contains(['/', '%']);
            let identity = (format!("{text}: {}", expr.ty() == &Type::Float), reads.clone());
            let id = if is_exact { *self.known.entry(identity).or_insert(new) } else { new };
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
        ArgumentInfo { name: name.into(), text, key, formula, reads, writes: false }
    }
}
