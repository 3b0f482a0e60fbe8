//! Expressions. `None` is undefined.

use ronwood::{Entity, Value};

use super::agent::Agent;
use super::expand::Meaning;
use super::math;
use crate::ast::{ELEMENT, Expr};

impl Agent<'_> {
    pub fn eval(&self, scope: usize, expr: &Expr) -> Option<Value> {
        self.eval_for(None, scope, expr)
    }

    /// `element` is that of the `filter` or `rank` in whose last argument `expr` stands.
    fn eval_for(&self, element: Option<&Value>, scope: usize, expr: &Expr) -> Option<Value> {
        let eval = |expr| self.eval_for(element, scope, expr);
        let holds = |expr| eval(expr) == Some(Value::Bool(true));
        let value = match expr {
            Expr::Literal(value) => value.clone(),
            Expr::Name(name) if name == ELEMENT => element.unwrap().clone(),
            Expr::Name(name) => self.read(scope, name)?,
            Expr::Count(event) => Value::Int(self.counts.get(event).copied().unwrap_or(0)),
            Expr::Widen(int) => Value::Float(number(&eval(int)?)),
            Expr::Unary(op, operand) => apply(op, &[eval(operand)?])?,
            Expr::Binary("&&", left, right) => (holds(left) && holds(right)).into(),
            Expr::Binary("||", left, right) => (holds(left) || holds(right)).into(),
            Expr::Binary(op, left, right) => apply(op, &[eval(left)?, eval(right)?])?,
            Expr::Axis(vector, axis) => match eval(vector)? {
                Value::Vec3(vector) => vector[*axis].into(),
                other => panic!("{other:?} has no axes"),
            },
            Expr::Call("has", operands) => eval(&operands[0]).is_some().into(),
            Expr::Call("if", operands) => eval(&operands[if holds(&operands[0]) { 1 } else { 2 }])?,
            Expr::List(elements) => elements.iter().map(eval).collect::<Option<Vec<_>>>()?.into(),
            Expr::Index(list, index) => apply("[]", &[eval(list)?, eval(index)?])?,
            Expr::Call(name @ ("filter" | "rank"), operands) => {
                let judge = |it| Some((self.eval_for(Some(&it), scope, &operands[2])?, it));
                let mut judged: Vec<_> =
                    elements(eval(&operands[0])?).into_iter().filter_map(judge).collect();
                if *name == "filter" {
                    judged.retain(|(verdict, _)| *verdict == Value::Bool(true));
                } else {
                    judged.sort_by(|a, b| match (&a.0, &b.0) {
                        (Value::Int(a), Value::Int(b)) => b.cmp(a),
                        (a, b) => number(b).partial_cmp(&number(a)).unwrap(),
                    });
                }
                Value::List(judged.into_iter().map(|(_, it)| it).collect())
            }
            Expr::Call(name, operands) if math::FUNCTIONS.contains(name) => {
                math::apply(name, &operands.iter().map(eval).collect::<Option<Vec<_>>>()?)?
            }
            Expr::Call(name, operands) => {
                apply(name, &operands.iter().map(eval).collect::<Option<Vec<_>>>()?)?
            }
        };
        let finite = match value {
            Value::Float(number) => number.is_finite(),
            Value::Vec3(vector) => vector.iter().all(|axis| axis.is_finite()),
            _ => true,
        };
        finite.then_some(value)
    }

    pub fn read(&self, scope: usize, name: &str) -> Option<Value> {
        match name {
            "self" => Some(Entity(self.number as u64).into()),
            "event" => self.payload.clone(),
            _ => match self.tree.scopes[scope][name] {
                Meaning::Slot(slot) => Some(self.keys[slot].clone()).filter(Value::is_set),
                Meaning::Live(expr, caller) => self.eval(caller, expr),
            },
        }
    }
}

pub fn number(value: &Value) -> f32 {
    match *value {
        Value::Int(number) => number as f32,
        Value::Float(number) => number,
        _ => panic!("{value:?} is not a number"),
    }
}

