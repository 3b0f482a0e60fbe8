//! How a subcommand ends, and the exit code for that.

use std::process::ExitCode;

use crate::output::{Output, style};
pub use crate::stop::Stop;

pub const HELP: &str = "Exit codes: 0 all is well, 1 a problem in your files, 2 wrong usage.";

/// What every subcommand's `run` returns.
pub type Outcome = Result<Verdict, Stop>;

/// The finding of a subcommand that ran to its end and has said what it found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Exit code 0.
    Well,
    /// Exit code 1.
    Problem,
}

impl Verdict {
    pub fn well_if(well: bool) -> Self {
        if well { Self::Well } else { Self::Problem }
    }

    /// Keeps the verdict if the reader left during its report, so that `| head` hides no failure.
    pub fn after(self, report: Result<(), Stop>) -> Outcome {
        match report {
            Ok(()) | Err(Stop::ClosedPipe) => Ok(self),
            Err(stop) => Err(stop),
        }
    }
}

/// Prints what clap has to say: a mistake in the command line, or the help or version asked for.
pub fn explain_usage(error: &clap::Error, out: &mut Output) -> Outcome {
    if error.use_stderr() {
        let text = error.render().to_string();
        return Err(Stop::Usage(match text.strip_prefix("error: ") {
            Some(mistake) => mistake.trim_end().into(),
            None => format!("a command is missing\n\n{}", text.trim_end()),
        }));
    }
    out.line(error.render().to_string().trim_end())?;
    Ok(Verdict::Well)
}

/// Prints why the subcommand stopped, if it did, and gives the exit code.
pub fn code(outcome: Outcome) -> ExitCode {
    let mut err = Output::stderr();
    let (code, printed) = match outcome {
        Ok(Verdict::Well) | Err(Stop::ClosedPipe) => (0, Ok(())),
        Ok(Verdict::Problem) => (1, Ok(())),
        Err(Stop::Error(error)) => (1, err.error(&error)),
        Err(Stop::Problem(message)) => (1, err.labelled(style::BAD, "error: ", message)),
        Err(Stop::Usage(message)) => (2, err.labelled(style::BAD, "error: ", message)),
    };
    // If standard error fails too, the exit code is all that is left to tell it with.
    let _ = printed.and_then(|()| err.flush());
    ExitCode::from(code)
}
