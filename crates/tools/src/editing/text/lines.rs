//! The lines of a text, whichever way they end.

pub const BLANKS: [char; 2] = [' ', '\t'];
const ENDS: [char; 2] = ['\n', '\r'];
const MARK: char = '\u{feff}';

/// The text's lines, without their ends. The last may be empty.
pub fn split(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|part| part.split(ENDS))
}

pub fn count_ends(text: &str) -> usize {
    split(text).count() - 1
}

/// Where the line that holds `at` begins.
pub fn start(text: &str, at: usize) -> usize {
    let first = || at - text[..at].trim_start_matches(MARK).len();
    text[..at].rfind(ENDS).map_or_else(first, |end| end + 1)
}

/// The blanks at the beginning of the line that holds `at`.
pub fn indentation(text: &str, at: usize) -> &str {
    let line = &text[start(text, at)..at];
    &line[..line.len() - line.trim_start_matches(BLANKS).len()]
}

/// Whether only blanks are before `at` on its line.
pub fn is_first(text: &str, at: usize) -> bool {
    let before = text[..at].trim_end_matches(BLANKS);
    before.ends_with(ENDS) || before.trim_start_matches(MARK).is_empty()
}

/// Where the next line begins, if only blanks are after `at` on its own.
pub fn next(text: &str, at: usize) -> Option<usize> {
    let rest = text[at..].trim_start_matches(BLANKS);
    let rest = rest.strip_prefix("\r\n").or_else(|| rest.strip_prefix(ENDS))?;
    Some(text.len() - rest.len())
}

/// Where the line before the one that begins at `line` begins, if it is blank.
pub fn blank_before(text: &str, line: usize) -> Option<usize> {
    let before = text[..line].strip_suffix("\r\n").or_else(|| text[..line].strip_suffix(ENDS))?;
    is_first(text, before.len()).then(|| start(text, before.len()))
}

/// Finds the line of any offset.
pub struct LineNumbers(Vec<usize>);

impl LineNumbers {
    pub fn of(text: &str) -> Self {
        let is_end = |&(at, _): &(usize, &str)| !text[at..].starts_with("\r\n");
        Self(text.match_indices(ENDS).filter(is_end).map(|(at, _)| at).collect())
    }

    /// Counted from 1.
    pub fn at(&self, offset: usize) -> usize {
        1 + self.0.partition_point(|&end| end < offset)
    }
}
