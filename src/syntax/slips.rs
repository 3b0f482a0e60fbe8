//! What to tell a designer when the text is not RON.

use super::Syntax;
use super::cursor::{Cursor, is_word};
use super::parse::Pass;
use crate::source::{Diagnostic, Source, Span};

pub(super) struct Slip {
    span: Span,
    message: String,
    help: String,
    pub too_deep: bool,
}

impl Slip {
    fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into(), too_deep: false }
    }

    pub(super) fn into_diagnostic(self, source: &Source) -> Diagnostic {
        Diagnostic::error(source, self.span, self.message).with_help(self.help)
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

fn line(text: &str, at: usize) -> usize {
    text[..at].matches('\n').count() + 1
}

/// A character that is wrong wherever it stands.
fn stray(cursor: Cursor<'_>) -> Option<Slip> {
    let slip = |message: &str, help: &str| Some(Slip::new(token(cursor), message, help));
    match cursor.rest().chars().next()? {
        '\'' | '`' => slip("a string needs double quotes", "write it as \"text\""),
        '“' | '”' | '„' | '‘' | '’' | '«' | '»' => {
            slip("this is a curly quote", "type a straight one, \", in its place")
        }
        '–' | '—' | '−' => slip("this is a dash, not a minus sign", "type `-` in its place"),
        ';' => slip("`;` does not separate values", "write `,`"),
        '#' => slip("`#` does not start a comment", "write `//`"),
        '=' => slip("expected `:`, found `=`", "write `name: value`"),
        '<' if cursor.text[..cursor.at].trim().is_empty() => {
            slip("this is XML, not RON", "maps are XML; trees, tasks and tests are RON")
        }
        '/' if cursor.rest().starts_with("/*") => {
            slip("this comment is never closed", "end it with `*/`; comments nest")
        }
        '\u{a0}' | '\u{202f}' => {
            slip("this is a non-breaking space", "type an ordinary space in its place")
        }
        c if c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}') => {
            slip(&format!("this is an invisible character, U+{:04X}", c as u32), "delete it")
        }
        _ => None,
    }
}

/// The end of the file or the wrong closing bracket, blamed on the bracket that is still open.
fn unclosed(pass: &Pass<'_>, cursor: Cursor<'_>) -> Option<Slip> {
    let (&opener, closer) = (pass.open.last()?, pass.closer()?);
    let help = match cursor.rest().chars().next() {
        None => format!("the file ends before its `{closer}`"),
        Some(found @ (')' | ']' | '}')) if found != closer => {
            format!(
                "expected `{closer}` before the `{found}` on line {}",
                line(cursor.text, cursor.at)
            )
        }
        _ => return None,
    };
    let message = format!("this `{}` is never closed", &cursor.text[opener..=opener]);
    Some(Slip::new((opener..opener + 1).into(), message, help))
}

/// A string that ran on to the opening quote of the next one.
fn runaway_string(pass: &Pass<'_>) -> Option<Slip> {
    let Cursor { text, at } = pass.cursor;
    let string = text[pass.last.range()].strip_prefix('"')?;
    let touching = at == pass.last.end as usize && !text[at..].starts_with([')', ']', '}']);
    let swallowed = string.trim_end_matches(['"', ' ']).ends_with([',', '(', '[', '{', ':']);
    (touching && (swallowed || string.contains('\n')))
        .then(|| open_string(pass.last.start as usize))
}

fn open_string(at: usize) -> Slip {
    Slip::new((at..at + 1).into(), "this string is never closed", "end it with `\"`")
}

fn misplaced(pass: &Pass<'_>) -> Option<Slip> {
    runaway_string(pass).or_else(|| unclosed(pass, pass.cursor)).or_else(|| stray(pass.cursor))
}

pub(super) fn not_a_value(pass: &Pass<'_>) -> Slip {
    let span = token(pass.cursor);
    misplaced(pass).unwrap_or_else(|| match &pass.cursor.text[span.range()] {
        "" => Slip::new(
            Span::default(),
            "the file is empty",
            "the smallest tree is `Tree(root: Idle)`",
        ),
        found => Slip::new(
            span,
            format!("expected a value, found `{found}`"),
            if found == "," { "give a value, or remove the extra comma" } else { EXPRESSION },
        ),
    })
}

const EXPRESSION: &str =
    "a value is a number, a string, a name or a list; an expression goes in quotes";

