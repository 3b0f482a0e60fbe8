//! The error of a tool that writes files.

use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a tool could not finish.
#[derive(Debug)]
pub enum ToolError {
    /// The library refused a file or a call.
    Library(ronwood::Error),
    /// A file could not be written.
    Write(PathBuf, io::Error),
    /// A file that was to be created exists.
    Exists(PathBuf),
    /// Recording needs more open files than the system allows.
    TooManyTraces {
        /// How many would be open at once.
        traces: usize,
        /// The system's limit.
        limit: u64,
    },
}

impl ToolError {
    pub(crate) fn write(path: &Path, cause: io::Error) -> Self {
        Self::Write(path.into(), cause)
    }
}

impl From<ronwood::Error> for ToolError {
    fn from(error: ronwood::Error) -> Self {
        Self::Library(error)
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Library(error) => error.fmt(f),
            Self::Write(path, cause) => write!(f, "cannot write {}: {cause}", path.display()),
            Self::Exists(path) => {
                write!(f, "{} exists already, so nothing was written", path.display())
            }
            Self::TooManyTraces { traces, limit } => write!(
                f,
                "cannot record {traces} agents at once: the system's limit of open files is {limit}"
            ),
        }
    }
}

impl std::error::Error for ToolError {}