pub fn elements(list: Value) -> Vec<Value> {
    let Value::List(items) = list else { panic!("{list:?} is not a list") };
    items.to_vec()
}

fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn apply(op: &str, operands: &[Value]) -> Option<Value> {
    use Value::{Bool, Float, Int, List, Text, Vec3};
    Some(match (op, operands) {
        ("==", [a, b]) => Bool(a == b),
        ("!=", [a, b]) => Bool(a != b),
        ("!", [Bool(a)]) => Bool(!a),
        ("clamp", [x, low, high]) => {
            apply("min", &[apply("max", &[x.clone(), low.clone()])?, high.clone()])?
        }
        ("-", [Int(a)]) => Int(a.checked_neg()?),
        ("abs", [Int(a)]) => Int(a.checked_abs()?),
        ("-", [Float(a)]) => Float(-a),
        ("abs", [Float(a)]) => Float(a.abs()),
        ("floor", [Float(a)]) => Int(i64::try_from(a.floor() as i128).ok()?),
        ("+", [Int(a), Int(b)]) => Int(a.checked_add(*b)?),
        ("-", [Int(a), Int(b)]) => Int(a.checked_sub(*b)?),
        ("*", [Int(a), Int(b)]) => Int(a.checked_mul(*b)?),
        ("/", [Int(a), Int(b)]) => Int(a.checked_div(*b)?),
        ("%", [Int(a), Int(b)]) => Int(a.checked_rem(*b)?),
        ("+", [Float(a), Float(b)]) => Float(a + b),
        ("-", [Float(a), Float(b)]) => Float(a - b),
        ("*", [Float(a), Float(b)]) => Float(a * b),
        ("/", [Float(a), Float(b)]) => Float(a / b),
        ("%", [Float(a), Float(b)]) => Float(a % b),
        (_, [Int(a), Int(b)]) => order(op, *a, *b),
        (_, [Float(a), Float(b)]) => order(op, *a, *b),
        ("vec3", [Float(x), Float(y), Float(z)]) => Vec3([*x, *y, *z]),
        ("-", [Vec3(a)]) => Vec3(a.map(|axis| -axis)),
        ("+", [Vec3(a), Vec3(b)]) => Vec3([a[0] + b[0], a[1] + b[1], a[2] + b[2]]),
        ("-", [Vec3(a), Vec3(b)]) => Vec3([a[0] - b[0], a[1] - b[1], a[2] - b[2]]),
        ("*", [Vec3(a), Float(k)] | [Float(k), Vec3(a)]) => Vec3(a.map(|axis| axis * k)),
        ("/", [Vec3(a), Float(k)]) => Vec3(a.map(|axis| axis / k)),
        ("dot", [Vec3(a), Vec3(b)]) => Float(dot(*a, *b)),
        ("length", [Vec3(a)]) => Float(dot(*a, *a).sqrt()),
        ("distance", _) => apply("length", &[apply("-", operands)?])?,
        ("normalize", [Vec3(a)]) => {
            let length = Some(dot(*a, *a).sqrt()).filter(|length| length.is_finite())?;
            Vec3(a.map(|axis| axis * length.recip()))
        }
        ("len", [List(items)]) => Int(items.len() as i64),
        ("len", [Text(text)]) => Int(text.chars().count() as i64),
        ("[]", [List(items), Int(index)]) => items.get(usize::try_from(*index).ok()?)?.clone(),
        ("first", [List(items)]) => items.first()?.clone(),
        ("contains", [List(items), item]) => Bool(items.contains(item)),
        ("contains", [Text(text), Text(part)]) => Bool(text.contains(part.as_str())),
        _ => panic!("`{op}` does not take {operands:?}"),
    })
}

fn order<T: PartialOrd + Into<Value>>(op: &str, a: T, b: T) -> Value {
    match op {
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "min" => if b < a { b } else { a }.into(),
        "max" => if b > a { b } else { a }.into(),
        _ => panic!("`{op}` does not take two numbers"),
    }
}
