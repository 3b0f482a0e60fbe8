//! Text that is out of its place: without the indentation and the line ends that it had there.

use std::ops::Range;

use super::comments::Extent;
use super::draft::range;
use super::lines;
use crate::editing::elements::bytes;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode, SyntaxToken};

/// The comments of an element.
#[derive(Clone, Default, PartialEq)]
pub struct Comments {
    /// Each on a line of its own. An empty one is a blank line.
    pub above: Vec<String>,
    pub after: Option<String>,
}

impl Comments {
    pub fn of(extent: &Extent) -> Self {
        let texts = |all: &[SyntaxToken]| all.iter().map(|it| it.text().into()).collect::<Vec<_>>();
        let (mut above, mut after) = (texts(&extent.above), texts(&extent.after));
        if after.len() > 1 {
            above.append(&mut after);
        }
        Self { above, after: after.pop() }
    }

    pub fn is_empty(&self) -> bool {
        self.above.is_empty() && self.after.is_none()
    }

    /// Puts `earlier` ones above these.
    pub fn add_above(&mut self, earlier: Self) {
        match (&self.after, earlier.after) {
            (None, after) => self.after = after,
            (Some(_), after) => drop(self.above.splice(..0, after)),
        }
        self.above.splice(..0, earlier.above);
    }
}

/// A value or an element, with its comments.
#[derive(Clone, Default)]
pub struct Piece {
    pub comments: Comments,
    /// At least one. A string or a comment that spans lines is all in one of them, as it was.
    pub lines: Vec<String>,
}

impl Piece {
    /// `code` is one line.
    pub fn new(code: impl Into<String>) -> Self {
        Self { comments: Comments::default(), lines: vec![code.into()] }
    }

    /// A value or an element, without the comments around it.
    pub fn code(text: &str, node: &SyntaxNode) -> Self {
        let (mut done, mut line, mut outer) = (Vec::new(), String::new(), None);
        for token in node.descendants_with_tokens().filter_map(|it| it.into_token()) {
            if token.kind() != Kind::Whitespace {
                line += token.text();
                continue;
            }
            let mut parts = lines::split(token.text());
            line += parts.next().unwrap_or_default();
            for blanks in parts {
                let outer =
                    *outer.get_or_insert_with(|| lines::indentation(text, range(node).start).len());
                done.push(line.trim_end().to_owned());
                line = blanks.chars().skip(outer).collect();
            }
        }
        done.push(line);
        Self { comments: Comments::default(), lines: done }
    }

    /// Each part of `whole`, which is an element and the value in it that is wanted. Comments that
    /// belong to none of them go with the next, and those after the last are given apart.
    pub fn parts(
        text: &str,
        whole: &SyntaxNode,
        parts: &[(SyntaxNode, SyntaxNode)],
    ) -> (Vec<Self>, Vec<String>) {
        let tokens = whole.descendants_with_tokens().filter_map(|it| it.into_token());
        let comments: Vec<_> = tokens.filter(|token| token.kind() == Kind::Comment).collect();
        let within = |span: Range<usize>| {
            let before = |at| comments.partition_point(|it| bytes(it.text_range()).start < at);
            let found = &comments[before(span.start)..before(span.end.max(span.start))];
            found.iter().map(|comment| comment.text().to_owned())
        };
        let (mut pieces, mut done) = (Vec::new(), range(whole).start);
        for (element, value) in parts {
            let (extent, outer, inner) = (Extent::of(text, element), range(element), range(value));
            let mut comments = Comments::of(&extent);
            comments.above.splice(..0, within(done..extent.range.start));
            comments
                .above
                .extend(within(outer.start..inner.start).chain(within(inner.end..outer.end)));
            pieces.push(Self { comments, ..Self::code(text, value) });
            done = extent.range.end;
        }
        (pieces, within(done..range(whole).end).collect())
    }

    pub fn between(mut self, before: &str, after: &str) -> Self {
        self.lines[0].insert_str(0, before);
        self.lines.last_mut().into_iter().for_each(|last| last.push_str(after));
        self
    }

    /// Its code, where `line_break` is a line end and the indentation after it.
    pub fn written(&self, line_break: &str) -> String {
        join(self.lines.iter().cloned(), line_break)
    }

    /// Its comments, its code and its comma, on lines of their own.
    pub fn written_whole(&self, line_break: &str) -> String {
        let after = self.comments.after.as_ref().map_or(",".into(), |it| format!(", {it}"));
        let lines = self.clone().between("", &after).lines;
        join(self.comments.above.iter().cloned().chain(lines), line_break)
    }
}

/// A blank line gets no indentation.
pub fn join(lines: impl IntoIterator<Item = String>, line_break: &str) -> String {
    let mut text = String::new();
    for (number, line) in lines.into_iter().enumerate() {
        if number > 0 {
            text += if line.is_empty() {
                line_break.trim_end_matches(lines::BLANKS)
            } else {
                line_break
            };
        }
        text += &line;
    }
    text
}
