//! The decoded text of a file, and places in it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::Diagnostic;
use crate::error::{Error, ErrorKind, Result};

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
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new(Contents { path: path.into(), text, line_starts: OnceLock::new() }))
    }

    /// Reads a RON file from disk.
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = Self::read_bytes(path, Self::RON_LIMIT);
        let bytes = bytes.map_err(|cause| Error::io("read", path, &cause))?;
        Self::decode(path, &bytes, Self::RON_LIMIT, None)
    }

    /// Reads at most one byte more than `limit_mib`: enough for `decode` to refuse the file.
    pub(crate) fn read_bytes(path: &Path, limit_mib: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take((limit_mib << 20) as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark, or else `declared`.
    pub(crate) fn decode(
        path: &Path,
        bytes: &[u8],
        limit_mib: usize,
        declared: Option<&'static Encoding>,
    ) -> Result<Self> {
        Ok(Self::new(path, &Self::decode_verbatim(path, bytes, limit_mib, declared)?))
    }

    /// As [`decode`](Self::decode), but keeps the byte-order mark and the line ends.
    pub(crate) fn decode_verbatim(
        path: &Path,
        bytes: &[u8],
        limit_mib: usize,
        declared: Option<&'static Encoding>,
    ) -> Result<String> {
        if bytes.len() > limit_mib << 20 {
            let path = path.display();
            let message = format!("{path}: the file is larger than the limit of {limit_mib} MiB");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        let encoding = Self::sniff(bytes).map_or(declared.unwrap_or(UTF_8), |(found, _)| found);
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or(0));
        let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, true);
        if result == DecoderResult::InputEmpty {
            return Ok(text);
        }
        let source = Self::new(path, &text);
        let end = source.text().len();
        let message = format!("the file is not valid {} from here on", encoding.name());
        let error = Diagnostic::error(&source, (end..end).into(), message);
        Err(Error::invalid(vec![error.with_help("save it as UTF-8")]))
    }

    /// The encoding that a file's first bytes show, and the length of its byte-order mark.
    pub(crate) fn sniff(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
        Encoding::for_bom(bytes).or(match bytes {
            [1..=255, 0, ..] => Some((UTF_16LE, 0)),
            [0, 1..=255, ..] => Some((UTF_16BE, 0)),
            _ => None,
        })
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
