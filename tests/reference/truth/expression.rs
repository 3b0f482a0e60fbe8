//! Reads and evaluates the expressions and values that sentences quote, by the manual's rules.

use glam::Vec3;
use ronwood::{Entity, Value};

use crate::walk::math;

pub struct Evaluator<'a> {
    pub text: &'a str,
    pub own: Entity,
    pub key: &'a dyn Fn(&str) -> Option<Value>,
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 5] =
    [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

impl<'a> Evaluator<'a> {
    /// `None` if the text is not an expression. `Value::Unset` is undefined.
    pub fn run(mut self) -> Option<Value> {
        self.binary(0).filter(|_| self.text.is_empty())
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.text.trim_start().strip_prefix(token);
        self.text = rest.unwrap_or(self.text);
        rest.is_some()
    }

    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.text.split_at(self.text.find(|c| !belongs(c)).unwrap_or(self.text.len()));
        self.text = rest;
        taken
    }

    fn binary(&mut self, level: usize) -> Option<Value> {
        let Some(operators) = OPERATORS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = operate(operator, &left, &self.binary(level + 1)?).unwrap_or_default();
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<Value> {
        self.text = self.text.trim_start();
        if self.eat("!") {
            return Some(operate("==", &self.unary()?, &false.into()).unwrap_or_default());
        }
        let is_number = self.text.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        if !is_number && self.eat("-") {
            return Some(operate("*", &self.unary()?, &Value::Int(-1)).unwrap_or_default());
        }
        let mut value = if is_number { self.number()? } else { self.atom()? };
        while self.eat("[") {
            value = match (value, &self.list("]")?[..]) {
                (Value::List(list), &[Value::Int(at @ 0..)]) => {
                    list.get(at as usize).cloned().unwrap_or_default()
                }
                _ => Value::Unset,
            };
        }
        Some(match [".x", ".y", ".z"].iter().position(|axis| self.eat(axis)) {
            Some(axis) => vector(&value).map(|point| point[axis].into()).unwrap_or_default(),
            None => value,
        })
    }

    fn number(&mut self) -> Option<Value> {
        let digits = self.take(|c| c.is_ascii_digit() || "-.e".contains(c));
        digits.parse().map(Value::Int).or_else(|_| digits.parse().map(Value::Float)).ok()
    }

    fn list(&mut self, close: &str) -> Option<Vec<Value>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            items.push(self.binary(0)?);
            self.eat(",");
        }
        Some(items)
    }

    /// The arguments of `filter` or `rank`, with the closing bracket.
    fn each(&mut self, ranks: bool) -> Option<Value> {
        let list = self.binary(0)?;
        let (name, body) = self.text.strip_prefix(", ")?.split_once(", ")?;
        let (own, outer) = (self.own, self.key);
        let of = |element: &Value| {
            let key = |it: &str| if it == name { Some(element.clone()) } else { outer(it) };
            let mut inner = Evaluator { text: body, own, key: &key };
            Some((inner.binary(0)?, body.len() - inner.text.len()))
        };
        self.text = body[of(&Value::Unset)?.1..].strip_prefix(')')?;
        let Value::List(list) = list else { return Some(Value::Unset) };
        let mut kept = Vec::new();
        for element in list.iter() {
            let (result, _) = of(element)?;
            let is_lower =
                |(other, _): &(Value, _)| operate("<", other, &result) == Some(true.into());
            if result == true.into() || ranks && result.is_set() {
                let at = kept.iter().position(is_lower).unwrap_or(kept.len());
                kept.insert(at, (result, element.clone()));
            }
        }
        Some(Value::List(kept.into_iter().map(|(_, element)| element).collect()))
    }

    fn atom(&mut self) -> Option<Value> {
        if self.eat("(") {
            let items = self.list(")")?;
            return if let [only] = &items[..] { Some(only.clone()) } else { call("vec3", &items) };
        }
        if self.eat("[") {
            let items = self.list("]")?;
            let is_defined = items.iter().all(Value::is_set);
            return Some(if is_defined {
                Value::List(items.into_iter().collect())
            } else {
                Value::Unset
            });
        }
        if let Some(quote) = ["'", "\""].into_iter().find(|quote| self.eat(quote)) {
            let (text, rest) = self.text.split_once(quote)?;
            self.text = rest;
            return Some(Value::Text(text.into()));
        }
        let start = self.text;
        let is_word = |c: char| c.is_alphanumeric() || "_#".contains(c);
        let word = self.take(is_word);
        if word == "Entity" && self.eat("(") {
            let id = self.take(|c| c.is_ascii_digit()).parse().ok()?;
            return self.eat(")").then_some(Value::Entity(Entity(id)));
        }
        if ["filter", "rank"].contains(&word) && self.eat("(") {
            return self.each(word == "rank");
        }
        if self.eat("(") {
            let arguments = self.list(")")?;
            let whole = &start[..start.len() - self.text.len()];
            return if word == "count" { (self.key)(whole) } else { call(word, &arguments) };
        }
        // A subtree's key is `file.key`.
        if let Some(name) = self.text.strip_prefix('.') {
            let end = word.len() + 1 + name.find(|c| !is_word(c)).unwrap_or(name.len());
            if let Some(value) = (self.key)(&start[..end]) {
                self.text = &start[end..];
                return Some(value);
            }
        }
        Some(match word {
            "true" | "false" => (word == "true").into(),
            "self" => Value::Entity(self.own),
            "unset" | "undefined" => Value::Unset,
            _ => (self.key)(word).or_else(|| {
                word.starts_with(char::is_uppercase).then(|| Value::Enum(word.into()))
            })?,
        })
    }
}

