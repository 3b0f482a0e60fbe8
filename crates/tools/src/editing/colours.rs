//! What a grammar cannot colour: the inside of expressions, and the names that strings hold.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use ronwood::tools::TokenKind;

use super::elements::{bytes, is_node};
use super::expression::{keyword, tokens};
use crate::analysis::{Project, SymbolKind};
use crate::syntax::SyntaxKind as Kind;

/// What a piece of text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    /// A built-in node.
    Node,
    /// A task.
    Task,
    /// A task's port, or a part of a `Vec3`.
    Port,
    /// A key, or another name that an expression reads.
    Key,
    /// A variant.
    Variant,
    /// A branch.
    Branch,
    /// An event.
    Event,
    /// A function.
    Function,
    /// `self`, `event`, `true` or `false`.
    Keyword,
    /// A number.
    Number,
    /// Text in single quotes.
    Text,
    /// An operator, a bracket or a comma.
    Operator,
}

/// In the order of the text. They do not overlap, and each is within one line.
pub fn colours(project: &mut Project, path: &Path) -> Vec<(Range<usize>, Colour)> {
    let Some(file) = project.file(path) else { return Vec::new() };
    let mut all = BTreeMap::new();
    for string in &file.expressions {
        let text = &file.text[string.clone()];
        let tokens = tokens(text);
        let spelling =
            |index: usize| tokens.get(index).map_or("", |(_, range)| &text[range.clone()]);
        for (index, (kind, range)) in tokens.iter().enumerate() {
            let colour = match kind {
                TokenKind::Word if spelling(index + 1) == "(" => Colour::Function,
                TokenKind::Word if spelling(index.wrapping_sub(1)) == "." => Colour::Port,
                TokenKind::Word if keyword(spelling(index)).is_some() => Colour::Keyword,
                TokenKind::Word => Colour::Key,
                TokenKind::Number => Colour::Number,
                TokenKind::Text | TokenKind::OpenText => Colour::Text,
                TokenKind::Mark | TokenKind::End => Colour::Operator,
            };
            all.insert(string.start + range.start, (string.start + range.end, colour));
        }
    }
    for word in file.syntax.descendants_with_tokens().filter_map(|it| it.into_token()) {
        if word.kind() == Kind::Word && is_node(&file, &word) {
            let Range { start, end } = bytes(word.text_range());
            all.insert(start, (end, Colour::Node));
        }
    }
    for found in file.occurrences.iter().filter(|found| !found.is_implied) {
        let colour = match found.symbol.kind {
            SymbolKind::Key => Colour::Key,
            SymbolKind::Branch => Colour::Branch,
            SymbolKind::Event => Colour::Event,
            SymbolKind::Variant(_) => Colour::Variant,
            SymbolKind::Task => Colour::Task,
            SymbolKind::Port(_) => Colour::Port,
            SymbolKind::File => continue,
        };
        all.insert(found.range.start, (found.range.end, colour));
    }
    let (mut colours, mut done) = (Vec::new(), 0);
    for (start, (end, colour)) in all {
        let end = file.text[start..end].find(['\n', '\r']).map_or(end, |at| start + at);
        if done <= start && start < end {
            colours.push((start..end, colour));
            done = end;
        }
    }
    colours
}
