//! An argument as a form shows it, and what is typed in a form as RON.

use serde::Serialize;

use crate::editing::elements::{elements, head, string, top};
use crate::editing::text::arguments::value_of;
use crate::editing::text::draft::parse;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// What is typed for an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// An expression or a plain value.
    Expression,
    /// The text itself, or an expression if the form says so.
    Text,
    /// The name of a key.
    Key,
    /// The name of a branch, a file or a case.
    Name,
}

/// The calls that are values and not nodes.
const VALUE_NAMES: [&str; 5] = ["Expr", "Entity", "Vec3", "true", "false"];

/// A character as a string has it.
pub(super) fn escaped(c: char) -> String {
    if c.is_control() || matches!(c, '"' | '\\') { c.escape_default().collect() } else { c.into() }
}

pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// Whether a value is written like a node.
pub(super) fn is_call(value: &SyntaxNode) -> bool {
    head(value).is_some_and(|name| !VALUE_NAMES.contains(&name.text()))
}

/// A value on one line, without its comments.
pub(super) fn one_line(value: &SyntaxNode) -> String {
    let tokens = value.descendants_with_tokens().filter_map(|it| it.into_token());
    let (mut line, mut last) = (String::new(), Kind::Opener);
    for token in tokens.filter(|token| !token.kind().is_trivia()) {
        match (last, token.kind()) {
            (Kind::Comma, Kind::Closer) => drop(line.pop()),
            (Kind::Comma | Kind::Colon, _) => line.push(' '),
            _ => {}
        }
        line += token.text();
        last = token.kind();
    }
    line
}

/// What was typed, if it is one RON value of numbers, booleans and strings, and not a string alone.
pub(super) fn data(typed: &str) -> Option<String> {
    let root = parse(typed).ok()?;
    let mut tokens = root.descendants_with_tokens().filter_map(|it| it.into_token());
    let is_data = tokens.all(|token| match token.kind() {
        Kind::Word => VALUE_NAMES.contains(&token.text()),
        Kind::Opener => token.text() != "{",
        Kind::String => !token.text().contains(['\n', '\r']),
        kind => !matches!(kind, Kind::Comment | Kind::Attribute),
    });
    // `(1)` is an expression, and a lone `Entity` may be a name.
    let value = top(&root).filter(|value| match (value.kind(), head(value)) {
        (Kind::Call, None) => elements(value).count() > 1,
        (Kind::Literal, Some(word)) => word.text().parse::<bool>().is_ok(),
        _ => string(value).is_none(),
    })?;
    is_data.then(|| one_line(&value))
}

impl Input {
    /// What a form shows for a value, and whether that is an expression.
    pub(super) fn show(self, value: &SyntaxNode) -> (String, bool) {
        let is_wrapped = head(value).is_some_and(|name| name.text() == "Expr");
        let inner = elements(value).next().filter(|_| is_wrapped);
        match (inner.and_then(|inner| string(&value_of(&inner))), string(value)) {
            (Some(expression), _) => (expression, true),
            (None, Some(text)) => (text, self == Self::Expression),
            (None, None) => (one_line(value), self == Self::Expression),
        }
    }

    /// The string in which `typed` stands, with what goes around that.
    pub(super) fn string(self, typed: &str, is_expression: bool) -> String {
        match self {
            Self::Text if is_expression => format!("Expr({})", quoted(typed)),
            _ => quoted(typed),
        }
    }

    /// One RON value, whatever was typed. `None` if that is nothing.
    pub(super) fn write(self, typed: &str, is_expression: bool) -> Option<String> {
        match self {
            Self::Text if !is_expression => Some(quoted(typed)),
            _ if typed.trim().is_empty() => None,
            Self::Expression => data(typed).or_else(|| Some(quoted(typed.trim()))),
            _ => Some(self.string(typed.trim(), is_expression)),
        }
    }
}
