//! Evaluation. `Value::Unset` stands for "undefined" throughout.

use std::cmp::Ordering;

use glam::Vec3;

use super::{Arithmetic, Comparison, Expr, Function, KeyId, Term, math};
use crate::value::{Entity, List, Value};

/// The value of a term that reads nothing.
pub(super) fn fold(term: &Term) -> Value {
    DynScope { keys: &|_| Value::Unset, entity: Entity(0), element: Value::Unset }.term(term)
}

/// Everything that an expression can read.
pub trait Scope {
    fn key(&self, key: KeyId) -> Value;

    /// The value of `self`.
    fn entity(&self) -> Entity;

    /// The element that a `filter` or a `rank` has got to.
    fn element(&self) -> Value {
        Value::Unset
    }

    #[inline]
    fn eval(&self, expr: &Expr) -> Value {
        match expr.term() {
            Term::Const(value) => value.clone(),
            &Term::Key(key) => self.key(key),
            term => self.term(term),
        }
    }

    /// An undefined condition is false.
    fn holds(&self, expr: &Expr) -> bool {
        matches!(self.eval(expr), Value::Bool(true))
    }

    /// The unset key that makes the expression undefined, if one does.
    fn unset_key(&self, expr: &Expr) -> Option<KeyId> {
        match expr.term() {
            _ if self.eval(expr).is_set() => None,
            &Term::Key(key) => Some(key),
            Term::Call(Function::If, all) => {
                self.unset_key(&all[if self.holds(&all[0]) { 1 } else { 2 }])
            }
            Term::Call(Function::Filter | Function::Rank, all) => self.unset_key(&all[0]),
            term => {
                let mut found = None;
                term.each_operand(|operand| found = found.or_else(|| self.unset_key(operand)));
                found
            }
        }
    }

    fn term(&self, term: &Term) -> Value {
        self.defined(term).unwrap_or_default()
    }

    fn operand(&self, expr: &Expr) -> Option<Value> {
        Some(self.eval(expr)).filter(Value::is_set)
    }

    fn defined(&self, term: &Term) -> Option<Value> {
        match term {
            Term::Const(value) => Some(value.clone()),
            &Term::Key(key) => Some(self.key(key)),
            Term::Own => Some(Value::Entity(self.entity())),
            Term::Not(only) => Some(Value::Bool(self.operand(only)? == Value::Bool(false))),
            Term::Negate(only) => {
                arithmetic(Arithmetic::Multiply, &self.eval(only), &Value::Int(-1))
            }
            Term::ToFloat(only) => self.eval(only).number().map(Value::Float),
            Term::Axis(only, axis) => Some(Value::Float(vector(&self.eval(only))?[*axis])),
            Term::Arithmetic(first, rest) => {
                rest.iter().try_fold(self.eval(first), |left, (op, right)| {
                    arithmetic(*op, &left, &self.eval(right))
                })
            }
            Term::Compare(op, left, right) => {
                Some(Value::Bool(compare(*op, &self.operand(left)?, &self.operand(right)?)))
            }
            Term::All(all) => Some(Value::Bool(all.iter().all(|each| self.holds(each)))),
            Term::Any(all) => Some(Value::Bool(all.iter().any(|each| self.holds(each)))),
            Term::Call(function, arguments) => self.call(*function, arguments),
            Term::List(items) => items
                .iter()
                .map(|item| self.operand(item))
                .collect::<Option<List>>()
                .map(Value::List),
            Term::Element(_) => Some(self.element()),
        }
    }

    fn call(&self, function: Function, arguments: &[Expr]) -> Option<Value> {
        match (function, arguments) {
            (Function::Has, [only]) => Some(Value::Bool(self.eval(only).is_set())),
            (Function::If, [cond, then, other]) => {
                self.operand(if self.holds(cond) { then } else { other })
            }
            (Function::Filter | Function::Rank, [list, _, last]) => {
                over_list(function, &|key| self.key(key), self.entity(), list, last)
            }
            (_, [a]) => apply(function, &[self.operand(a)?]),
            (_, [a, b]) => apply(function, &[self.operand(a)?, self.operand(b)?]),
            (_, [a, b, c]) => {
                apply(function, &[self.operand(a)?, self.operand(b)?, self.operand(c)?])
            }
            _ => None,
        }
    }
}

/// One scope for every use that need not be fast, since each scope is a copy of the evaluator.
struct DynScope<'a> {
    keys: &'a dyn Fn(KeyId) -> Value,
    entity: Entity,
    element: Value,
}

impl Scope for DynScope<'_> {
    fn key(&self, key: KeyId) -> Value {
        (self.keys)(key)
    }

    fn entity(&self) -> Entity {
        self.entity
    }

    fn element(&self) -> Value {
        self.element.clone()
    }
}

