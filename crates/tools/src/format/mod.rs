//! `ronwood fmt`: one style for trees, tests, scenes and tasks files.
//!
//! Only white space and the last comma in a pair of brackets ever change.
//!
//! 1. `read` turns the syntax tree's tokens into `layout`'s phrases and brackets.
//! 2. `layout` works out, from the inside out, the forms that each pair of brackets can take.
//! 3. `print` picks the form that fits, and `page` holds the lines and aligns their comments.
//!
//! The author's line breaks between elements stay, so this is no job for a pretty-printing library,
//! whose groups either fit or break everywhere.

mod file;
mod layout;
mod page;
mod print;
mod read;

use std::path::Path;

use ronwood::Error;
use ronwood::tools::{Report, Source, Span};

use crate::syntax::Parse;
pub use file::Formatted;
use page::MOST_BYTES;
pub use print::WIDTH;

/// Formats a whole file's `text`, which messages call `path`, or gives its syntax errors.
///
/// A byte-order mark stays. Every line gets the line end that most of them had.
pub fn format(path: impl AsRef<Path>, text: &str) -> Result<String, Error> {
    let source = Source::new(path.as_ref(), text);
    let parse = Parse::new(path, source.text());
    let mut errors = Report::default();
    parse.errors().iter().for_each(|error| errors.add(error.clone()));
    errors.finish()?;

    let mark = &text[..text.len() - text.trim_start_matches('\u{feff}').len()];
    let lines = print::items(&read::items(&parse.tree(), source.text()), 0);
    lines
        .map(|lines| [mark, &lines.replace('\n', line_end(text)), line_end(text)].concat())
        .filter(|formatted| formatted.len() <= MOST_BYTES)
        .ok_or_else(|| too_large(&source))
}

pub(crate) fn line_end(text: &str) -> &'static str {
    let both = text.matches("\r\n").count();
    let alone = |end: char| text.matches(end).count() - both;
    // Of equals, the last is taken.
    let counts = [("\r", alone('\r')), ("\r\n", both), ("\n", alone('\n'))];
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("\n", |(end, _)| end)
}

fn too_large(source: &Source) -> Error {
    let limit = Source::RON_LIMIT;
    let message = format!("formatted, the file would be larger than the limit of {limit} MiB");
    let mut report = Report::default();
    report.error(source, Span::default(), message, Some("split it, or make it flatter".into()));
    report.finish().expect_err("the report holds an error")
}
