//! Turning a subtree's own names for keys into those of the whole tree.

use std::rc::Rc;

use super::graph::WrittenId;
use crate::expr::{Expr, Term};
use crate::model::{Op, PartMut};

/// What each of a file's keys stands for in one call of it. One that can be written stands for a
/// plain key.
pub(super) struct KeyBindings {
    /// The `Subtree` node.
    pub call: WrittenId,
    /// Those of the file that holds the call, unless that is the tree's own.
    pub caller: Option<Rc<Self>>,
    meanings: Vec<Expr>,
}

impl KeyBindings {
    pub(super) fn new(call: WrittenId, caller: Option<Rc<Self>>) -> Self {
        Self { call, caller, meanings: Vec::new() }
    }

    pub(super) fn push(&mut self, meaning: Expr) {
        self.meanings.push(meaning);
    }

    pub(super) fn expr(&self, expr: &Expr) -> Expr {
        let all = |all: &[Expr]| all.iter().map(|each| self.expr(each)).collect();
        let term = match expr.term() {
            Term::Const(_) | Term::Own | Term::Element(_) => return expr.clone(),
            &Term::Key(key) => return self.meanings[key as usize].clone(),
            Term::Not(only) => Term::Not(self.expr(only)),
            Term::Negate(only) => Term::Negate(self.expr(only)),
            Term::ToFloat(only) => Term::ToFloat(self.expr(only)),
            Term::Axis(only, axis) => Term::Axis(self.expr(only), *axis),
            Term::Arithmetic(first, rest) => {
                let rest = rest.iter().map(|(op, operand)| (*op, self.expr(operand)));
                Term::Arithmetic(self.expr(first), rest.collect())
            }
            Term::Compare(op, left, right) => Term::Compare(*op, self.expr(left), self.expr(right)),
            Term::All(operands) => Term::All(all(operands)),
            Term::Any(operands) => Term::Any(all(operands)),
            Term::Call(function, operands) => Term::Call(*function, all(operands)),
            Term::List(operands) => Term::List(all(operands)),
        };
        Expr::new(term, expr.ty().clone())
    }

    pub(super) fn rebind(&self, op: &mut Op) {
        op.each_part_mut(|part| match part {
            PartMut::Read(expr) => *expr = self.expr(expr),
            PartMut::Write(key) => {
                if let &Term::Key(target) = self.meanings[*key as usize].term() {
                    *key = target;
                }
            }
        });
    }
}
