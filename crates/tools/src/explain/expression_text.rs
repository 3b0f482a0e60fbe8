//! Printing a checked expression.

use std::fmt::{self, Write};

use ronwood::Value;
use ronwood::tools::{Arithmetic, Comparison, Expr, Function, Term};

use super::key_info::KeyInfo;
use super::wording::{bounded, shortened};

/// An expression with a subtree's parameters replaced by what they stand for.
pub(super) fn expression_text(keys: &[KeyInfo], expr: &Expr) -> String {
    match expr.as_constant() {
        Some(point @ Value::Vec3(_)) => point.to_string(),
        _ => bounded(|out| ExprPrinter { keys, out, in_division: false }.operand(expr, 0)),
    }
}

struct ExprPrinter<'a> {
    keys: &'a [KeyInfo],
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

impl ExprPrinter<'_> {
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
            Term::Element(name) => self.out.write_str(name),
            Term::Call(Function::Index, parts) => {
                self.operand(&parts[0], own)?;
                self.out.write_char('[')?;
                self.operand(&parts[1], 0)?;
                self.out.write_char(']')
            }
            Term::Call(function, arguments) => {
                match function {
                    Function::RotateY => self.out.write_str("rotate_y(")?,
                    _ => write!(self.out, "{}(", format!("{function:?}").to_lowercase())?,
                }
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
