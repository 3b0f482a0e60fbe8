//! The tokens of an expression, whole or half typed, and its functions.

use std::ops::Range;

use ronwood::Type;
use ronwood::tools::{FUNCTIONS, Function, TokenKind, expression_tokens};

use crate::syntax::OffsetMap;

/// The tokens in a RON string as it is written, with their places in that.
pub(super) fn tokens(string: &str) -> Vec<(TokenKind, Range<usize>)> {
    let offsets = OffsetMap::of(string);
    expression_tokens(string).into_iter().map(|(kind, span)| (kind, offsets.range(span))).collect()
}

/// A bracket that is still open at the end of an expression.
pub(super) struct OpenBracket {
    pub closer: char,
    /// The function that it belongs to, with its parameters.
    pub function: Option<(&'static str, &'static [&'static str])>,
    pub commas: usize,
}

/// The outermost comes first.
pub(super) fn open_brackets(string: &str) -> Vec<OpenBracket> {
    let (mut open, mut before) = (Vec::<OpenBracket>::new(), "");
    for (_, range) in tokens(string) {
        let token = &string[range];
        match token {
            "(" => open.push(OpenBracket { closer: ')', function: function(before), commas: 0 }),
            "[" => open.push(OpenBracket { closer: ']', function: None, commas: 0 }),
            ")" | "]" => drop(open.pop()),
            "," => open.last_mut().into_iter().for_each(|bracket| bracket.commas += 1),
            _ => {}
        }
        before = token;
    }
    open
}

pub(super) fn function(name: &str) -> Option<(&'static str, &'static [&'static str])> {
    FUNCTIONS.iter().find(|known| known.0 == name).map(|&(name, _, parameters)| (name, parameters))
}

/// The type of a function's result, or `Float` for any number. `None` if it depends on the
/// arguments in any other way.
pub(super) fn result_type(name: &str) -> Option<Type> {
    use Function::*;
    let Some(function) = FUNCTIONS.iter().find(|known| known.0 == name)?.1 else {
        return Some(if name == "Entity" { Type::Entity } else { Type::Int });
    };
    match function {
        Has | Contains => Some(Type::Bool),
        Len | Floor => Some(Type::Int),
        Vec3 | Normalize | Cross | RotateY => Some(Type::Vec3),
        Distance | Length | Dot | Angle | Sqrt | Pow | Sin | Cos => Some(Type::Float),
        Min | Max | Abs | Clamp => Some(Type::Float),
        First | If | Index | Filter | Rank | Lerp => None,
    }
}

/// What a word that every expression knows stands for.
pub(super) fn keyword(word: &str) -> Option<&'static str> {
    match word {
        "self" => Some("The agent's own entity."),
        "event" => Some("The payload of the event that is being handled."),
        "true" | "false" => Some("A `Bool`."),
        _ => None,
    }
}
