//! `ronwood new`.

use std::path::PathBuf;

use ronwood_tools::starter;

use crate::exit::{Outcome, Verdict};
use crate::output::{Output, count, style};

/// Write a starter project: trees with their tests, a map and a scene
#[derive(clap::Args)]
pub struct Args {
    /// The folder, which is made if it does not exist. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(Args { folder }: Args, out: &mut Output) -> Outcome {
    let files = starter::write(&folder)?;
    let wrote = format!(" {} in {}. There, try:", count(files, "file"), folder.display());
    out.labelled(style::GOOD, "Wrote", wrote)?;
    out.line("\n    ronwood check .\n    ronwood test .\n    ronwood sim scene.ron")?;
    Ok(Verdict::Well)
}
