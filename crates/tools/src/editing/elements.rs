//! Finding one's way in a syntax tree.

use std::ops::Range;

use ronwood::tools::{Source, Syntax, find_built_in};
use rowan::{TextRange, TextSize};

use crate::analysis::{CheckedFile, SymbolKind};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode, SyntaxToken};

pub(crate) fn bytes(range: TextRange) -> Range<usize> {
    range.into()
}

/// The token that holds the byte at `offset`.
pub(crate) fn token_at(root: &SyntaxNode, offset: usize) -> Option<SyntaxToken> {
    let offset = TextSize::try_from(offset).ok().filter(|&at| root.text_range().contains(at))?;
    root.covering_element(TextRange::at(offset, 1.into())).into_token()
}

/// The values, fields or entries between a node's brackets.
pub(crate) fn elements(node: &SyntaxNode) -> impl Iterator<Item = SyntaxNode> + use<> {
    node.children().filter(|child| child.kind() != Kind::Skipped && !child.text_range().is_empty())
}

/// The file's value.
pub(crate) fn top(root: &SyntaxNode) -> Option<SyntaxNode> {
    elements(root).next()
}

/// The name of a call or a field, or a word that stands alone.
pub(crate) fn head(node: &SyntaxNode) -> Option<SyntaxToken> {
    let first = node.first_child_or_token()?.into_token()?;
    Some(first).filter(|first| first.kind() == Kind::Word && node.kind() != Kind::Error)
}

/// The name of a field or the key of an entry, as it reads, and where that is written.
pub(crate) fn label(node: &SyntaxNode) -> Option<(String, Range<usize>)> {
    match node.kind() {
        Kind::Field => {
            let name = head(node)?;
            Some((name.text().trim_start_matches("r#").into(), bytes(name.text_range())))
        }
        Kind::Entry => {
            let key = node.first_child().filter(|key| key.kind() == Kind::Literal)?;
            Some((string(&key).unwrap_or_else(|| key.to_string()), bytes(key.text_range())))
        }
        _ => None,
    }
}

/// The contents of a value that is a string.
pub(crate) fn string(node: &SyntaxNode) -> Option<String> {
    let token = node.first_child_or_token()?.into_token().filter(|it| it.kind() == Kind::String)?;
    Syntax::parse(&Source::new("", token.text())).ok()?.as_text().map(Into::into)
}

/// The value of a field or an entry, without any `Some` around it.
pub(crate) fn value(node: &SyntaxNode) -> Option<SyntaxNode> {
    node.last_child().map(without_some)
}

pub(crate) fn without_some(value: SyntaxNode) -> SyntaxNode {
    let is_some = head(&value).is_some_and(|name| name.text() == "Some");
    is_some.then(|| elements(&value).next()).flatten().unwrap_or(value)
}

/// The value of the field or the entry of that name.
pub(crate) fn named(brackets: &SyntaxNode, name: &str) -> Option<SyntaxNode> {
    value(&elements(brackets).find(|it| label(it).is_some_and(|(label, _)| label == name))?)
}

/// An argument of a call, given by name or by position.
pub(crate) fn argument(call: &SyntaxNode, name: &str, position: usize) -> Option<SyntaxNode> {
    let by_position = || elements(call).nth(position).filter(|it| it.kind() != Kind::Field);
    named(call, name).or_else(|| by_position().map(without_some))
}

/// The name of the file's field that a token is in, such as `branches`, and then that of the
/// entry in that field.
pub(crate) fn section(token: &SyntaxToken) -> [Option<String>; 2] {
    let around: Vec<_> = token.parent_ancestors().collect();
    // From the outside: the file, its call, a field, a map and an entry.
    [2, 4].map(|depth| Some(label(around.iter().rev().nth(depth)?)?.0))
}

/// Whether a word is the name of a built-in node or a task, where one is called.
pub(crate) fn is_node(file: &CheckedFile, word: &SyntaxToken) -> bool {
    let mut names = file.within(bytes(word.text_range())).iter().filter(|it| !it.is_implied);
    let is_call = word.parent().is_some_and(|it| matches!(it.kind(), Kind::Call | Kind::Literal));
    file.has_nodes()
        && is_call
        && match names.next() {
            Some(name) => name.symbol.kind == SymbolKind::Task,
            None => find_built_in(word.text()).is_some(),
        }
}