pub fn number(value: &Value) -> Option<f32> {
    match *value {
        Value::Int(number) => Some(number as f32),
        Value::Float(number) => Some(number),
        _ => None,
    }
}

fn vector(value: &Value) -> Option<Vec3> {
    if let &Value::Vec3(point) = value { Some(point.into()) } else { None }
}

fn finite(number: f32) -> Option<Value> {
    number.is_finite().then_some(Value::Float(number))
}

fn point(point: Vec3) -> Option<Value> {
    point.is_finite().then(|| Value::Vec3(point.into()))
}

pub fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| equal(a, b))
        }
        (Value::Int(_), Value::Float(_)) | (Value::Float(_), Value::Int(_)) => {
            number(a) == number(b)
        }
        _ => a == b,
    }
}

fn operate(operator: &str, a: &Value, b: &Value) -> Option<Value> {
    let holds = |value: &Value| *value == Value::Bool(true);
    let order = || match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        _ => number(a)?.partial_cmp(&number(b)?),
    };
    match (operator, a, b) {
        ("||", ..) => Some((holds(a) || holds(b)).into()),
        ("&&", ..) => Some((holds(a) && holds(b)).into()),
        (_, Value::Unset, _) | (_, _, Value::Unset) => None,
        ("==" | "!=", ..) => Some((equal(a, b) == (operator == "==")).into()),
        ("<", ..) => Some(order()?.is_lt().into()),
        ("<=", ..) => Some(order()?.is_le().into()),
        (">", ..) => Some(order()?.is_gt().into()),
        (">=", ..) => Some(order()?.is_ge().into()),
        ("+", &Value::Int(a), &Value::Int(b)) => a.checked_add(b).map(Value::Int),
        ("-", &Value::Int(a), &Value::Int(b)) => a.checked_sub(b).map(Value::Int),
        ("*", &Value::Int(a), &Value::Int(b)) => a.checked_mul(b).map(Value::Int),
        ("/", &Value::Int(a), &Value::Int(b)) => a.checked_div(b).map(Value::Int),
        ("%", &Value::Int(a), &Value::Int(b)) => a.checked_rem(b).map(Value::Int),
        ("+", Value::Vec3(_), _) => point(vector(a)? + vector(b)?),
        ("-", Value::Vec3(_), _) => point(vector(a)? - vector(b)?),
        ("*", Value::Vec3(_), _) => point(vector(a)? * number(b)?),
        ("*", _, Value::Vec3(_)) => point(vector(b)? * number(a)?),
        ("/", Value::Vec3(_), _) => point(vector(a)? / number(b)?),
        ("+", ..) => finite(number(a)? + number(b)?),
        ("-", ..) => finite(number(a)? - number(b)?),
        ("*", ..) => finite(number(a)? * number(b)?),
        ("/", ..) => finite(number(a)? / number(b)?),
        _ => finite(number(a)? % number(b)?),
    }
}

/// `None` for an unknown function.
fn call(function: &str, arguments: &[Value]) -> Option<Value> {
    // An `Int` that meets a `Float` becomes one.
    let is_float = arguments.iter().any(|value| matches!(value, Value::Float(_)));
    let result =
        |value: &Value| number(value).filter(|_| is_float).map_or(value.clone(), Value::Float);
    let pick = |operator, a: &Value, b: &Value| {
        Some(result(if operate(operator, b, a)? == true.into() { b } else { a }))
    };
    let value = match (function, arguments) {
        ("has", [only]) => Some(only.is_set().into()),
        ("if", [cond, a, b]) => Some(result(if *cond == true.into() { a } else { b })),
        _ if !arguments.iter().all(Value::is_set) => None,
        ("len", [Value::List(list)]) => Some(Value::Int(list.len() as i64)),
        ("len", [Value::Text(text)]) => Some(Value::Int(text.chars().count() as i64)),
        ("first", [Value::List(list)]) => list.first().cloned(),
        ("contains", [Value::List(list), item]) => {
            Some(list.iter().any(|it| equal(it, item)).into())
        }
        ("contains", [Value::Text(text), Value::Text(part)]) => Some(text.contains(&**part).into()),
        ("vec3", [x, y, z]) => Some(Value::Vec3([number(x)?, number(y)?, number(z)?])),
        ("length", [only]) => finite(vector(only)?.length()),
        ("distance", [a, b]) => finite(vector(a)?.distance(vector(b)?)),
        ("dot", [a, b]) => finite(vector(a)?.dot(vector(b)?)),
        ("normalize", [only]) => vector(only)?.try_normalize().and_then(point),
        ("min", [a, b]) => pick("<", a, b),
        ("max", [a, b]) => pick(">", a, b),
        ("clamp", [value, low, high]) => pick("<", &pick(">", value, low)?, high),
        ("abs", [Value::Int(whole)]) => whole.checked_abs().map(Value::Int),
        ("abs", [only]) => finite(number(only)?.abs()),
        ("floor", [whole @ Value::Int(_)]) => Some(whole.clone()),
        ("floor", [only]) => i64::try_from(number(only)?.floor() as i128).ok().map(Value::Int),
        _ if math::FUNCTIONS.contains(&function) => {
            let floats: Vec<_> =
                arguments.iter().map(|it| number(it).map_or(it.clone(), Value::Float)).collect();
            math::apply(function, &floats)
                .and_then(|it| vector(&it).map_or_else(|| finite(number(&it)?), point))
        }
        _ => return None,
    };
    Some(value.unwrap_or_default())
}
