//! What to tell a designer when the text is not RON.

use super::Syntax;
use super::cursor::{Cursor, is_word};
use crate::source::{Diagnostic, Source, Span};

pub(super) struct SyntaxError {
    span: Span,
    message: String,
    help: String,
    pub too_deep: bool,
}

impl SyntaxError {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into(), too_deep: false }
    }

    pub(super) fn into_diagnostic(self, source: &Source) -> Diagnostic {
        Diagnostic::error(source, self.span, self.message).with_help(self.help)
    }
}

/// Where a parser has come to. The game's parser and the tools' word their errors from it.
#[derive(Clone, Copy)]
pub struct ParseState<'a> {
    /// The file.
    pub source: &'a Source,
    /// At the token that is wrong.
    pub cursor: Cursor<'a>,
    /// Where the innermost open bracket is.
    pub opener: Option<usize>,
    /// The value that ended last.
    pub last: Span,
}

/// What a parser wanted to read next.
#[derive(Clone, Copy)]
#[cfg(feature = "unstable-tools")]
pub enum Expected {
    /// Any value.
    Value,
    /// The `,` or the closing bracket after an element.
    Comma,
    /// The `:` after a map's key.
    Colon,
    /// `name:`.
    Field,
    /// The end of the file.
    End,
}

impl ParseState<'_> {
    /// The error for finding something else at the cursor.
    #[cfg(feature = "unstable-tools")]
    pub fn diagnose(&self, expected: Expected) -> Diagnostic {
        let error = match expected {
            Expected::Value => not_a_value(self),
            Expected::Comma => after_element(self),
            Expected::Colon => after_key(self),
            Expected::Field => not_a_field(self),
            Expected::End => after_the_end(self.cursor),
        };
        error.into_diagnostic(self.source)
    }

    /// The bracket that would close the innermost open one.
    pub(super) fn closer(&self) -> Option<char> {
        self.opener.map(|at| match self.cursor.text.as_bytes()[at] {
            b'(' => ')',
            b'[' => ']',
            _ => '}',
        })
    }

    fn line(&self, at: usize) -> usize {
        self.source.line(at as u32).0
    }
}

const MIXED: &str = "arguments are given both by name and by position";

/// The word or the single character at the cursor.
fn token(mut cursor: Cursor<'_>) -> Span {
    let start = cursor.at;
    if cursor.take_word().is_empty() {
        cursor.at = cursor.text.ceil_char_boundary(start + 1);
    }
    (start..cursor.at).into()
}

/// A character that is wrong wherever it stands.
fn stray(cursor: Cursor<'_>) -> Option<SyntaxError> {
    let error = |message: &str, help: &str| Some(SyntaxError::new(token(cursor), message, help));
    match cursor.rest().chars().next()? {
        '\'' | '`' => error("a string needs double quotes", "write it as \"text\""),
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            error("this is a curly quote", "type a straight one, \", in its place")
        }
        '–' | '—' | '−' => error("this is a dash, not a minus sign", "type `-` in its place"),
        ';' => error("`;` does not separate values", "write `,`"),
        '#' => error("`#` does not start a comment", "write `//`"),
        '=' => error("expected `:`, found `=`", "write `name: value`"),
        '<' if cursor.text[..cursor.at].trim().is_empty() => {
            error("this is XML, not RON", "maps are XML; trees, tasks and tests are RON")
        }
        '/' if cursor.rest().starts_with("/*") => {
            error("this comment is never closed", "end it with `*/`; comments nest")
        }
        '\u{a0}' | '\u{202f}' => {
            error("this is a non-breaking space", "type an ordinary space in its place")
        }
        c if c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}') => {
            error(&format!("this is an invisible character, U+{:04X}", c as u32), "delete it")
        }
        _ => None,
    }
}

/// The end of the file or the wrong closing bracket, reported at the bracket that is still open.
fn unclosed(state: &ParseState<'_>, cursor: Cursor<'_>) -> Option<SyntaxError> {
    let (opener, closer) = (state.opener?, state.closer()?);
    let help = match cursor.rest().chars().next() {
        None => format!("the file ends before its `{closer}`"),
        Some(found @ (')' | ']' | '}')) if found != closer => {
            format!("expected `{closer}` before the `{found}` on line {}", state.line(cursor.at))
        }
        _ => return None,
    };
    let message = format!("this `{}` is never closed", &cursor.text[opener..=opener]);
    Some(SyntaxError::new((opener..opener + 1).into(), message, help))
}

