//! Searching the PATHs of a subcommand that has nothing to do without files.

use std::path::{Path, PathBuf};

use ronwood::Error;
use ronwood::tools::{FoundFiles, search_files};

use crate::exit::Stop;
use crate::output::count;

/// If there is no file and something could not be read, that is the reason to stop with.
pub fn search(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> Result<FoundFiles, Stop> {
    let found = search_files(paths, wanted);
    if found.files.is_empty() && !found.errors.is_empty() {
        return Err(unread(&found.errors));
    }
    Ok(found)
}

/// The errors of a search, each on a line.
pub fn unread(errors: &[Error]) -> Stop {
    Stop::Problem(errors.iter().map(Error::message).collect::<Vec<_>>().join("\nerror: "))
}

/// What the errors of a search add to the last line of a report.
pub fn unread_note(errors: &[Error]) -> String {
    match errors.len() {
        0 => String::new(),
        paths => format!(", {} could not be read", count(paths, "path")),
    }
}
