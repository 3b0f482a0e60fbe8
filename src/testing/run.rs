//! Running one file, be it a test file or a trace.

use std::path::Path;

use super::explore::search::{Search, Strategy};
use super::failure::CaseFailure;
use super::file::TestFile;
use super::find::is_trace;
use super::known_tasks::KnownTasks;
use crate::error::{Error, ErrorKind, Result};
use crate::{Diagnostic, Observation, Tree};

/// How many runs a test gives a file's properties.
const RUNS: u64 = 256;

/// What came of a file that loaded. A trace counts as one case, and so does a property.
#[derive(Default)]
pub struct TestResults {
    /// How many cases passed.
    pub passed: usize,
    /// The cases that failed.
    pub failures: Vec<CaseFailure>,
    /// The report on a trace that diverged.
    pub divergence: Option<Error>,
    /// The properties that passed without having been tried.
    #[cfg_attr(not(feature = "unstable-tools"), allow(dead_code, reason = "only tools print it"))]
    pub warnings: Vec<Diagnostic>,
}

impl TestResults {
    /// How many cases failed.
    #[cfg(feature = "unstable-tools")]
    pub fn failed(&self) -> usize {
        self.failures.len() + usize::from(self.divergence.is_some())
    }
}

/// Runs the cases and the properties whose names, or the trace if its path, contain `filter`.
/// `observer` gets the tree that runs, and what its agents do in the cases.
pub fn run_file(
    path: &Path,
    tasks: &KnownTasks,
    filter: &str,
    mut observer: impl FnMut(&Tree, &[Observation]),
) -> Result<TestResults> {
    let mut ran = TestResults::default();
    if !is_trace(path) {
        let mut file = TestFile::load(path, tasks)?;
        for (case, _) in file.cases().enumerate().filter(|(_, name)| name.contains(filter)) {
            match file.run_watched(case, &mut |current, seen| observer(current.tree, seen))? {
                None => ran.passed += 1,
                Some(failure) => ran.failures.push(failure),
            }
        }
        file.properties.retain(|property| property.name.contains(filter));
        match search_briefly(&file, &|| false) {
            Ok((failures, warnings)) => {
                ran.warnings = warnings;
                ran.passed += file.properties.len() - failures.len();
                ran.failures.extend(failures);
            }
            // The cases have failed for the same cause, such as their `setup`.
            Err(_) if !ran.failures.is_empty() => {}
            Err(error) => return Err(error),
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

/// The properties that a short search breaks, before `should_stop` answers true.
#[cfg(feature = "unstable-tools")]
pub fn try_properties(file: &TestFile, should_stop: &dyn Fn() -> bool) -> Result<Vec<CaseFailure>> {
    Ok(search_briefly(file, should_stop)?.0)
}

/// The broken properties, and a warning for each that was not tried.
fn search_briefly(
    file: &TestFile,
    should_stop: &dyn Fn() -> bool,
) -> Result<(Vec<CaseFailure>, Vec<Diagnostic>)> {
    if file.properties.is_empty() {
        return Ok(Default::default());
    }
    let mut search = Search::new(file, 0, Strategy::Guided)?;
    search.run_to(RUNS, should_stop)?;
    Ok((search.failures(should_stop)?, search.untried()))
}
