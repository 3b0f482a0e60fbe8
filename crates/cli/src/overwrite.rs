//! The rule that no output overwrites an input, under whatever name or link.
//!
//! An input is a file that the command line names, that a search finds, or that another input leads
//! to. A subcommand declares the first two kinds here, and the library reports the third.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ronwood::tools::{identity, referenced_files};
use ronwood_tools::FileKind;
use same_file::Handle;

use crate::exit::Stop;

static DECLARED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Parses the name of a page or a report. It keeps a slip such as `--view guard.ron` from replacing
/// the user's work, even where that is no input.
pub fn output_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    if may_be_work(&path) {
        return Err("this is the file to write, and .ron, .xml and .tmx files are never replaced");
    }
    Ok(path)
}

/// Whether a path, or the file that it links to, is named as the user's own files are.
fn may_be_work(path: &Path) -> bool {
    // Where `/dev/stdout` leads was the shell's choice.
    FileKind::may_be_ours(path)
        || !path.starts_with("/dev") && FileKind::may_be_ours(&identity(path))
}

/// Call it before loading the files, so that those that they lead to count as well.
pub fn declare_inputs<'a>(files: impl IntoIterator<Item = &'a PathBuf>) {
    referenced_files();
    DECLARED.lock().unwrap_or_else(PoisonError::into_inner).extend(files.into_iter().cloned());
}

/// Call it before writing `output`, once the inputs have been loaded.
pub fn check(output: &Path) -> Result<(), Stop> {
    // Opening a pipe could block, and writing to a pipe or a device overwrites nothing.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(file) = open(output) else { return Ok(()) };
    let mut inputs = DECLARED.lock().unwrap_or_else(PoisonError::into_inner).clone();
    inputs.extend(referenced_files());
    match inputs.iter().find(|input| open(input).as_ref() == Some(&file)) {
        None => Ok(()),
        Some(input) => Err(Stop::Usage(format!(
            "cannot write {}: it is the input {}, which is never replaced",
            output.display(),
            input.display()
        ))),
    }
}
