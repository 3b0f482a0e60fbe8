//! What the search knows of a test file before it runs anything.

use std::collections::BTreeSet;

use crate::Tasks;
use crate::engine::Nanos;
use crate::expr::{Expr, KeyId, Scope, Term};
use crate::hash::Fnv;
use crate::model::{NodeId, Op, Part};
use crate::testing::file::TestFile;
use crate::testing::game::TestGame;
use crate::testing::input::Domain;
use crate::testing::property::Rule;
use crate::testing::read_task::nanos;
use crate::value::{Type, Value};

/// The most conditions that guide the search, and the most terms in one.
const MOST_CONDITIONS: usize = 256;
const MOST_TERMS: u64 = 100;

pub(super) struct Survey<'a> {
    pub file: &'a TestFile,
    /// Every runtime has a clone of these, so that each accepts the others' checkpoints.
    pub tasks: Tasks<TestGame>,
    pub dt: Nanos,
    pub parents: Vec<Option<NodeId>>,
    pub leaves: Vec<NodeId>,
    pub cooldowns: Vec<NodeId>,
    pub drifts: Vec<NodeId>,
    /// The nodes of the tasks that do not run for real.
    pub stand_ins: Vec<NodeId>,
    /// Whether the agent's seed can matter.
    pub has_chance: bool,
    /// The distinct `Bool` parts of the properties and of the tree's expressions.
    pub conditions: Vec<Condition>,
    /// Those that compare numbers.
    pub comparisons: Vec<Comparison>,
    /// The values that the files name.
    pub constants: Constants,
}

pub(super) struct Condition {
    pub expr: Expr,
    /// The [`key_bit`] of each key that it reads.
    pub keys: u64,
    /// An index into the comparisons, if it is one.
    pub comparison: Option<usize>,
}

/// Keys may share a bit.
pub(super) fn key_bit(key: KeyId) -> u64 {
    1 << (key % 64)
}

pub(super) struct Comparison {
    pub sides: [Expr; 2],
    /// The `Int` and `Float` keys that it reads.
    pub keys: Vec<KeyId>,
}

/// Values by their kind, each once.
#[derive(Default)]
pub(super) struct Constants {
    by_kind: [Vec<Value>; 5],
    seen: BTreeSet<u64>,
}

impl Constants {
    /// `Int`s and `Float`s are one kind, and so are all lists.
    pub(super) fn like(&self, ty: &Type) -> &[Value] {
        &self.by_kind[match ty {
            Type::Int | Type::Float => 0,
            Type::Text => 1,
            Type::Vec3 => 2,
            Type::Entity => 3,
            Type::List(_) => 4,
            _ => return &[],
        }]
    }

    fn add(&mut self, value: &Value) {
        let kind = match value {
            Value::Int(_) | Value::Float(_) => 0,
            Value::Text(_) => 1,
            Value::Vec3(_) => 2,
            Value::Entity(_) => 3,
            Value::List(items) => {
                items.iter().for_each(|item| self.add(item));
                4
            }
            _ => return,
        };
        if self.seen.insert(Fnv::new().value(value).finish()) {
            self.by_kind[kind].push(value.clone());
        }
    }
}

impl<'a> Survey<'a> {
    pub(super) fn new(file: &'a TestFile) -> Self {
        let model = file.tree.model();
        let nodes = |wanted: &dyn Fn(NodeId, &Op) -> bool| {
            let all = (0..).zip(&model.nodes);
            all.filter(|(id, node)| wanted(*id, &node.op)).map(|(id, _)| id).collect::<Vec<_>>()
        };
        let real = TestGame::real_tasks(file.map.is_some());
        let is_real =
            |id| model.signature(id).map(|it| real.signatures().get(it.name()) == Some(it));
        let draws = |id, op: &Op| match op {
            Op::Chance { .. } | Op::Roll { .. } | Op::RandomSelector { .. } => true,
            Op::Wait { jitter, .. } => jitter.is_some(),
            _ => is_real(id) == Some(true),
        };
        let mut parents = vec![None; model.nodes.len()];
        for (id, node) in (0..).zip(&model.nodes) {
            node.children.iter().for_each(|&child| parents[child as usize] = Some(id));
        }
        let mut survey = Self {
            file,
            tasks: file.tasks(),
            dt: nanos(file.dt),
            parents,
            leaves: nodes(&|id, _| model.nodes[id as usize].children.is_empty()),
            cooldowns: nodes(&|_, op| matches!(op, Op::Cooldown { .. })),
            drifts: nodes(&|_, op| matches!(op, Op::Drift { .. })),
            stand_ins: nodes(&|id, _| is_real(id) == Some(false)),
            has_chance: !nodes(&draws).is_empty(),
            conditions: Vec::new(),
            comparisons: Vec::new(),
            constants: Constants::default(),
        };
        survey.read_expressions();
        survey
    }

    fn read_expressions(&mut self) {
        let (file, seen) = (self.file, &mut BTreeSet::new());
        for property in &file.properties {
            match &property.rule {
                Rule::Always(cond) => self.read(cond, seen),
                Rule::Eventually(rule) => {
                    self.read(&rule.whenever.expr, seen);
                    self.read(&rule.then.expr, seen);
                }
            }
        }
        for node in &file.tree.model().nodes {
            node.op.each_part(|_, part| match part {
                Part::Read(expr) | Part::ReadOneOf(_, _, expr) => self.read(expr, seen),
                Part::Cases(cases) => cases.iter().for_each(|case| self.constants.add(case)),
                Part::Write(_) => {}
            });
        }
        file.tree.model().keys.iter().for_each(|key| self.constants.add(&key.initial));
        for input in &file.inputs {
            if let Domain::OneOf(values) = &input.domain {
                values.iter().for_each(|value| self.constants.add(value));
            }
        }
    }

    fn read(&mut self, expr: &Expr, seen: &mut BTreeSet<String>) {
        match expr.term() {
            Term::Const(value) => return self.constants.add(value),
            Term::Not(only) => return self.read(only, seen),
            term => term.each_operand(|operand| self.read(operand, seen)),
        }
        let has_room = self.conditions.len() < MOST_CONDITIONS && expr.terms() <= MOST_TERMS;
        if *expr.ty() != Type::Bool || !has_room || !seen.insert(format!("{expr:?}")) {
            return;
        }
        let mut condition = Condition { expr: expr.clone(), keys: 0, comparison: None };
        expr.each_key(&mut |key| condition.keys |= key_bit(key));
        let is_number = |ty: &Type| matches!(ty, Type::Int | Type::Float);
        if let Term::Compare(_, left, right) = expr.term()
            && is_number(left.ty())
        {
            let (all, mut keys) = (&self.file.tree.model().keys, Vec::new());
            expr.each_key(&mut |key| keys.extend(is_number(&all[key as usize].ty).then_some(key)));
            condition.comparison = Some(self.comparisons.len());
            self.comparisons.push(Comparison { sides: [left.clone(), right.clone()], keys });
        }
        self.conditions.push(condition);
    }
}

impl Comparison {
    /// How far its left side is above its right.
    pub(super) fn gap(&self, scope: &impl Scope) -> Option<f64> {
        match self.sides.each_ref().map(|side| scope.eval(side)) {
            [Value::Int(a), Value::Int(b)] => Some((i128::from(a) - i128::from(b)) as f64),
            [Value::Float(a), Value::Float(b)] => Some(f64::from(a) - f64::from(b)),
            _ => None,
        }
    }
}
