//! Splitting text into tokens.

use ronwood::tools::{Cursor, Span, Syntax};

use super::SyntaxKind;

/// A value has at most two brackets and a separator, so a file within its limits has fewer tokens.
const MOST_TOKENS: usize = 4 * Syntax::VALUE_LIMIT;

/// A token that is not white space or a comment. Those fill the gaps between tokens.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub kind: SyntaxKind,
    pub span: Span,
    /// The indentation of its line, in bytes.
    pub indent: u32,
    pub is_first_on_line: bool,
}

struct Lexer<'a> {
    cursor: Cursor<'a>,
    /// How many more bytes may be read again because a string turned out to be open.
    rereading: usize,
}

pub(super) fn tokens(text: &str) -> Vec<Token> {
    let mut lexer = Lexer { cursor: Cursor { text, at: 0 }, rereading: 4 * text.len() };
    let mut tokens: Vec<Token> = Vec::new();
    let mut indent = 0;
    loop {
        let gap = lexer.cursor.at;
        while lexer.cursor.take_blank() {}
        let start = lexer.cursor.at;
        if start == text.len() {
            return tokens;
        }
        let line = text[gap..start].rsplit_once('\n').map(|(_, line)| line);
        let line = line.or(tokens.is_empty().then(|| &text[..start]));
        indent = line.map_or(indent, |line| (line.len() - line.trim_start().len()) as u32);
        let kind = if tokens.len() < MOST_TOKENS {
            lexer.token_after(tokens.last())
        } else {
            lexer.rest()
        };
        let span = (start..lexer.cursor.at).into();
        tokens.push(Token { kind, span, indent, is_first_on_line: line.is_some() });
    }
}

impl<'a> Lexer<'a> {
    fn ahead(&self) -> &'a str {
        &self.cursor.text[self.cursor.at..]
    }

    fn rest(&mut self) -> SyntaxKind {
        self.cursor.at = self.cursor.text.len();
        SyntaxKind::Unknown
    }

    fn token_after(&mut self, last: Option<&Token>) -> SyntaxKind {
        use SyntaxKind::{Attribute, Closer, Number, Unknown, Word};

        let is_touching = |last: &Token| last.span.end as usize == self.cursor.at;
        let last_kind = last.map(|last| last.kind);
        match (last_kind, self.ahead().as_bytes()) {
            (None | Some(Attribute), [b'#', ..]) => self.attribute(),
            // The end of a string whose opening quote is missing.
            (
                Some(Word | Number | Closer | Unknown),
                [b'"', b',' | b':' | b')' | b']' | b'}', ..],
            ) if last.is_some_and(is_touching) => {
                self.cursor.at += 1;
                Unknown
            }
            _ => self.token(),
        }
    }

    fn token(&mut self) -> SyntaxKind {
        let ahead = self.ahead();
        let kind = match ahead.as_bytes() {
            [b'(' | b'[' | b'{', ..] => SyntaxKind::Opener,
            [b')' | b']' | b'}', ..] => SyntaxKind::Closer,
            [b',', ..] => SyntaxKind::Comma,
            [b':', ..] => SyntaxKind::Colon,
            // A comment that is never closed.
            [b'/', b'*', ..] => return self.rest(),
            _ if self.cursor.at_string() => return self.string(),
            [first, ..] if !self.cursor.take_word().is_empty() || ahead.starts_with("r#") => {
                let is_number = matches!(first, b'0'..=b'9' | b'+' | b'-' | b'.');
                return if is_number { SyntaxKind::Number } else { SyntaxKind::Word };
            }
            _ => SyntaxKind::Unknown,
        };
        self.cursor.at += ahead.ceil_char_boundary(1);
        kind
    }

    /// Takes `#![...]`, or else the rest of the line, which is most likely meant as a comment.
    fn attribute(&mut self) -> SyntaxKind {
        self.cursor.at += 1;
        let mut after = self.cursor;
        while after.take_blank() {}
        if !after.text[after.at..].starts_with('!') {
            self.cursor.at += self.ahead().find('\n').unwrap_or(self.ahead().len());
            return SyntaxKind::Attribute;
        }
        loop {
            while self.cursor.take_blank() {}
            let ahead = self.ahead();
            if !ahead.is_empty() {
                self.token();
            }
            if ahead.is_empty() || ahead.starts_with(']') {
                return SyntaxKind::Attribute;
            }
        }
    }

    fn string(&mut self) -> SyntaxKind {
        let ahead = self.ahead();
        let contents = ahead.find('"').map_or(0, |quote| quote + 1);
        let end = closing_quote(ahead, contents);
        if let Some(end) = end.filter(|&end| !has_run_on(&ahead[..end], &ahead[end..])) {
            self.cursor.at += end;
            return SyntaxKind::String;
        }
        let read = end.unwrap_or(ahead.len());
        self.cursor.at += match self.rereading.checked_sub(read) {
            Some(left) => {
                self.rereading = left;
                contents + likely_length(&ahead[contents..read])
            }
            None => read,
        };
        SyntaxKind::OpenString
    }
}

/// The end of the string that `text` begins with, whose contents start at `contents`.
fn closing_quote(text: &str, contents: usize) -> Option<usize> {
    if text.starts_with('r') {
        let hashes = contents - "r\"".len();
        let mut quotes = text[contents..].match_indices('"').map(|(at, _)| contents + at + 1);
        let closes = |&after: &usize| {
            text[after..].bytes().take(hashes).take_while(|&byte| byte == b'#').count() == hashes
        };
        return quotes.find(closes).map(|after| after + hashes);
    }
    let mut at = contents;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// Whether a string's closing quote is rather the opening quote of the next. In valid RON it never
/// is, since only a separator, a closing bracket or a comment can follow a string.
fn has_run_on(string: &str, after: &str) -> bool {
    let next = after.trim_start_matches([' ', '\t']).chars().next();
    let is_valid = |c: char| c.is_whitespace() || ",:)]}/\u{200e}\u{200f}".contains(c);
    let ends_in_syntax = string.trim_end_matches(['"', ' ']).ends_with([',', '(', '[', '{', ':']);
    !next.is_none_or(is_valid)
        && (string.contains('\n') || ends_in_syntax && !after.starts_with([' ', '\t']))
}

/// How much of `text` an open string was meant to hold: up to the end of the line, or to the first
/// separator or closing bracket that is outside the string's own brackets.
fn likely_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let is_end = |c: char| {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | ',' | ':' => return depth == 0,
            _ => {}
        }
        c == '\n'
    };
    text.find(is_end).unwrap_or(text.len())
}
