//! Typed expressions over an agent's keys. The loader checks them; this module runs them.
//!
//! Snapshots hash operators and functions by their position: add new ones at the end.

mod eval;
mod math;

use std::sync::Arc;

use crate::value::{Text, Type, Value};

pub use eval::Scope;

/// An index into a tree's keys.
pub type KeyId = u32;

/// A checked expression. Clones share their terms, so a subtree's `In` parameter costs the same
/// however large the caller's expression is.
#[derive(Clone, Debug)]
pub struct Expr(Arc<ExprData>);

#[derive(Debug)]
struct ExprData {
    term: Term,
    ty: Type,
    /// The size and the depth as written, with shared parts counted each time.
    terms: u64,
    levels: u32,
    /// How many of `filter` and `rank` are nested, each in the last argument of the one before.
    loops: u8,
}

#[derive(Debug)]
pub enum Term {
    /// `Value::Unset` here is an expression that is always undefined.
    Const(Value),
    Key(KeyId),
    /// `self`.
    Own,
    Not(Expr),
    Negate(Expr),
    /// An `Int` where a `Float` is wanted.
    ToFloat(Expr),
    /// `.x`, `.y` or `.z`, as 0, 1 or 2.
    Axis(Expr, usize),
    /// `a + b - c`, from the left. Each step mixes `Int`, `Float` and `Vec3` on its own.
    Arithmetic(Expr, Vec<(Arithmetic, Expr)>),
    /// Both sides have one type.
    Compare(Comparison, Expr, Expr),
    /// `a && b && c`.
    All(Vec<Expr>),
    /// `a || b || c`.
    Any(Vec<Expr>),
    /// Numeric arguments that must agree (`min`, `if`, `contains`, ...) have been converted.
    Call(Function, Vec<Expr>),
    List(Vec<Expr>),
    /// The element of the innermost `filter` or `rank`. Its name is only for showing it, so one
    /// expression can be put inside another whatever names they use.
    Element(#[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))] Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
}

/// `count(Event)` is not here: it reads a hidden key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Has,
    Len,
    First,
    Contains,
    Vec3,
    Distance,
    Length,
    Normalize,
    Dot,
    Min,
    Max,
    Abs,
    Clamp,
    /// Gives an `Int`.
    Floor,
    If,
    /// `list[i]`.
    Index,
    /// Its second argument is a [`Term::Element`]. So it is never constant, and loading never goes
    /// through its list.
    Filter,
    /// With arguments as for `Filter`.
    Rank,
    Sqrt,
    Pow,
    Lerp,
    Cross,
    Sin,
    Cos,
    Angle,
    RotateY,
}

impl Expr {
    /// A term whose operands are all constant becomes a constant.
    pub(crate) fn new(term: Term, ty: Type) -> Self {
        // A conversion is not something that the author wrote.
        let own = u32::from(!matches!(term, Term::ToFloat(_)));
        let (mut terms, mut levels) = (u64::from(own), own);
        let mut constant = !matches!(term, Term::Key(_) | Term::Own | Term::Element(_));
        let mut loops = match &term {
            Term::Call(Function::Filter | Function::Rank, all) => all[2].0.loops.saturating_add(1),
            _ => 0,
        };
        term.each_operand(|operand| {
            terms = terms.saturating_add(operand.terms());
            levels = levels.max(operand.levels() + own);
            loops = loops.max(operand.0.loops);
            constant &= operand.as_constant().is_some();
        });
        let term = if constant { Term::Const(eval::fold(&term)) } else { term };
        Self(Arc::new(ExprData { term, ty, terms, levels, loops }))
    }

    pub(crate) fn constant(value: Value, ty: Type) -> Self {
        Self::new(Term::Const(value), ty)
    }

    pub fn term(&self) -> &Term {
        &self.0.term
    }

    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    pub(crate) fn terms(&self) -> u64 {
        self.0.terms
    }

    pub(crate) fn levels(&self) -> u32 {
        self.0.levels
    }

    /// Whether a `filter` or a `rank` stands in the last argument of another.
    pub(crate) fn has_nested_loops(&self) -> bool {
        self.0.loops > 1
    }

    pub fn as_constant(&self) -> Option<&Value> {
        match self.term() {
            Term::Const(value) => Some(value),
            _ => None,
        }
    }

    /// Visits every key that the expression reads, from the left, with repeats.
    pub fn each_key(&self, visit: &mut impl FnMut(KeyId)) {
        match self.term() {
            &Term::Key(key) => visit(key),
            term => term.each_operand(|operand| operand.each_key(visit)),
        }
    }
}

impl Term {
    pub(crate) fn each_operand<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match self {
            Self::Const(_) | Self::Key(_) | Self::Own | Self::Element(_) => {}
            Self::Not(only) | Self::Negate(only) | Self::ToFloat(only) | Self::Axis(only, _) => {
                visit(only)
            }
            Self::Arithmetic(first, rest) => {
                visit(first);
                rest.iter().for_each(|(_, operand)| visit(operand));
            }
            Self::Compare(_, left, right) => {
                visit(left);
                visit(right);
            }
            Self::All(all) | Self::Any(all) | Self::Call(_, all) | Self::List(all) => {
                all.iter().for_each(visit);
            }
        }
    }
}
