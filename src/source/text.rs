//! The decoded text of a file, and places in it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

/// A range of bytes in a [`Source`]'s text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}

impl Span {
    /// The span as an index into the text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A file's path and its text, in UTF-8 with `\n` line ends. Cheap to clone.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// The size limit of every RON file, in MiB.
    pub const RON_LIMIT: usize = 16;

    /// Takes text that is already decoded. Drops a byte-order mark and unifies line ends.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Self {
        let text = text.trim_start_matches('\u{feff}');
        let text = match text.contains('\r') {
            true => text.replace("\r\n", "\n").replace('\r', "\n"),
            false => text.to_owned(),
        };
        Self(Arc::new(Contents { path: path.into(), text, line_starts: OnceLock::new() }))
    }

    /// A handle that lives as long as this source or a clone of it, and does not keep the text.
    /// Its address tells this reading of the file from every other.
    #[cfg(feature = "watch")]
    pub(crate) fn downgrade(&self) -> std::sync::Weak<dyn Send + Sync + std::panic::RefUnwindSafe> {
        Arc::<Contents>::downgrade(&self.0)
    }

    /// The path that the file was loaded by.
    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text within `span`, or nothing if that is not a part of it.
    pub fn slice(&self, span: Span) -> &str {
        self.text().get(span.range()).unwrap_or_default()
    }

    /// The line of a byte offset, counted from 1, and the offset at which that line starts.
    pub fn line(&self, offset: u32) -> (usize, usize) {
        let starts = self.0.line_starts.get_or_init(|| {
            let breaks = self.text().match_indices('\n').map(|(at, _)| at as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1] as usize)
    }

    /// The line and the column (in characters) of a byte offset, both counted from 1.
    pub fn line_column(&self, offset: u32) -> (usize, usize) {
        let (line, start) = self.line(offset);
        let end = self.text().floor_char_boundary(offset as usize);
        (line, self.text()[start..end].chars().count() + 1)
    }

    /// `file:line:column`.
    pub fn place(&self, offset: u32) -> String {
        let (line, column) = self.line_column(offset);
        format!("{}:{line}:{column}", self.path().display())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.path()).finish()
    }
}
