//! The text that has been printed, and the columns of its comments.

use std::iter::repeat_n;

use ronwood::tools::Source;
use unicode_width::UnicodeWidthStr;

use super::layout::{Gap, Token};

/// The most bytes that a file can have and still load.
pub(super) const MOST_BYTES: usize = Source::RON_LIMIT << 20;

/// A comment that the author may have lined up with those on the lines around it.
struct Placed {
    offset: usize,
    line: usize,
    column: usize,
    typed_column: usize,
    follows_code: bool,
}

pub(super) struct Page {
    /// It stops growing once it is past [`MOST_BYTES`].
    text: String,
    line: usize,
    column: usize,
    comments: Vec<Placed>,
}

impl Page {
    pub fn new(column: usize) -> Self {
        Self { text: String::new(), line: 0, column, comments: Vec::new() }
    }

    pub fn column(&self) -> usize {
        self.column
    }

    fn is_full(&self) -> bool {
        self.text.len() > MOST_BYTES
    }

    pub fn text(&mut self, text: &str) {
        match text.rsplit_once('\n') {
            Some((_, last_line)) => (self.line, self.column) = (self.line + 1, last_line.width()),
            None => self.column += text.width(),
        }
        if !self.is_full() {
            self.text.push_str(text);
        }
    }

    pub fn token(&mut self, token: &Token<'_>) {
        self.text(if token.is_line_comment() { token.text.trim_end() } else { token.text });
    }

    /// `indent` is for the new line, if the gap starts one.
    pub fn gap(&mut self, gap: Gap, indent: usize) {
        match gap {
            Gap::None => {}
            Gap::Space => self.text(" "),
            Gap::Line | Gap::BlankLine => {
                (0..=usize::from(gap == Gap::BlankLine)).for_each(|_| self.text("\n"));
                self.column = indent;
                if !self.is_full() {
                    self.text.extend(repeat_n(' ', indent));
                }
            }
        }
    }

    /// Adds a comment that is between elements.
    pub fn comment(&mut self, comment: &Token<'_>, follows_code: bool) {
        if comment.is_line_comment() {
            let Self { line, column, .. } = *self;
            let (offset, typed_column) = (self.text.len(), comment.column);
            self.comments.push(Placed { offset, line, column, typed_column, follows_code });
        }
        self.token(comment);
    }

    /// The text, unless it is too large. A comment after code, and those that the author put right
    /// below it, are in one column again.
    pub fn finish(self) -> Option<String> {
        let (mut text, mut done) = (String::with_capacity(self.text.len()), 0);
        let are_lined_up = |above: &Placed, below: &Placed| {
            above.line + 1 == below.line && above.typed_column == below.typed_column
        };
        for run in self.comments.chunk_by(are_lined_up) {
            let run = &run[run.iter().take_while(|comment| !comment.follows_code).count()..];
            let column = run.iter().map(|comment| comment.column).max().unwrap_or(0);
            for comment in run {
                text.push_str(&self.text[done..comment.offset]);
                text.extend(repeat_n(' ', column - comment.column));
                done = comment.offset;
                if text.len() > MOST_BYTES {
                    return None;
                }
            }
        }
        text.push_str(&self.text[done..]);
        (!self.is_full()).then_some(text)
    }
}
