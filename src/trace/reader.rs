//! Reading a trace a line at a time, and telling one that was cut short from a damaged one.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::Deserialize;

use super::format::{Line, VERSION};
use crate::error::{Error, ErrorKind, Result};
use crate::signature::Signatures;
use crate::source::Source;

const LINE_LIMIT_MIB: u64 = 32;

/// Where a trace is read from.
#[derive(Clone)]
pub(super) struct TraceSource {
    pub path: PathBuf,
    /// If given, they stand for the file.
    pub bytes: Option<Arc<[u8]>>,
}

impl TraceSource {
    /// False for a pipe.
    pub(super) fn can_be_read_twice(&self) -> bool {
        self.bytes.is_some() || self.path.is_file()
    }
}

impl fmt::Debug for TraceSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

pub(super) struct TraceReader {
    pub source: TraceSource,
    input: Box<dyn BufRead>,
    /// The line last read, and its number.
    pub text: Vec<u8>,
    pub line: u64,
}

/// The first two lines.
pub(super) struct Header {
    pub version: u32,
    pub tree: String,
    pub tasks: Signatures,
}

/// All that every version's first line is sure to have.
#[derive(Deserialize)]
struct Trace {
    version: u32,
}

impl TraceReader {
    pub(super) fn open(source: &TraceSource) -> Result<(Self, Header)> {
        let unreadable = |cause| Error::io("read", &source.path, &cause);
        match &source.bytes {
            Some(bytes) => Self::over(source, Box::new(Cursor::new(bytes.clone()))),
            None => Self::over(source, Box::new(File::open(&source.path).map_err(unreadable)?)),
        }
    }

    pub(super) fn over(source: &TraceSource, input: Box<dyn Read>) -> Result<(Self, Header)> {
        let unreadable = |cause| Error::io("read", &source.path, &cause);
        let mut file = BufReader::new(input);
        let sniffed = Source::sniff(file.fill_buf().map_err(unreadable)?);
        let utf16 = sniffed.map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(utf16)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(file);
        let mut reader = Self {
            source: source.clone(),
            input: Box::new(BufReader::new(decoded)),
            text: Vec::new(),
            line: 0,
        };

        let header = reader.parse(|text| match ron::from_str::<Trace>(text) {
            Ok(Trace { version }) if version > VERSION => Ok(Err(version)),
            Ok(Trace { version: 0 }) => Err("there is no version 0".into()),
            _ => match parse_line(text) {
                Ok(Line::Trace { version, tree }) => Ok(Ok((version, tree))),
                _ => Err("it does not begin with `Trace(version: 2, tree: \"...\")`".into()),
            },
        })?;
        let (version, tree) = header.ok_or_else(|| reader.missing_header())?.map_err(|version| {
            reader.error(ErrorKind::Format, format!("the trace has version {version}, from a newer Ronwood; this one reads up to version {VERSION}"))
        })?;
        let in_signatures = |error: Error| match error.diagnostics().first() {
            Some(first) => format!("at column {}: {}", first.column(), first.message()),
            None => error.message().to_owned(),
        };
        let tasks = reader.parse(|text| Signatures::parse(text).map_err(in_signatures))?;
        let tasks = tasks.ok_or_else(|| reader.missing_header())?;
        Ok((reader, Header { version, tree, tasks }))
    }

    /// `None` at the end of the file, and for a last line that is not whole.
    pub(super) fn next(&mut self) -> Result<Option<Line>> {
        self.parse(parse_line)
    }

    fn parse<T>(&mut self, parse: impl Fn(&str) -> Result<T, String>) -> Result<Option<T>> {
        loop {
            if !self.read_line()? {
                return Ok(None);
            }
            let content = self.text.trim_ascii();
            if content.is_empty() || content.starts_with(b"//") {
                continue;
            }
            let parsed = str::from_utf8(&self.text)
                .map_err(|_| "the line is not UTF-8".to_owned())
                .and_then(&parse);
            return match parsed {
                Ok(parsed) => Ok(Some(parsed)),
                Err(_) if !self.text.ends_with(b"\n") => Ok(None),
                Err(cause) => Err(self.damaged(cause)),
            };
        }
    }

    /// Fills `text` with a line, ended by `\n` however the file ends it. False at the file's end.
    fn read_line(&mut self) -> Result<bool> {
        self.text.clear();
        loop {
            let buffer = self
                .input
                .fill_buf()
                .map_err(|cause| Error::io("read", &self.source.path, &cause))?;
            let end = memchr::memchr2(b'\r', b'\n', buffer);
            let (taken, ended_by) = (end.unwrap_or(buffer.len()), end.map(|end| buffer[end]));
            let at_end = buffer.is_empty();
            self.text.extend_from_slice(&buffer[..taken]);
            self.input.consume(taken + usize::from(end.is_some()));
            if self.text.len() as u64 > LINE_LIMIT_MIB << 20 {
                self.line += 1;
                return Err(self.error(
                    ErrorKind::Limit,
                    format!("the line is longer than the limit of {LINE_LIMIT_MIB} MiB"),
                ));
            }
            if ended_by == Some(b'\r')
                && self.input.fill_buf().is_ok_and(|next| next.starts_with(b"\n"))
            {
                self.input.consume(1);
            }
            if end.is_some() || at_end {
                self.text.extend(end.map(|_| b'\n'));
                self.line += u64::from(!self.text.is_empty());
                return Ok(!self.text.is_empty());
            }
        }
    }

    /// An error about the line last read.
    pub(super) fn error(&self, kind: ErrorKind, message: impl Display) -> Error {
        Error::new(
            kind,
            format!("{}:{}:1: {message}", self.source.path.display(), self.line.max(1)),
        )
    }

    pub(super) fn damaged(&self, cause: impl Display) -> Error {
        self.error(ErrorKind::Format, format!("the trace is damaged: {cause}"))
    }

    pub(super) fn missing_header(&self) -> Error {
        self.error(ErrorKind::Format, "this is no trace, or it was cut short before its first tick")
    }
}

fn parse_line(text: &str) -> Result<Line, String> {
    ron::from_str(text).map_err(|error| {
        let cause: &dyn Display = match &error.code {
            ron::Error::ExceededRecursionLimit => &"brackets nest deeper than the limit for a line",
            code => code,
        };
        format!("at column {}: {cause}", error.span.start.col)
    })
}
