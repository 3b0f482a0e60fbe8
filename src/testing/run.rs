//! Running one file, be it a test file or a trace.

use std::path::Path;

use super::failure::CaseFailure;
use super::file::TestFile;
use super::find::is_trace;
use super::known_tasks::KnownTasks;
use crate::error::{Error, ErrorKind, Result};
use crate::{Observation, Tree};

/// What came of a file that loaded. A trace counts as one case.
#[derive(Default)]
pub struct TestResults {
    /// How many cases passed.
    pub passed: usize,
    /// The cases that failed.
    pub failures: Vec<CaseFailure>,
    /// The report on a trace that diverged.
    pub divergence: Option<Error>,
}

impl TestResults {
    /// How many cases failed.
    #[cfg(feature = "unstable-tools")]
    pub fn failed(&self) -> usize {
        self.failures.len() + usize::from(self.divergence.is_some())
    }
}

/// Runs the cases whose names, or the trace if its path, contain `filter`. `observer` gets the tree
/// that runs, and what its agents do.
pub fn run_file(
    path: &Path,
    tasks: &KnownTasks,
    filter: &str,
    mut observer: impl FnMut(&Tree, &[Observation]),
) -> Result<TestResults> {
    let mut ran = TestResults::default();
    if !is_trace(path) {
        let file = TestFile::load(path, tasks)?;
        for (case, _) in file.cases().enumerate().filter(|(_, name)| name.contains(filter)) {
            match file.run_watched(case, &mut |current, seen| observer(current.tree, seen))? {
                None => ran.passed += 1,
                Some(failure) => ran.failures.push(failure),
            }
        }
    } else if path.to_string_lossy().contains(filter) {
        match tasks.replay(path).run_observed(&mut |current, seen| observer(current.tree, seen)) {
            Ok(_) => ran.passed += 1,
            Err(error) if error.kind() == ErrorKind::Mismatch => ran.divergence = Some(error),
            Err(error) => return Err(error),
        }
    }
    Ok(ran)
}