/// A string that ran on to the opening quote of the next one.
fn runaway_string(state: &ParseState<'_>) -> Option<SyntaxError> {
    let Cursor { text, at } = state.cursor;
    let string = text[state.last.range()].strip_prefix('"')?;
    let touching = at == state.last.end as usize && !text[at..].starts_with([')', ']', '}']);
    let swallowed = string.trim_end_matches(['"', ' ']).ends_with([',', '(', '[', '{', ':']);
    (touching && (swallowed || string.contains('\n')))
        .then(|| open_string(state.last.start as usize))
}

fn open_string(at: usize) -> SyntaxError {
    SyntaxError::new((at..at + 1).into(), "this string is never closed", "end it with `\"`")
}

fn misplaced(state: &ParseState<'_>) -> Option<SyntaxError> {
    runaway_string(state).or_else(|| unclosed(state, state.cursor)).or_else(|| stray(state.cursor))
}

pub(super) fn not_a_value(state: &ParseState<'_>) -> SyntaxError {
    let span = token(state.cursor);
    misplaced(state).unwrap_or_else(|| match &state.cursor.text[span.range()] {
        "" => SyntaxError::new(
            Span::default(),
            "the file is empty",
            "the smallest tree is `Tree(root: Idle)`",
        ),
        found => SyntaxError::new(
            span,
            format!("expected a value, found `{found}`"),
            if found == "," { "give a value, or remove the extra comma" } else { EXPRESSION },
        ),
    })
}

const EXPRESSION: &str =
    "a value is a number, a string, a name or a list; an expression goes in quotes";

pub(super) fn after_element(state: &ParseState<'_>) -> SyntaxError {
    let (cursor, last) = (state.cursor, state.last);
    let (span, next) = (token(cursor), cursor.rest().chars().next().unwrap_or_default());
    let before = &cursor.text[last.range()];
    let touching = cursor.at == last.end as usize;
    misplaced(state).unwrap_or_else(|| match (next, state.opener, state.closer()) {
        (':', Some(opener), Some(')')) if before.starts_with('"') => {
            let help = format!(
                "the name of an argument has no quotes, and a map goes in `{{}}`; see the `(` on line {}",
                state.line(opener)
            );
            SyntaxError::new(last, "unexpected `:` after this string", help)
        }
        (':', Some(opener), Some(')')) => {
            let help = format!(
                "name all of them or none; or close the `(` on line {} before this",
                state.line(opener)
            );
            SyntaxError::new(last, MIXED, help)
        }
        (':', Some(opener), Some(closer)) => {
            let line = state.line(opener);
            let help = format!("is a `,` missing, or the `{closer}` of the bracket on line {line}?");
            SyntaxError::new(span, "unexpected `:`", help)
        }
        ('[' | '{', ..) if before.ends_with(is_word) && !before.starts_with(char::is_numeric) => {
            SyntaxError::new(span, format!("expected `(` or `,` after `{before}`"), "arguments go in round brackets")
        }
        _ if touching && is_word(next) && before.starts_with(char::is_numeric) => {
            not_a_number(Cursor { at: last.start as usize, ..cursor })
        }
        _ if is_word(next) || matches!(next, '"' | '(' | '[' | '{' | '-' | '.') => {
            let end = cursor.text.floor_char_boundary((last.end as usize).saturating_sub(1));
            SyntaxError::new((end..last.end as usize).into(), "a comma is missing after this", "add `,`")
        }
        _ => SyntaxError::new(span, format!("expected `,`, found `{next}`"), EXPRESSION),
    })
}

pub(super) fn after_key(state: &ParseState<'_>) -> SyntaxError {
    let help = "an entry of a map is `\"name\": value`";
    misplaced(state)
        .unwrap_or_else(|| SyntaxError::new(state.last, "expected `:` after this", help))
}

pub(super) fn not_a_field(state: &ParseState<'_>) -> SyntaxError {
    let mut after = state.cursor;
    let quoted = after.rest().starts_with('"');
    if quoted {
        after.take_string();
    } else {
        after.take_word();
    }
    let span = (state.cursor.at..after.at).into();
    let next = after.peek();
    let lower = state.cursor.rest().starts_with(char::is_lowercase);
    let found = misplaced(state).or_else(|| stray(after));
    found.unwrap_or_else(|| match next {
        Some(':') if quoted => {
            SyntaxError::new(span, "the name of an argument has no quotes", "write `name: value`")
        }
        Some(',') if after.at == state.cursor.at => not_a_value(state),
        _ if lower && !matches!(next, Some(',' | ')')) => {
            SyntaxError::new(span, "expected `:` after this", "write `name: value`")
        }
        _ => SyntaxError::new(token(state.cursor), MIXED, "name all of them or none"),
    })
}

