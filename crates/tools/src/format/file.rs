//! Formatting a file's bytes, in the encoding that it was saved in.

use std::io::{self, Read};
use std::path::Path;

use ronwood::Error;
use ronwood::tools::Source;

use super::{MOST_BYTES, format, too_large};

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
        let is_saved_as = |unit: fn(u16) -> [u8; 2]| {
            before.encode_utf16().flat_map(unit).eq(contents.iter().copied())
        };
        let bytes =
            match [u16::to_le_bytes, u16::to_be_bytes].into_iter().find(|&it| is_saved_as(it)) {
                Some(unit) => {
                    // Without a mark, only a zero byte in the first character shows UTF-16.
                    let needs_mark = after.starts_with(|c| c > '\u{ff}' && c != '\u{feff}');
                    let mark = needs_mark.then_some(0xfeff);
                    mark.into_iter().chain(after.encode_utf16()).flat_map(unit).collect()
                }
                None => after.clone().into_bytes(),
            };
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
