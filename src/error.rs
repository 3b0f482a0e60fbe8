//! The one error type.

use std::fmt;
use std::io;
use std::path::Path;

use crate::source::{Diagnostic, Report, Severity};

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for code that needs to tell errors apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file holds mistakes. [`Error::diagnostics`] lists them with their places.
    Invalid,
    /// A file could not be read or written.
    Io,
    /// The tree has no key, event or port of that name.
    UnknownName,
    /// A value has the wrong type or is not finite.
    WrongType,
    /// The agent is gone, or the run that a ticket stands for has ended.
    Stale,
    /// A tree needs a task that the runtime lacks, or has with other ports.
    Unbound,
    /// A documented limit was reached.
    Limit,
    /// A trace or snapshot is damaged, or comes from a newer release.
    Format,
    /// A replay or a test did not go as recorded or expected.
    Mismatch,
    /// The call makes no sense in this state, such as dumping an agent that is not recorded.
    Usage,
    /// A task panicked in an earlier call, so the agents' state cannot be trusted.
    Poisoned,
}

/// An error. `Display` and `Debug` both give the full message, so `unwrap` and `?` in `main`
/// print something readable.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), diagnostics: Vec::new() }))
    }

    /// `doing` is a verb: "read", "write".
    pub(crate) fn io(doing: &str, path: &Path, cause: &io::Error) -> Self {
        // In RON, "parts\run.ron" holds a carriage return.
        let escaped = path.to_string_lossy().contains(['\r', '\n', '\t', '\0']);
        let help =
            if escaped { "; a backslash in it was read as an escape, so write `/`" } else { "" };
        Self::new(ErrorKind::Io, format!("cannot {doing} {}: {cause}{help}", path.display()))
    }

    pub(crate) fn invalid(diagnostics: Vec<Diagnostic>) -> Self {
        let first = diagnostics.iter().find(|found| found.severity() == Severity::Error);
        let message = first.map(Diagnostic::one_line).unwrap_or_default();
        Self(Box::new(Details { kind: ErrorKind::Invalid, message, diagnostics }))
    }

    /// The kind of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The message without source excerpts. For an invalid file, its first error.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Every error and warning found in an invalid file. Empty for other kinds.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }
}

impl Report {
    /// The warnings if there is no error, otherwise everything as one [`Error`]; in file order.
    pub fn finish(self) -> Result<Vec<Diagnostic>> {
        if self.errors() == 0 {
            Ok(self.into_sorted())
        } else {
            Err(Error::invalid(self.into_sorted()))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((first, rest)) = self.0.diagnostics.split_first() else {
            return f.write_str(&self.0.message);
        };
        write!(f, "{first}")?;
        rest.iter().try_for_each(|diagnostic| write!(f, "\n\n{diagnostic}"))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