pub(super) fn not_a_number(cursor: Cursor<'_>) -> SyntaxError {
    let span = token(cursor);
    let word = &cursor.text[span.range()];
    let (digits, suffix) = word.split_at(word.find(['i', 'u']).unwrap_or(word.len()));
    let is_whole = ron::from_str::<i64>(digits).is_ok() || ron::from_str::<u64>(digits).is_ok();
    let is_hex = |all: &str| !all.is_empty() && all.bytes().all(|it| it.is_ascii_hexdigit());
    let (message, help) = match suffix.get(1..) {
        Some("128") => (format!("the suffix `{suffix}` is not supported"), "remove it"),
        Some("8" | "16" | "32" | "64") if is_whole => {
            (format!("{digits} does not fit its suffix, `{suffix}`"), "remove the suffix")
        }
        _ if word.contains("..") => ("a range is not supported".into(), "give one number"),
        _ if !is_whole && word.strip_prefix("0x").is_some_and(is_hex) => {
            (format!("`{word}` is too large"), "a whole number has at most 64 bits")
        }
        _ => (
            format!("`{word}` is not a number"),
            "write it as 2, 2.5 or 1e3, with no unit; an expression goes in quotes",
        ),
    };
    SyntaxError::new(span, message, help)
}

pub(super) fn bytes(cursor: Cursor<'_>) -> SyntaxError {
    let help = "write text as \"text\", with no `b`, and a byte as a number";
    SyntaxError::new(token(cursor), "bytes are not supported", help)
}

pub(super) fn after_the_end(cursor: Cursor<'_>) -> SyntaxError {
    stray(cursor).unwrap_or_else(|| {
        let help = if cursor.rest().starts_with(['{', '['])
            && cursor.text[..cursor.at].trim_end().ends_with(char::is_alphabetic)
        {
            "a name is followed by round brackets: `Tree(...)`"
        } else {
            "a file holds one value: remove this, or a closing bracket that comes too early"
        };
        SyntaxError::new(token(cursor), "there is more after the end of the file's value", help)
    })
}

pub(super) fn too_deep(cursor: Cursor<'_>) -> SyntaxError {
    let message = format!(
        "nested deeper than the limits of 100 levels in a tree and {} brackets in a file",
        Syntax::DEPTH_LIMIT
    );
    SyntaxError { too_deep: true, ..SyntaxError::new(token(cursor), message, "make it flatter") }
}

pub(super) fn out_of_stack(cursor: Cursor<'_>) -> SyntaxError {
    let message = "nested deeper than the limit of this build's stack";
    SyntaxError::new(token(cursor), message, "move a part into `branches`, or optimize the build")
}

pub(super) fn too_many(cursor: Cursor<'_>) -> SyntaxError {
    let message = "the file holds more than the limit of 1,500,000 values and names";
    SyntaxError::new(token(cursor), message, "a tree has at most 65,535 nodes and a million terms")
}

/// An error before the first value, where ron reads comments and `#![enable(...)]`.
pub(super) fn in_header(text: &str, error: &ron::Error) -> SyntaxError {
    let mut cursor = Cursor { text, at: 0 };
    cursor.peek();
    let stray = stray(cursor).filter(|_| !cursor.rest().starts_with("#!"));
    stray.unwrap_or_else(|| SyntaxError::new(token(cursor), error.to_string(), "this is not RON"))
}

/// An error that ron found first, at byte `at`.
pub(super) fn from_ron(state: &ParseState<'_>, at: usize, error: &ron::Error) -> SyntaxError {
    let mut cursor = state.cursor;
    match error {
        ron::Error::InvalidEscape(_) => {
            let start = cursor.text[..at].rfind('\\').unwrap_or(cursor.at);
            let help = "write `\\\\` for a backslash; in a path, `/` works everywhere";
            SyntaxError::new(
                (start..at).into(),
                "this is not an escape that a string can hold",
                help,
            )
        }
        ron::Error::ExpectedStructName(_) => SyntaxError::new(
            token(cursor),
            "with `explicit_struct_names`, a name must come before this `(`",
            "write the name, as in `Tree(...)`, or remove the extension",
        ),
        _ if cursor.at_string() => open_string(cursor.at),
        ron::Error::SuggestRawIdentifier(word) => {
            SyntaxError::new(token(cursor), format!("`{word}` is not a name"), EXPRESSION)
        }
        _ => {
            // ron skips comments ahead of the cursor, which may still be before the last value.
            if matches!(error, ron::Error::UnclosedBlockComment | ron::Error::UnexpectedChar(_)) {
                cursor.take(',');
            }
            cursor.peek();
            let message = match cursor.rest().chars().next() {
                Some(found) => format!("unexpected `{found}`"),
                None => format!("this is not valid RON: {error}"),
            };
            let here = Cursor { at, ..cursor };
            (stray(cursor).or_else(|| unclosed(state, here)))
                .unwrap_or_else(|| SyntaxError::new(token(cursor), message, EXPRESSION))
        }
    }
}
