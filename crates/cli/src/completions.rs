//! `ronwood completions`.

use clap_complete::Shell;

use crate::exit::{Outcome, Verdict};
use crate::output::Output;

/// Print a completion script for a shell
#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command, out: &mut Output) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "ronwood", &mut script);
    out.line(String::from_utf8_lossy(&script).trim_end())?;
    Ok(Verdict::Well)
}
