//! The cases of a test file: finding them in the text, and running them. As in `ronwood test`, a
//! property counts as a case.

use std::ops::Range;
use std::path::Path;

use ronwood::tools::{CaseFailure, Report, TestFile, place_of, try_properties};
use ronwood::{Error, Observation, Tree};

use super::elements::{argument, bytes, elements, label, named, top};
use crate::FileKind;
use crate::analysis::{Problem, Project};
use crate::check::Finding;
use crate::stop::stoppable;
use crate::syntax::OffsetMap;

/// A case of a test file.
#[derive(Debug)]
pub struct Case {
    /// Its name.
    pub name: String,
    /// All of it, from its name on.
    pub range: Range<usize>,
}

/// What came of running cases.
#[derive(Debug, Default)]
pub struct CaseResults {
    /// How many passed.
    pub passed: usize,
    /// Those that failed.
    pub failures: Vec<CaseFailure>,
    /// The case that was stopped before its end. No later one has run.
    pub stopped: Option<String>,
}

/// The cases of a test file as it is written, even if it has errors.
pub fn cases(project: &mut Project, path: &Path) -> Vec<Case> {
    let file = project.file(path).filter(|file| file.kind == FileKind::Tests);
    let Some(tests) = file.and_then(|file| top(&file.syntax)) else { return Vec::new() };
    let maps = [argument(&tests, "cases", 1), named(&tests, "properties")];
    let case = |entry| Some(Case { name: label(&entry)?.0, range: bytes(entry.text_range()) });
    maps.iter().flatten().flat_map(elements).filter_map(case).collect()
}

/// Runs the case and the property of that name, or else all. `must_stop` is asked after every tick.
///
/// # Errors
///
/// If a case cannot start.
pub fn run_cases(
    file: &TestFile,
    name: Option<&str>,
    must_stop: impl Fn() -> bool,
) -> Result<CaseResults, Error> {
    run_observed_cases(file, name, must_stop, |_, _| {})
}

/// As [`run_cases`]. `observer` gets the tree that runs, and what its agents do in the cases.
pub(crate) fn run_observed_cases(
    file: &TestFile,
    name: Option<&str>,
    must_stop: impl Fn() -> bool,
    mut observer: impl FnMut(&Tree, &[Observation]),
) -> Result<CaseResults, Error> {
    let is_meant = |it: &str| name.is_none_or(|name| name == it);
    let mut results = CaseResults::default();
    for (index, case) in file.cases().enumerate().filter(|it| is_meant(it.1)) {
        let outcome = stoppable(&must_stop, |check| {
            file.run_watched(index, &mut |current, seen| {
                check();
                observer(current.tree, seen);
            })
        });
        match outcome.transpose()? {
            Some(Some(failure)) => results.failures.push(failure),
            Some(None) => results.passed += 1,
            None => return Ok(CaseResults { stopped: Some(case.into()), ..results }),
        }
    }
    let properties: Vec<_> = file.properties().filter(|it| is_meant(it)).collect();
    let Some(&first) = properties.first() else { return Ok(results) };
    let mut broken = match try_properties(file, &must_stop) {
        Ok(broken) => broken,
        // A `setup` that fails has failed the cases too.
        Err(_) if !results.failures.is_empty() => return Ok(results),
        Err(error) => return Err(error),
    };
    broken.retain(|failure| failure.found.as_ref().is_some_and(|it| is_meant(&it.property)));
    match must_stop() {
        true => results.stopped = Some(first.into()),
        false => results.passed += properties.len() - broken.len(),
    }
    results.failures.extend(broken);
    Ok(results)
}

/// A failure as a mistake at its step. `text` is that of the file that was run.
pub fn failure_problem(text: &str, failure: &CaseFailure) -> Option<Problem> {
    let (source, span) = place_of(&failure.step);
    let mut report = Report::default();
    report.error(source, span, format!("{}\n{}", failure.step.message(), failure.details()), None);
    let found = report.finish().err()?.diagnostics().first()?.clone();
    Some(Problem { range: OffsetMap::of(text).range(span), finding: Finding::Placed(found) })
}
