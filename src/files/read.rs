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
        Self::decode_verbatim(path, &bytes, Self::RON_LIMIT, None)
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
}
