//! The tokens of an expression string, placed in the file that holds the string.

use std::ops::Range;

use crate::source::{Source, Span};
use crate::syntax::is_word;

/// Turns offsets in a string's contents into places in its file. The two drift apart at escapes.
pub(super) struct StringOffsets {
    /// An offset in the contents and its place, for the start and after each escape.
    marks: Vec<(usize, usize)>,
}

impl StringOffsets {
    pub(super) fn of(source: &Source, string: Span) -> Self {
        let written = source.slice(string);
        let start = written.find('"').map_or(0, |quote| quote + 1);
        let mut marks = vec![(0, string.start as usize + start)];
        let (mut at, mut offset) = (start, 0);
        while let Some(plain) = written[at..].find('\\').filter(|_| !written.starts_with('r')) {
            let (length, decoded) = escape(&written[at + plain..]);
            (at, offset) = (at + plain + length, offset + plain + decoded);
            marks.push((offset, string.start as usize + at));
        }
        Self { marks }
    }

    pub(super) fn span(&self, range: Range<usize>) -> Span {
        let place = |offset| {
            let (from, place) = self.marks[self.marks.partition_point(|mark| mark.0 <= offset) - 1];
            place + offset - from
        };
        (place(range.start)..place(range.end)).into()
    }
}

/// The length of the valid RON escape that `text` begins with, as written and as decoded.
fn escape(text: &str) -> (usize, usize) {
    match text.as_bytes().get(1) {
        Some(b'x') => (4, 1),
        Some(b'\n') => (text.len() - text[1..].trim_start_matches([' ', '\t', '\n']).len(), 0),
        Some(b'u') if let Some(end) = text.find('}') => {
            let decoded = u32::from_str_radix(&text[3..end], 16).ok().and_then(char::from_u32);
            (end + 1, decoded.map_or(1, char::len_utf8))
        }
        _ => (2, 1),
    }
}

/// The tokens of the expression in a RON string, which is given as written, with their places
/// in that. There are none if it is not a valid string.
#[cfg(feature = "unstable-tools")]
pub fn expression_tokens(string: &str) -> Vec<(TokenKind, Span)> {
    let source = Source::new("", string);
    let syntax = crate::syntax::Syntax::parse(&source).ok();
    let Some((text, span)) = syntax.as_ref().and_then(|it| Some((it.as_text()?, it.span))) else {
        return Vec::new();
    };
    let offsets = StringOffsets::of(&source, span);
    std::iter::successors(Some(Token::at(text, 0)), |token| Some(Token::at(text, token.end())))
        .take_while(|token| token.kind != TokenKind::End)
        .map(|token| (token.kind, offsets.span(token.start..token.end())))
        .collect()
}

/// The kinds of token in an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    /// A name.
    Word,
    /// What begins as a number.
    Number,
    /// With its quotes.
    Text,
    /// Text whose closing quote is missing.
    OpenText,
    /// An operator, a bracket or any other single character.
    Mark,
    /// The end of the expression.
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Token<'a> {
    /// The first token of `text` at or after `from`.
    pub(super) fn at(text: &'a str, from: usize) -> Self {
        let rest = text[from..].trim_start();
        let word = |rest: &str| rest.find(|c| !is_word(c)).unwrap_or(rest.len());
        let (kind, length) = match rest.as_bytes() {
            [] => (TokenKind::End, 0),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                let mut end = word(rest);
                if rest[end..].starts_with('.') && !rest[end + 1..].starts_with(['x', 'y', 'z']) {
                    end += 1 + word(&rest[end + 1..]);
                }
                let exponent = rest[..end].ends_with(['e', 'E']) && !rest.starts_with("0x");
                if exponent && rest[end..].starts_with(['+', '-']) {
                    end += 1 + word(&rest[end + 1..]);
                }
                (TokenKind::Number, end)
            }
            [b'\'', ..] => {
                quoted(rest).map_or((TokenKind::OpenText, rest.len()), |end| (TokenKind::Text, end))
            }
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                (TokenKind::Mark, 2)
            }
            _ if rest.starts_with(is_word) => (TokenKind::Word, word(rest)),
            _ => (TokenKind::Mark, rest.ceil_char_boundary(1)),
        };
        Self { kind, text: &rest[..length], start: text.len() - rest.len() }
    }

    pub(super) fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// The contents of a `Text` token. Only `\'` and `\\` are escapes.
    pub(super) fn unquoted(self) -> String {
        let parts = self.text[1..self.text.len() - 1].split("\\\\");
        parts.map(|part| part.replace("\\'", "'")).collect::<Vec<_>>().join("\\")
    }
}

fn quoted(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match &text.as_bytes()[at..] {
            [] => return None,
            [b'\'', ..] => return Some(at + 1),
            [b'\\', b'\'' | b'\\', ..] => at += 2,
            _ => at += 1,
        }
    }
}
