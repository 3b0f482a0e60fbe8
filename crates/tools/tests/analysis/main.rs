//! The lossless syntax tree, and the analysis that is built on it.

mod agreement;
mod kinds;
mod names;
mod problems;
mod recovery;
mod samples;

use std::io::ErrorKind;

use ronwood_tools::analysis::{Analysis, Workspace};

/// Analyses open documents, with no other file to be had.
fn analyze(files: &[(&str, &str)]) -> Analysis {
    let mut workspace = Workspace::default();
    for (path, text) in files {
        workspace.open(path, text);
    }
    workspace.analyze(&[], |_| Err(ErrorKind::NotFound.into()))
}
