//! Running `*.test.ron` files from a Rust test, as `ronwood test` does.
//!
//! ```
//! ronwood::testing::run("trees").unwrap();
//! ```

mod alike;
mod case;
mod expect;
pub(crate) mod explore;
pub(crate) mod failure;
pub(crate) mod file;
pub(crate) mod find;
mod found_file;
mod game;
mod history;
mod input;
pub(crate) mod known_tasks;
mod property;
mod read_step;
mod read_task;
pub(crate) mod run;
mod step;
pub(crate) mod stub;

use std::path::Path;

use crate::error::{Error, ErrorKind};
use crate::signature::Signatures;
use known_tasks::KnownTasks;

/// Runs a test file or a trace, or all those in a folder and below it. A tree's tasks are the
/// standard ones and those of the nearest `tasks.ron` in its folder or above.
///
/// # Errors
///
/// If a case fails, a short search breaks a property, a file does not load, a folder cannot be read,
/// or there is no case at all. The error holds the whole report, so `unwrap` prints it.
pub fn run(path: impl AsRef<Path>) -> Result<(), Error> {
    run_all(path.as_ref(), &KnownTasks::default())
}

/// As [`run`], with the game's own signatures in place of any `tasks.ron`. Its tasks are still not
/// called: the cases stub them.
pub fn run_with(path: impl AsRef<Path>, tasks: &Signatures) -> Result<(), Error> {
    run_all(path.as_ref(), &KnownTasks::given(tasks))
}

fn run_all(path: &Path, tasks: &KnownTasks) -> Result<(), Error> {
    let find::FoundFiles { files, mut errors } =
        find::search_files(&[path.into()], find::is_test_or_trace);
    let (mut passed, mut failures) = (0, Vec::new());
    for path in files {
        match run::run_file(&path, tasks, "", |_, _| {}) {
            Ok(ran) => {
                passed += ran.passed;
                failures.extend(ran.failures.iter().map(ToString::to_string));
                failures.extend(ran.divergence.iter().map(ToString::to_string));
            }
            Err(error) => errors.push(error),
        }
    }
    match (passed, failures.len(), errors.len()) {
        (0, 0, 0) => {
            let message = format!("{}: found no test case in a *.test.ron file", path.display());
            Err(Error::new(ErrorKind::Usage, message))
        }
        (_, 0, 0) => Ok(()),
        (_, 0, 1) => Err(errors.remove(0)),
        (_, failed, broken) => {
            let mut parts =
                vec![format!("{passed} passed, {failed} failed, {broken} did not load")];
            parts.extend(errors.iter().map(Error::to_string).chain(failures));
            // Several test files of one broken tree give the same report.
            parts.dedup();
            let kind = errors.first().map_or(ErrorKind::Mismatch, Error::kind);
            Err(Error::new(kind, parts.join("\n\n")))
        }
    }
}
