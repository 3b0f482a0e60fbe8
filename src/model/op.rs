//! What is made from the [table of nodes](super::table): the type [`Op`], with a method for each
//! column, and the list of built-in nodes.

use super::argument::Part;
use super::{Gate, Op, Remembers, Takes};
use crate::expr::{Expr, KeyId};
use crate::value::Text;

/// Every column is an expression, in which the node's arguments are variables.
macro_rules! nodes {
    ($($group:ident $name:ident $doc:literal {
        arguments: [$($argument:ident: $ty:ty = $takes:ident $argument_doc:expr),* $(,)?],
        lasting: $lasting:expr, children: $children:expr, gate: $gate:expr,
        watches: $watches:expr, remembers: $remembers:expr, state: $state:expr, on_edit: $on_edit:expr,
        endings: $endings:expr, unreached: $unreached:expr,
    })*) => {
        /// A node's kind and its checked arguments.
        #[derive(Clone, Debug)]
        // A tag of its own makes each match on it one jump.
        #[repr(u8)]
        #[allow(dead_code, reason = "a `Structure` holds nothing to read")]
        pub enum Op {
            $(#[doc = $doc] $name { $($argument: $ty),* }),*
        }

        const ROWS: &[BuiltIn] = &[$(BuiltIn {
            name: stringify!($name),
            group: Group::$group,
            doc: $doc,
            parameters: &[$(Parameter {
                name: $crate::model::op::without_raw_mark(stringify!($argument)),
                required: <$ty as Argument>::REQUIRED && !matches!(Takes::$takes, Takes::With),
                doc: $argument_doc,
                takes: Takes::$takes,
            }),*],
            lasting: $lasting,
            build: |_checked| Some(Op::$name { $($argument: Argument::from_checked(_checked.next()?)?),* }),
        }),*];

        #[allow(unused_variables, reason = "a column uses few of the arguments")]
        impl Op {
            /// The node's row.
            pub fn built_in(&self) -> &'static BuiltIn {
                enum Row { $($name),* }
                &ROWS[match self { $(Self::$name { .. } => Row::$name as usize),* }]
            }

            /// Visits the parts of each argument, with the name of its parameter.
            pub fn each_part<'a>(&'a self, mut visit: impl FnMut(&'static str, Part<'a>)) {
                match self {
                    $(Self::$name { $($argument),* } => {
                        $($argument.parts(&mut |part| visit(stringify!($argument), part));)*
                    })*
                }
            }

            pub(crate) fn each_part_mut(&mut self, mut visit: impl FnMut(PartMut<'_>)) {
                match self {
                    $(Self::$name { $($argument),* } => { $($argument.parts_mut(&mut visit);)* })*
                }
            }

            pub fn children(&self) -> Children {
                match self { $(Self::$name { $($argument),* } => $children),* }
            }

            #[inline(always)]
            pub fn gate(&self) -> Gate<'_> {
                match self { $(Self::$name { $($argument),* } => $gate),* }
            }

            pub(crate) fn watches(&self) -> Watches<'_> {
                match self { $(Self::$name { $($argument),* } => $watches),* }
            }

            #[inline(always)]
            pub fn remembers(&self) -> Remembers<'_> {
                match self { $(Self::$name { $($argument),* } => $remembers),* }
            }

            pub(crate) fn state(&self) -> NodeState {
                match self { $(Self::$name { $($argument),* } => $state),* }
            }

            pub(crate) fn on_edit(&self) -> OnEdit<'_> {
                match self { $(Self::$name { $($argument),* } => $on_edit),* }
            }

            /// How it can end, if its arguments are defined and in range.
            pub(crate) fn endings(&self, below: ChildEndings<'_>) -> Endings {
                use $crate::model::op::apply;
                match self { $(Self::$name { $($argument),* } => apply(below, $endings)),* }
            }

            pub(crate) fn unreached(&self, below: ChildEndings<'_>) -> Unreached {
                use $crate::model::op::apply;
                match self { $(Self::$name { $($argument),* } => apply(below, $unreached)),* }
            }
        }
    };
}

pub(super) use nodes;

/// Gives a column's closure the type of its parameter.
pub(super) fn apply<A, R>(argument: A, column: impl FnOnce(A) -> R) -> R {
    column(argument)
}

/// `else` is written `r#else` in Rust.
pub(super) const fn without_raw_mark(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

impl Op {
    /// Visits every expression that the node reads, with its name. Scores, ports and the parts of a
    /// `Log` come last, each with its index. Fingerprints depend on this order.
    pub fn each_argument<'a>(&'a self, mut visit: impl FnMut(&'static str, usize, &'a Expr)) {
        self.each_part(|name, part| {
            if let Part::Read(expr) = part {
                visit(name, 0, expr);
            }
        });
        self.each_part(|_, part| {
            if let Part::ReadOneOf(name, index, expr) = part {
                visit(name, index, expr);
            }
        });
    }

    /// Visits every key that the node itself writes.
    pub fn each_written_key(&self, mut visit: impl FnMut(KeyId)) {
        self.each_part(|_, part| {
            if let Part::Write(key) = part {
                visit(key);
            }
        });
    }

    /// The condition of its gate, or else its first argument that is a condition, with its name.
    pub fn condition(&self) -> Option<(&'static str, &Expr)> {
        let is_condition = |name: &str, expr: &Expr| match self.gate() {
            Gate::Condition(cond) => std::ptr::eq(cond, expr),
            _ => (self.built_in().parameters.iter())
                .any(|it| matches!(it.takes, Takes::Condition) && it.name == name),
        };
        let mut found = None;
        self.each_argument(|name, _, expr| {
            found = found.or_else(|| is_condition(name, expr).then_some((name, expr)));
        });
        found
    }

    /// Whether it waits for the exits below it when it stops its child.
    pub fn winds_down(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Priority { .. } | Utility { .. } | Switch { .. } | When { .. } | Watch { .. }
        )
    }

    /// The tag of its timer, unless it has none or a constant one.
    #[inline]
    pub fn computed_tag(&self) -> Option<&Expr> {
        if let Remembers::Timer(tag) = self.remembers() { tag?.computed() } else { None }
    }

    pub(crate) fn constant_tag(&self) -> Option<&Text> {
        if let Remembers::Timer(tag) = self.remembers() { tag?.constant() } else { None }
    }
}
