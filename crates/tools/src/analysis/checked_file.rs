//! One RON file, with what every check that reaches it has found.

use std::ops::Range;

use super::answers::FileAnalysis;
use super::symbol::{LeftOutPort, Occurrence};
use crate::FileKind;
use crate::syntax::SyntaxNode;

/// A RON file at one moment. Its lists are in the order of the text, without repeats.
pub struct CheckedFile {
    /// What it was read as.
    pub kind: FileKind,
    /// Its text.
    pub text: String,
    /// The root of its syntax tree.
    pub syntax: SyntaxNode,
    /// The names in it.
    pub occurrences: Vec<Occurrence>,
    /// The strings that are expressions, with their quotes.
    pub expressions: Vec<Range<usize>>,
    /// The ports that its calls leave to their default keys.
    pub left_out: Vec<LeftOutPort>,
}

impl CheckedFile {
    /// `None` if there is no analysis.
    pub(super) fn of(text: String, syntax: SyntaxNode, all: &[&FileAnalysis]) -> Option<Self> {
        let mut occurrences: Vec<_> = all.iter().flat_map(|file| &file.occurrences).collect();
        occurrences.sort_by_key(|it| (it.range.start, it.is_implied, &it.symbol, it.role));
        occurrences.dedup();
        let mut expressions: Vec<_> = all.iter().flat_map(|it| it.expressions.clone()).collect();
        expressions.sort_by_key(|string| string.start);
        expressions.dedup();
        let mut left_out: Vec<_> = all.iter().flat_map(|file| &file.left_out).collect();
        left_out.sort_by_key(|it| (it.call.start, it.position, it.port.name()));
        left_out.dedup();
        Some(Self {
            kind: all.first()?.kind,
            text,
            syntax,
            occurrences: occurrences.into_iter().cloned().collect(),
            expressions,
            left_out: left_out.into_iter().cloned().collect(),
        })
    }

    /// The names that are written at a byte offset, or end there. One word can be several.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Occurrence> {
        let is_there = move |it: &&Occurrence| (it.range.start..=it.range.end).contains(&offset);
        self.occurrences.iter().filter(|found| !found.is_implied).filter(is_there)
    }

    /// The names that begin within `range`, also those that are only implied.
    pub fn within(&self, range: Range<usize>) -> &[Occurrence] {
        let before = |offset| self.occurrences.partition_point(|it| it.range.start < offset);
        &self.occurrences[before(range.start)..before(range.end.max(range.start))]
    }

    /// Whether it is a tree or a part.
    pub fn has_nodes(&self) -> bool {
        matches!(self.kind, FileKind::Tree | FileKind::Part)
    }
}
