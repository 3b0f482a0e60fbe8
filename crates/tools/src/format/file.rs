//! Formatting a file's bytes, in the encoding that it was saved in.

use std::io::{self, Read};
use std::path::Path;

use ronwood::Error;
use ronwood::tools::Source;

use super::{MOST_BYTES, format, too_large};
use crate::encoding::Encoding;

/// A file before and after formatting.
pub struct Formatted {
    /// The text as it was.
    pub before: String,
    /// The formatted text.
    pub after: String,
    /// The formatted text in the file's encoding.
    pub bytes: Vec<u8>,
}

impl Formatted {
    /// Reads all that a file may hold, and one byte more so that [`Formatted::of`] can refuse it.
    pub fn read(input: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        input.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Formats the `contents` of a file, which messages call `path`.
    pub fn of(path: &Path, contents: &[u8]) -> Result<Self, Error> {
        let before = Source::decode_ron(path, Ok(contents.into()))?;
        let after = format(path, &before)?;
        let bytes = Encoding::of(&before, contents).encode(&after);
        if bytes.len() > MOST_BYTES {
            return Err(too_large(&Source::new(path, &before)));
        }
        Ok(Self { before, after, bytes })
    }

    /// Whether formatting changes the file.
    pub fn differs(&self) -> bool {
        self.before != self.after
    }
}
