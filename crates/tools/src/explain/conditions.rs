//! The value of an expression, as a clause.

use ronwood::Value;
use ronwood::tools::{AgentView, Comparison, Expr, Function, KeyId, Scope, Term};

use super::expression_text::expression_text;
use super::tree_info::TreeInfo;
use super::wording::{self, all_of};

/// Describes expressions by one set of key values, in one tense.
pub(super) struct ValueDescriber<'a> {
    info: &'a TreeInfo,
    scope: AgentView<'a>,
    verb: &'static str,
}

impl<'a> ValueDescriber<'a> {
    pub(super) fn present(info: &'a TreeInfo, scope: AgentView<'a>) -> Self {
        Self { info, scope, verb: "is" }
    }

    pub(super) fn past(info: &'a TreeInfo, scope: AgentView<'a>) -> Self {
        Self { info, scope, verb: "was" }
    }

    /// For a condition, it names only the parts that decide it.
    pub(super) fn state(&self, expr: &Expr) -> String {
        let value = self.scope.eval(expr);
        let is = |expr, word: &str| {
            format!("`{}` {} {word}", expression_text(&self.info.keys, expr), self.verb)
        };
        let deciding = |all: &[Expr], decisive: bool| match all
            .iter()
            .find(|each| self.scope.holds(each) == decisive)
        {
            Some(first) => self.state(first),
            None => all_of(all.iter().map(|each| self.state(each))),
        };
        match (expr.term(), &value) {
            (_, Value::Unset) => match self.scope.unset_key(expr) {
                Some(key) => self.unset(key),
                None => is(expr, "undefined"),
            },
            (Term::Const(_), _) => format!("the value is always {}", wording::value(&value)),
            (Term::Not(only), _) => self.state(only),
            (Term::All(all), _) => deciding(all, false),
            (Term::Any(all), _) => deciding(all, true),
            (Term::Call(Function::Has, only), Value::Bool(false)) => self.state(&only[0]),
            (Term::Call(Function::Has, only), _) => is(&only[0], "set"),
            (Term::Compare(Comparison::Equal | Comparison::NotEqual, left, right), _)
                if right.as_constant().is_some()
                    && matches!(self.scope.eval(left), Value::Enum(_) | Value::Text(_)) =>
            {
                self.state(left)
            }
            _ => is(expr, &wording::value(&value)),
        }
    }

    pub(super) fn unset(&self, key: KeyId) -> String {
        format!("`{}` {} unset", self.info.keys[key as usize].name, self.verb)
    }
}
