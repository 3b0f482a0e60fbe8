//! Times, values and expressions as a sentence shows them.

use std::fmt::{self, Write};

use super::ChartKey;
use crate::engine::Nanos;
use crate::expr::{Arithmetic, Comparison, Expr, Term};
use crate::value::Value;

/// A list may have 65,535 elements, and an expression a million terms.
const LONGEST: usize = 160;

/// `12.4 s`, to a hundredth.
pub(super) fn seconds(time: Nanos) -> String {
    let hundredths = (u128::from(time) + 5_000_000) / 10_000_000;
    match (hundredths / 100, hundredths % 100) {
        (whole, part) if part % 10 == 0 => format!("{whole}.{} s", part / 10),
        (whole, part) => format!("{whole}.{part:02} s"),
    }
}

/// Text that refuses to grow past [`LONGEST`], which stops whatever is writing it.
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let fits = text.floor_char_boundary(LONGEST - self.0.len());
        self.0.push_str(&text[..fits]);
        if fits == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

pub(super) const CUT: char = '…';

pub(super) fn bounded(write: impl FnOnce(&mut dyn Write) -> fmt::Result) -> String {
    let mut out = Bounded(String::new());
    if write(&mut out).is_err() {
        out.0.push(CUT);
    }
    out.0
}

/// Points are rounded to a hundredth. Plain numbers are exact, since conditions compare them.
pub(super) fn value(value: &Value) -> String {
    match *value {
        Value::Vec3(point) => {
            // Adding zero turns -0 into 0.
            let [x, y, z] = point.map(|c| ((f64::from(c) * 100.0).round() / 100.0) as f32 + 0.0);
            format!("({x}, {y}, {z})")
        }
        _ => bounded(|out| write!(out, "{}", shortened(value))),
    }
}

/// A little more of a value than can be shown. Quoting a text reads all of it before it writes any.
fn shortened(value: &Value) -> Value {
    match value {
        Value::Text(text) => Value::Text(text[..text.ceil_char_boundary(LONGEST)].into()),
        Value::List(items) => Value::List(items.iter().take(LONGEST).map(shortened).collect()),
        _ => value.clone(),
    }
}

/// The value of an expression.
pub(super) fn result(result: &Value) -> String {
    if result.is_set() { value(result) } else { "undefined".into() }
}

/// To three decimals.
pub(super) fn score(score: f32) -> String {
    rounded(score, 3)
}

/// With as many more decimals as it takes to tell the two apart.
pub(super) fn scores(pair: [f32; 2]) -> [String; 2] {
    let mut shown = (3..9).map(|decimals| pair.map(|score| rounded(score, decimals)));
    shown.find(|[a, b]| a != b || pair[0] == pair[1]).unwrap_or(pair.map(|score| score.to_string()))
}

fn rounded(score: f32, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    ((f64::from(score) * scale).round() / scale + 0.0).to_string()
}

/// An expression with a subtree's parameters replaced by what they stand for.
pub(super) fn expression(keys: &[ChartKey], expr: &Expr) -> String {
    match expr.as_constant() {
        Some(point @ Value::Vec3(_)) => point.to_string(),
        _ => bounded(|out| Printer { keys, out, in_division: false }.operand(expr, 0)),
    }
}

struct Printer<'a> {
    keys: &'a [ChartKey],
    out: &'a mut dyn Write,
    /// There `2` and `2.0` give different results.
    in_division: bool,
}

const PRODUCT: u8 = 5;
const TIGHTEST: u8 = 7;

fn symbol(op: Arithmetic) -> (&'static str, u8) {
    match op {
        Arithmetic::Add => ("+", PRODUCT - 1),
        Arithmetic::Subtract => ("-", PRODUCT - 1),
        Arithmetic::Multiply => ("*", PRODUCT),
        Arithmetic::Divide => ("/", PRODUCT),
        Arithmetic::Remainder => ("%", PRODUCT),
    }
}

fn binding(expr: &Expr) -> u8 {
    match expr.term() {
        Term::Any(_) => 1,
        Term::All(_) => 2,
        Term::Compare(..) => 3,
        Term::Arithmetic(_, rest) => rest.last().map_or(PRODUCT, |&(op, _)| symbol(op).1),
        Term::Not(_) | Term::Negate(_) => TIGHTEST - 1,
        Term::ToFloat(only) => binding(only),
        _ => TIGHTEST,
    }
}

impl Printer<'_> {
    /// In parentheses unless it binds at least as tightly as `least`.
    fn operand(&mut self, expr: &Expr, least: u8) -> fmt::Result {
        if binding(expr) < least {
            self.out.write_char('(')?;
            self.term(expr)?;
            self.out.write_char(')')
        } else {
            self.term(expr)
        }
    }

    fn several(&mut self, all: &[Expr], between: &str, least: u8) -> fmt::Result {
        all.iter().enumerate().try_for_each(|(index, each)| {
            self.out.write_str(if index == 0 { "" } else { between })?;
            self.operand(each, least)
        })
    }

    fn term(&mut self, expr: &Expr) -> fmt::Result {
        let own = binding(expr);
        match expr.term() {
            Term::Const(Value::Text(text)) => write!(self.out, "'{}'", text.escape_debug()),
            Term::Const(Value::Unset) => self.out.write_str("undefined"),
            Term::Const(value @ Value::Vec3(_)) => write!(self.out, "vec3{value}"),
            Term::Const(Value::Float(number)) if !self.in_division => write!(self.out, "{number}"),
            Term::Const(value) => write!(self.out, "{}", shortened(value)),
            &Term::Key(id) => self.out.write_str(&self.keys[id as usize].name),
            Term::Own => self.out.write_str("self"),
            Term::Not(only) => self.out.write_char('!').and_then(|()| self.operand(only, own)),
            Term::Negate(only) => self.out.write_char('-').and_then(|()| self.operand(only, own)),
            Term::ToFloat(only) => self.term(only),
            Term::Axis(only, axis) => {
                self.operand(only, own)?;
                self.out.write_str([".x", ".y", ".z"][*axis])
            }
            Term::Arithmetic(first, rest) => {
                let outer = self.in_division;
                self.in_division |= rest.iter().any(|(op, _)| *op == Arithmetic::Divide);
                self.operand(first, own)?;
                rest.iter().try_for_each(|(op, operand)| {
                    write!(self.out, " {} ", symbol(*op).0)?;
                    self.operand(operand, own + 1)
                })?;
                self.in_division = outer;
                Ok(())
            }
            Term::Compare(op, left, right) => {
                self.operand(left, own + 1)?;
                self.out.write_str(match op {
                    Comparison::Less => " < ",
                    Comparison::LessOrEqual => " <= ",
                    Comparison::Greater => " > ",
                    Comparison::GreaterOrEqual => " >= ",
                    Comparison::Equal => " == ",
                    Comparison::NotEqual => " != ",
                })?;
                self.operand(right, own + 1)
            }
            Term::All(all) => self.several(all, " && ", own),
            Term::Any(all) => self.several(all, " || ", own),
            Term::Call(function, arguments) => {
                write!(self.out, "{}(", format!("{function:?}").to_lowercase())?;
                self.several(arguments, ", ", 0)?;
                self.out.write_char(')')
            }
            Term::List(items) => {
                self.out.write_char('[')?;
                self.several(items, ", ", 0)?;
                self.out.write_char(']')
            }
        }
    }
}

/// `a, b and c`, of the first few.
pub(super) fn all_of(parts: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 3;
    let mut parts: Vec<_> = parts.take(SHOWN + 1).collect();
    if parts.len() > SHOWN {
        parts[SHOWN] = "so on".into();
    }
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}