pub(super) fn after_element(pass: &Pass<'_>) -> Slip {
    let (cursor, last) = (pass.cursor, pass.last);
    let (span, next) = (token(cursor), cursor.rest().chars().next().unwrap_or_default());
    let before = &cursor.text[last.range()];
    let touching = cursor.at == last.end as usize;
    misplaced(pass).unwrap_or_else(|| match (next, pass.open.last(), pass.closer()) {
        (':', Some(&opener), Some(')')) if before.starts_with('"') => {
            let help = format!(
                "the name of an argument has no quotes, and a map goes in `{{}}`; see the `(` on line {}",
                line(cursor.text, opener)
            );
            Slip::new(last, "unexpected `:` after this string", help)
        }
        (':', Some(&opener), Some(')')) => {
            let help = format!(
                "name all of them or none; or close the `(` on line {} before this",
                line(cursor.text, opener)
            );
            Slip::new(last, MIXED, help)
        }
        (':', Some(&opener), Some(closer)) => {
            let line = line(cursor.text, opener);
            let help = format!("is a `,` missing, or the `{closer}` of the bracket on line {line}?");
            Slip::new(span, "unexpected `:`", help)
        }
        ('[' | '{', ..) if before.ends_with(is_word) && !before.starts_with(char::is_numeric) => {
            Slip::new(span, format!("expected `(` or `,` after `{before}`"), "arguments go in round brackets")
        }
        _ if touching && is_word(next) && before.starts_with(char::is_numeric) => {
            not_a_number(Cursor { at: last.start as usize, ..cursor })
        }
        _ if is_word(next) || matches!(next, '"' | '(' | '[' | '{' | '-' | '.') => {
            let end = cursor.text.floor_char_boundary((last.end as usize).saturating_sub(1));
            Slip::new((end..last.end as usize).into(), "a comma is missing after this", "add `,`")
        }
        _ => Slip::new(span, format!("expected `,`, found `{next}`"), EXPRESSION),
    })
}

pub(super) fn after_key(pass: &Pass<'_>) -> Slip {
    let help = "an entry of a map is `\"name\": value`";
    misplaced(pass).unwrap_or_else(|| Slip::new(pass.last, "expected `:` after this", help))
}

pub(super) fn not_a_field(pass: &Pass<'_>) -> Slip {
    let mut after = pass.cursor;
    let quoted = after.rest().starts_with('"');
    if quoted {
        after.take_string();
    } else {
        after.take_word();
    }
    let span = (pass.cursor.at..after.at).into();
    let next = after.peek();
    let lower = pass.cursor.rest().starts_with(char::is_lowercase);
    let found = misplaced(pass).or_else(|| stray(after));
    found.unwrap_or_else(|| match next {
        Some(':') if quoted => {
            Slip::new(span, "the name of an argument has no quotes", "write `name: value`")
        }
        Some(',') if after.at == pass.cursor.at => not_a_value(pass),
        _ if lower && !matches!(next, Some(',' | ')')) => {
            Slip::new(span, "expected `:` after this", "write `name: value`")
        }
        _ => Slip::new(token(pass.cursor), MIXED, "name all of them or none"),
    })
}

pub(super) fn not_a_number(cursor: Cursor<'_>) -> Slip {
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
    Slip::new(span, message, help)
}

pub(super) fn bytes(cursor: Cursor<'_>) -> Slip {
    let help = "write text as \"text\", with no `b`, and a byte as a number";
    Slip::new(token(cursor), "bytes are not supported", help)
}

pub(super) fn after_the_end(cursor: Cursor<'_>) -> Slip {
    stray(cursor).unwrap_or_else(|| {
        let help = if cursor.rest().starts_with(['{', '['])
            && cursor.text[..cursor.at].trim_end().ends_with(char::is_alphabetic)
        {
            "a name is followed by round brackets: `Tree(...)`"
        } else {
            "a file holds one value: remove this, or a closing bracket that comes too early"
        };
        Slip::new(token(cursor), "there is more after the end of the file's value", help)
    })
}

pub(super) fn too_deep(cursor: Cursor<'_>) -> Slip {
    let message = format!(
        "nested deeper than the limits of 100 levels in a tree and {} brackets in a file",
        Syntax::DEPTH_LIMIT
    );
    Slip { too_deep: true, ..Slip::new(token(cursor), message, "make it flatter") }
}

pub(super) fn too_many(cursor: Cursor<'_>) -> Slip {
    let message = "the file holds more than the limit of 1,500,000 values and names";
    Slip::new(token(cursor), message, "a tree has at most 65,535 nodes and a million terms")
}

/// A slip before the first value, where ron reads comments and `#![enable(...)]`.
pub(super) fn in_header(text: &str, error: &ron::Error) -> Slip {
    let mut cursor = Cursor { text, at: 0 };
    cursor.peek();
    let stray = stray(cursor).filter(|_| !cursor.rest().starts_with("#!"));
    stray.unwrap_or_else(|| Slip::new(token(cursor), error.to_string(), "this is not RON"))
}

/// A slip that ron found first, at byte `at`.
pub(super) fn from_ron(pass: &Pass<'_>, at: usize, error: &ron::Error) -> Slip {
    let mut cursor = pass.cursor;
    match error {
        ron::Error::InvalidEscape(_) => {
            let start = cursor.text[..at].rfind('\\').unwrap_or(cursor.at);
            let help = "write `\\\\` for a backslash; in a path, `/` works everywhere";
            Slip::new((start..at).into(), "this is not an escape that a string can hold", help)
        }
        ron::Error::ExpectedStructName(_) => Slip::new(
            token(cursor),
            "with `explicit_struct_names`, a name must come before this `(`",
            "write the name, as in `Tree(...)`, or remove the extension",
        ),
        _ if cursor.at_string() => open_string(cursor.at),
        ron::Error::SuggestRawIdentifier(word) => {
            Slip::new(token(cursor), format!("`{word}` is not a name"), EXPRESSION)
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
            (stray(cursor).or_else(|| unclosed(pass, here)))
                .unwrap_or_else(|| Slip::new(token(cursor), message, EXPRESSION))
        }
    }
}