/// A `filter` or a `rank`. It takes the keys as a function, so that it is compiled only once.
#[inline(never)]
fn over_list(
    function: Function,
    keys: &dyn Fn(KeyId) -> Value,
    entity: Entity,
    list: &Expr,
    last: &Expr,
) -> Option<Value> {
    let with = |element: &Value| DynScope { keys, entity, element: element.clone() };
    let Value::List(list) = with(&Value::Unset).eval(list) else { return None };
    if function == Function::Filter {
        return Some(Value::List(list.iter().filter(|it| with(it).holds(last)).cloned().collect()));
    }
    let mut scored: Vec<_> =
        list.iter().filter_map(|it| Some((with(it).operand(last)?, it))).collect();
    // Scores are finite, so any two are ordered. The sort is stable.
    scored.sort_by(|(a, _), (b, _)| order(b, a).unwrap_or(Ordering::Equal));
    Some(Value::List(scored.into_iter().map(|(_, element)| element.clone()).collect()))
}

fn apply(function: Function, arguments: &[Value]) -> Option<Value> {
    let least = |a, b| if order(b, a) == Some(Ordering::Less) { b } else { a };
    let most = |a, b| if order(b, a) == Some(Ordering::Greater) { b } else { a };
    match (function, arguments) {
        (Function::Len, [Value::List(list)]) => Some(Value::Int(list.len() as i64)),
        (Function::Len, [Value::Text(text)]) => Some(Value::Int(text.chars().count() as i64)),
        (Function::First, [Value::List(list)]) => list.first().cloned(),
        (Function::Contains, [Value::List(list), item]) => Some(Value::Bool(list.contains(item))),
        (Function::Contains, [Value::Text(text), Value::Text(part)]) => {
            Some(Value::Bool(text.contains(part.as_str())))
        }
        (Function::Vec3, [x, y, z]) => Some(Value::Vec3([x.number()?, y.number()?, z.number()?])),
        (Function::Distance, [a, b]) => float(vector(a)?.distance(vector(b)?)),
        (Function::Length, [only]) => float(vector(only)?.length()),
        (Function::Normalize, [only]) => point(vector(only)?.try_normalize()?),
        (Function::Dot, [a, b]) => float(vector(a)?.dot(vector(b)?)),
        (Function::Min, [a, b]) => Some(least(a, b).clone()),
        (Function::Max, [a, b]) => Some(most(a, b).clone()),
        (Function::Clamp, [value, low, high]) => Some(least(most(value, low), high).clone()),
        (Function::Abs, [Value::Int(number)]) => number.checked_abs().map(Value::Int),
        (Function::Abs, [Value::Float(number)]) => Some(Value::Float(number.abs())),
        (Function::Floor, &[Value::Int(number)]) => Some(Value::Int(number)),
        (Function::Floor, [Value::Float(number)]) => {
            i64::try_from(number.floor() as i128).ok().map(Value::Int)
        }
        (Function::Index, [Value::List(list), Value::Int(index)]) => {
            list.get(usize::try_from(*index).ok()?).cloned()
        }
        _ => math::apply(function, arguments),
    }
}

fn arithmetic(op: Arithmetic, left: &Value, right: &Value) -> Option<Value> {
    use Arithmetic::{Add, Divide, Multiply, Remainder, Subtract};

    match (op, left, right) {
        (_, &Value::Int(a), &Value::Int(b)) => match op {
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            Divide => a.checked_div(b),
            Remainder => a.checked_rem(b),
        }
        .map(Value::Int),
        (Add, Value::Vec3(_), _) => point(vector(left)? + vector(right)?),
        (Subtract, Value::Vec3(_), _) => point(vector(left)? - vector(right)?),
        (Multiply, &Value::Vec3(v), scale) | (Multiply, scale, &Value::Vec3(v)) => {
            point(Vec3::from(v) * scale.number()?)
        }
        (Divide, &Value::Vec3(v), scale) => point(Vec3::from(v) / scale.number()?),
        _ => {
            let (a, b) = (left.number()?, right.number()?);
            float(match op {
                Add => a + b,
                Subtract => a - b,
                Multiply => a * b,
                Divide => a / b,
                Remainder => a % b,
            })
        }
    }
}

impl Comparison {
    #[inline]
    pub(crate) fn test<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
            Self::Equal => left == right,
            Self::NotEqual => left != right,
        }
    }
}

fn compare(op: Comparison, left: &Value, right: &Value) -> bool {
    match order(left, right) {
        Some(order) => op.test(order, Ordering::Equal),
        None => (left == right) == (op == Comparison::Equal),
    }
}

fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        _ => left.number()?.partial_cmp(&right.number()?),
    }
}

fn vector(value: &Value) -> Option<Vec3> {
    match *value {
        Value::Vec3(v) => Some(v.into()),
        _ => None,
    }
}

fn float(number: f32) -> Option<Value> {
    number.is_finite().then_some(Value::Float(number))
}

fn point(v: Vec3) -> Option<Value> {
    v.is_finite().then_some(Value::Vec3(v.into()))
}
