//! Byte offsets, and the protocol's positions: lines, and UTF-16 units within a line.

use std::ops::Range;

use lsp_types::Position;

pub struct Lines {
    /// Each line without its end, which is `\n`, `\r\n` or `\r`.
    lines: Vec<Range<usize>>,
    /// Each character outside ASCII, with how many UTF-16 units come before its end.
    wide: Vec<(Range<usize>, usize)>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let (mut lines, mut wide, mut start, mut units) = (Vec::new(), Vec::new(), 0, 0);
        for (at, c) in text.char_indices() {
            units += c.len_utf16();
            match c {
                '\n' if text[..at].ends_with('\r') => start = at + 1,
                '\n' | '\r' => lines.push(std::mem::replace(&mut start, at + 1)..at),
                _ if !c.is_ascii() => wide.push((at..at + c.len_utf8(), units)),
                _ => {}
            }
        }
        lines.push(start..text.len());
        Self { lines, wide }
    }

    /// For a file on the disk, which an editor would show without its byte-order mark.
    pub fn of_stored(text: &str) -> Self {
        let mut lines = Self::of(text);
        lines.lines[0].start = if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        lines
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = self.wide.partition_point(|(bytes, _)| bytes.end <= offset);
        self.wide[..passed].last().map_or(offset, |(bytes, units)| units + offset - bytes.end)
    }

    pub fn position(&self, offset: usize) -> Position {
        let line = self.lines.partition_point(|line| line.start <= offset).saturating_sub(1);
        let Range { start, end } = self.lines[line];
        let units = self.units_before(offset.clamp(start, end)) - self.units_before(start);
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, bytes: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// A position past the end of its line or of the text is that end, and one within a
    /// character is its start.
    pub fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines.get(position.line as usize) else {
            return self.lines[self.lines.len() - 1].end;
        };
        let wanted = self.units_before(line.start) + position.character as usize;
        let passed = self.wide.partition_point(|&(_, units)| units <= wanted);
        let last = self.wide[..passed].last();
        let offset = last.map_or(wanted, |(bytes, units)| bytes.end + wanted - units);
        let next = self.wide.get(passed).map_or(line.end, |(bytes, _)| bytes.start);
        offset.min(next).min(line.end)
    }

    pub fn bytes(&self, range: lsp_types::Range) -> Range<usize> {
        let (start, end) = (self.offset(range.start), self.offset(range.end));
        start.min(end)..start.max(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf_16_units_after_any_line_end() {
        let text = "a\r\né😀b\rc\n\n語";
        let lines = Lines::of(text);
        let expected =
            [("a", 0, 0), ("é", 1, 0), ("😀", 1, 1), ("b", 1, 3), ("c", 2, 0), ("語", 4, 0)];
        for (letter, line, character) in expected {
            let (offset, position) = (text.find(letter).unwrap(), Position::new(line, character));
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
    }

    #[test]
    fn a_position_that_is_not_in_the_text_becomes_the_nearest_that_is() {
        let lines = Lines::of("😀\r\nb");
        let offsets = [(0, 1), (0, 9), (1, u32::MAX), (u32::MAX, 0)];
        assert_eq!(offsets.map(|(line, at)| lines.offset(Position::new(line, at))), [0, 4, 7, 7]);
    }

    #[test]
    fn the_byte_order_mark_of_a_stored_file_takes_no_column() {
        assert_eq!(Lines::of_stored("\u{feff}ab").position(4), Position::new(0, 1));
        assert_eq!(Lines::of("\u{feff}ab").position(4), Position::new(0, 2));
    }
}
