//! Writing text in the encoding that its file was saved in.

use std::path::Path;

use ronwood::Error;
use ronwood::tools::{Source, decode_map, has_ending, map_encoding};

#[derive(Clone, Copy, Default)]
pub(crate) enum Encoding {
    #[default]
    Utf8,
    Utf16(fn(u16) -> [u8; 2]),
    /// One that a map declares.
    Legacy(&'static encoding_rs::Encoding),
}

impl Encoding {
    /// The text of any of our files, with its byte-order mark and line ends.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<(String, Self), Error> {
        let (text, declared) = match has_ending(path, ".ron") {
            true => (Source::decode_ron(path, Ok(bytes.into()))?, None),
            false => (decode_map(path, bytes)?, map_encoding(path, bytes)?),
        };
        let encoding = match (Self::of(&text, bytes), declared) {
            (Self::Utf8, Some(declared)) if !text.starts_with('\u{feff}') => Self::Legacy(declared),
            (found, _) => found,
        };
        Ok((text, encoding))
    }

    /// The form of Unicode in which `bytes` hold `text`.
    pub fn of(text: &str, bytes: &[u8]) -> Self {
        let is_saved_as = |unit: &fn(u16) -> [u8; 2]| {
            !text.is_empty() && text.encode_utf16().flat_map(unit).eq(bytes.iter().copied())
        };
        [u16::to_le_bytes, u16::to_be_bytes]
            .into_iter()
            .find(is_saved_as)
            .map_or(Self::Utf8, Self::Utf16)
    }

    /// What a legacy encoding lacks is written as XML's character references.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16(unit) => {
                // Without a mark, only a zero byte in the first character shows UTF-16.
                let needs_mark = text.starts_with(|c| c > '\u{ff}' && c != '\u{feff}');
                let mark = needs_mark.then_some(0xfeff);
                mark.into_iter().chain(text.encode_utf16()).flat_map(unit).collect()
            }
            Self::Legacy(encoding) => encoding.encode(text).0.into(),
        }
    }
}
