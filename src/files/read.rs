//! Reading a text file however it was saved.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, ErrorKind, Result};
use crate::source::{Diagnostic, Source};

impl Source {
    /// Reads a RON file from disk.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, &Self::decode_ron(path, Self::read_bytes(path, Self::RON_LIMIT))?))
    }

    /// The text of a RON file, with its byte-order mark and line ends, from an attempt to read it.
    pub fn decode_ron(path: &Path, read: io::Result<Vec<u8>>) -> Result<String> {
        let bytes = read.map_err(|cause| Error::io("read", path, &cause))?;
        Self::decode_verbatim(path, &bytes, Self::RON_LIMIT)
    }

    /// Reads at most one byte more than `limit_mib`: enough for `decode` to refuse the file.
    pub(crate) fn read_bytes(path: &Path, limit_mib: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?.take((limit_mib << 20) as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte-order mark.
    pub(crate) fn decode(path: &Path, bytes: &[u8], limit_mib: usize) -> Result<Self> {
        Ok(Self::new(path, &Self::decode_verbatim(path, bytes, limit_mib)?))
    }

    /// As [`decode`](Self::decode), but keeps the byte-order mark and the line ends.
    ///
    /// It uses `std`, because any of `encoding_rs`'s decoders links the tables of them all.
    pub(crate) fn decode_verbatim(path: &Path, bytes: &[u8], limit_mib: usize) -> Result<String> {
        check_size(path, bytes, limit_mib)?;
        let encoding = Self::sniff(bytes).map_or(UTF_8, |(found, _)| found);
        if encoding == UTF_8 {
            return str::from_utf8(bytes).map(String::from).map_err(|cause| {
                not_valid(path, &String::from_utf8_lossy(&bytes[..cause.valid_up_to()]), encoding)
            });
        }
        let unit = if encoding == UTF_16LE { u16::from_le_bytes } else { u16::from_be_bytes };
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut text = String::new();
        let decoded = char::decode_utf16(pairs.iter().copied().map(unit))
            .try_for_each(|next| next.map(|next| text.push(next)));
        if decoded.is_ok() && odd_byte.is_empty() {
            return Ok(text);
        }
        Err(not_valid(path, &text, encoding))
    }

    /// As [`decode_verbatim`](Self::decode_verbatim), but by `declared` unless the first bytes say
    /// otherwise.
    pub(crate) fn decode_declared(
        path: &Path,
        bytes: &[u8],
        limit_mib: usize,
        declared: Option<&'static Encoding>,
    ) -> Result<String> {
        let Some(encoding) = declared.filter(|_| Self::sniff(bytes).is_none()) else {
            return Self::decode_verbatim(path, bytes, limit_mib);
        };
        check_size(path, bytes, limit_mib)?;
        let mut decoder = encoding.new_decoder_without_bom_handling();
        let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
        let mut text = String::with_capacity(room.unwrap_or(0));
        match decoder.decode_to_string_without_replacement(bytes, &mut text, true) {
            (DecoderResult::InputEmpty, _) => Ok(text),
            _ => Err(not_valid(path, &text, encoding)),
        }
    }

    /// The encoding that a file's first bytes show, and the length of its byte-order mark.
    pub(crate) fn sniff(bytes: &[u8]) -> Option<(&'static Encoding, usize)> {
        Encoding::for_bom(bytes).or(match bytes {
            [1..=255, 0, ..] => Some((UTF_16LE, 0)),
            [0, 1..=255, ..] => Some((UTF_16BE, 0)),
            _ => None,
        })
    }
}

fn check_size(path: &Path, bytes: &[u8], limit_mib: usize) -> Result<()> {
    if bytes.len() <= limit_mib << 20 {
        return Ok(());
    }
    let message =
        format!("{}: the file is larger than the limit of {limit_mib} MiB", path.display());
    Err(Error::new(ErrorKind::Limit, message))
}

/// `valid` is the text before the fault.
fn not_valid(path: &Path, valid: &str, encoding: &'static Encoding) -> Error {
    let source = Source::new(path, valid);
    let end = source.text().len();
    let message = format!("the file is not valid {} from here on", encoding.name());
    let error = Diagnostic::error(&source, (end..end).into(), message);
    Error::invalid(vec![error.with_help("save it as UTF-8")])
}

#[cfg(test)]
mod tests {
    use rand_pcg::Pcg32;
    use rand_pcg::rand_core::Rng;

    use super::*;

    #[test]
    fn any_bytes_decode_as_they_do_with_encoding_rs() {
        const BYTES: [u8; 12] =
            [0, b'a', b'\n', 0x80, 0xbb, 0xbf, 0xc3, 0xd8, 0xdc, 0xef, 0xfe, 0xff];
        let (mut random, path) = (Pcg32::new(1, 0), Path::new("t.ron"));
        for length in (0..20_000).map(|case| case % 9) {
            let bytes: Vec<u8> =
                (0..length).map(|_| BYTES[random.next_u32() as usize % 12]).collect();
            let encoding = Source::sniff(&bytes).map_or(UTF_8, |(found, _)| found);
            let mut text = String::with_capacity(64);
            let (result, _) = (encoding.new_decoder_without_bom_handling())
                .decode_to_string_without_replacement(&bytes, &mut text, true);
            let expected = match result {
                DecoderResult::InputEmpty => Ok(text),
                _ => Err(not_valid(path, &text, encoding).to_string()),
            };
            let decoded = Source::decode_verbatim(path, &bytes, 1).map_err(|it| it.to_string());
            assert_eq!(decoded, expected, "{bytes:x?}");
        }
    }
}
