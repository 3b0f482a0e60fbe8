//! Offsets in a text as it was given, and in the `Source` that was made of it.

use std::ops::Range;

use ronwood::tools::Span;

/// The bytes that a `Source` drops: the byte-order mark, and the `\r` of each `\r\n`.
#[derive(Clone, Default)]
pub(crate) struct OffsetMap {
    mark: usize,
    /// The offset of each `\r\n`: in the text, and in the source.
    line_ends: Vec<(usize, usize)>,
}

impl OffsetMap {
    pub fn of(text: &str) -> Self {
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        let line_ends = text.match_indices("\r\n").enumerate();
        let line_ends = line_ends.map(|(before, (at, _))| (at, at - mark - before)).collect();
        Self { mark, line_ends }
    }

    pub fn in_text(&self, offset: u32) -> usize {
        let offset = offset as usize;
        offset + self.mark + self.line_ends.partition_point(|end| end.1 < offset)
    }

    pub fn in_source(&self, offset: usize) -> usize {
        offset.saturating_sub(self.mark) - self.line_ends.partition_point(|end| end.0 < offset)
    }

    pub fn range(&self, span: Span) -> Range<usize> {
        self.in_text(span.start)..self.in_text(span.end)
    }
}
