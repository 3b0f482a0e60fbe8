//! The keys, variants and functions that fit a place in an expression.

use std::ops::Range;

use ronwood::Type;
use ronwood::tools::{FUNCTIONS, ScopeName, Wanted, is_identifier};

use super::offer::{Completion, CompletionKind};
use super::{describe, expression};

/// What the checker has said of the type of an operand.
pub(super) struct Need<'a> {
    ty: Option<&'a Type>,
    test: Option<fn(&Type) -> bool>,
}

impl<'a> Need<'a> {
    /// Goes by what was said of exactly `range`.
    pub fn of(all: &'a [(Range<usize>, Wanted)], range: &Range<usize>) -> Self {
        let mut need = Self { ty: None, test: None };
        for (_, wanted) in all.iter().filter(|(said_of, _)| said_of == range) {
            match wanted {
                Wanted::Type(ty) => need.ty = Some(ty),
                Wanted::TypeSuch(test) => need.test = Some(*test),
                _ => {}
            }
        }
        need
    }

    pub fn is_met_by(&self, found: &Type) -> bool {
        let fits = |wanted: &Type| match (found, wanted) {
            (Type::Int, Type::Float) | (Type::Vec3 | Type::Entity, Type::Place) => true,
            (Type::Enum(_), Type::EnumWith(_)) => true,
            _ => found == wanted,
        };
        self.ty.is_none_or(fits) && self.test.is_none_or(|test| test(found))
    }

    /// Whether more text can make an operand that fits of one that begins with a `found`.
    fn can_begin_with(&self, found: &Type) -> bool {
        match found {
            _ if self.is_met_by(found) || self.ty == Some(&Type::Bool) => true,
            Type::List(element) => self.can_begin_with(element),
            Type::Vec3 => self.is_met_by(&Type::Float),
            Type::Int | Type::Float => self.is_met_by(&Type::Vec3),
            _ => false,
        }
    }

    /// 0 if it fits as it is, 1 if it may or can be made to, and `None` if it cannot.
    fn rank(&self, found: Option<&Type>) -> Option<u8> {
        match found {
            Some(found) if self.is_met_by(found) => Some(0),
            Some(found) if !self.can_begin_with(found) => None,
            _ => Some(1),
        }
    }

    /// Variants come first, then the keys that fit, the functions that fit, and the rest.
    pub fn offers(&self, names: &[ScopeName], range: &Range<usize>) -> Vec<Completion> {
        let offer =
            |label: &str, kind, rank| Completion { rank, ..Completion::new(label, kind, range) };
        let mut all = Vec::new();
        if let Some(Type::Enum(variants)) = self.ty {
            all.extend(variants.names().iter().map(|it| offer(it, CompletionKind::Variant, 0)));
        }
        for ScopeName { name, ty, .. } in names.iter().filter(|it| is_identifier(&it.name)) {
            let Some(rank) = self.rank(ty.as_ref()) else { continue };
            let detail = ty.as_ref().map(Type::to_string).unwrap_or_default();
            let doc = expression::keyword(name).unwrap_or_default().into();
            all.push(Completion { detail, doc, ..offer(name, CompletionKind::Key, 1 + 2 * rank) });
        }
        for &(name, _, parameters) in FUNCTIONS {
            // Some functions of numbers give an `Int` for `Int`s.
            let gives = match expression::result_type(name) {
                Some(Type::Float) if self.ty == Some(&Type::Int) => None,
                gives => gives,
            };
            let Some(rank) = self.rank(gives.as_ref()) else { continue };
            let mut function = offer(name, CompletionKind::Function, 2 + 2 * rank);
            function.detail = format!("{name}({})", parameters.join(", "));
            function.doc = describe::function(name, parameters);
            function.push("(_)", "");
            all.push(function);
        }
        if self.is_met_by(&Type::Bool) {
            all.extend(["true", "false"].map(|word| offer(word, CompletionKind::Word, 2)));
        }
        all
    }
}
