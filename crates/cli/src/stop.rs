//! The error of a subcommand.

use ronwood_tools::ToolError;

/// Why a subcommand ended early.
#[derive(Debug)]
pub enum Stop {
    /// Exit code 1.
    Error(ronwood::Error),
    /// Exit code 1.
    Problem(String),
    /// Exit code 2.
    Usage(String),
    /// Nobody reads the output any more.
    ClosedPipe,
}

impl From<ronwood::Error> for Stop {
    fn from(error: ronwood::Error) -> Self {
        Self::Error(error)
    }
}

impl From<ToolError> for Stop {
    fn from(error: ToolError) -> Self {
        match error {
            ToolError::Library(error) => Self::Error(error),
            other => Self::Problem(other.to_string()),
        }
    }
}
