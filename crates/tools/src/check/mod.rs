//! `ronwood check`: loading files from the disk as a game would, for their errors and warnings.

mod findings;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ronwood::map::Map;
use ronwood::tools::{
    FoundFiles, KnownTasks, Report, Source, Span, TestFile, is_test, load_part, search_files,
};
use ronwood::{Diagnostic, Error, Replay, Signatures, Tree};
use ronwood_arena::Scene;

use crate::FileKind;
pub use findings::{Finding, Findings};

/// The warnings of a file that loads, or else its error.
pub type FileResult = Result<Vec<Diagnostic>, Error>;

/// Checks one file, or passes over it if it is not ours.
pub type CheckFile<'a> = &'a (dyn Fn(&PathBuf) -> Option<FileResult> + Sync);

/// What [`check`] came to.
#[derive(Default)]
pub struct CheckSummary {
    /// How many files were checked.
    pub files: usize,
    /// How many of them have no `root`.
    pub parts: usize,
    /// What was found in them, and in the files that they name.
    pub findings: Findings,
}

/// Checks the files, and those in the folders, of `paths`. Without a `tasks` file, each tree has
/// the nearest `tasks.ron`. `map` applies its function to each file, perhaps on several threads.
pub fn check(
    paths: &[PathBuf],
    tasks: Option<&Path>,
    map: impl FnOnce(&[PathBuf], CheckFile<'_>) -> Vec<Option<FileResult>>,
) -> CheckSummary {
    let mut findings = Findings::default();
    let tasks = KnownTasks::new(tasks).inspect_err(|error| findings.add_error(None, error));
    let Ok(tasks) = tasks else { return CheckSummary { findings, ..CheckSummary::default() } };
    let FoundFiles { files, errors } = search_files(paths, FileKind::may_be_ours);
    errors.iter().for_each(|error| findings.add_error(None, error));
    let named: HashSet<_> = paths.iter().collect();
    let uses = Mutex::default();
    let results = map(&files, &|path| {
        let is_named = named.contains(path);
        let kind = if is_named { FileKind::of_named(path) } else { FileKind::of(path)? };
        (kind != FileKind::Trace || is_named).then(|| check_file(path, kind, &tasks, &uses))
    });
    for (path, result) in files.iter().zip(&results) {
        match result {
            Some(Ok(warnings)) => warnings.iter().for_each(|warning| findings.add(warning)),
            Some(Err(error)) => findings.add_error(Some(path), error),
            None => {}
        }
    }
    let Uses { mut parts, reached } = uses.into_inner().unwrap_or_else(PoisonError::into_inner);
    // What a tree with errors includes is not known.
    if findings.errors() == 0 && !reached.is_empty() {
        parts.sort();
        let is_stray = |part: &&PathBuf| {
            !named.contains(part) && part.canonicalize().is_ok_and(|part| !reached.contains(&part))
        };
        parts
            .iter()
            .filter(is_stray)
            .flat_map(|part| stray_part(part))
            .flatten()
            .for_each(|warning| findings.add(&warning));
    }
    let files = results.iter().flatten().count();
    if files == 0 && findings.errors() == 0 {
        findings.add_message(None, "found no tree, map, scene, test or tasks file to check");
    }
    CheckSummary { files, parts: parts.len(), findings }
}

/// Which files have no `root`, and which files the trees are made of.
#[derive(Default)]
struct Uses {
    parts: Vec<PathBuf>,
    reached: HashSet<PathBuf>,
}

fn stray_part(path: &Path) -> FileResult {
    let mut report = Report::default();
    let message = "this file has no `root`, and no tree that was checked includes it";
    let help = "give it a `root`, or name it in a tree's `include`".to_owned();
    report.warning(&Source::read(path)?, Span::default(), message, Some(help));
    report.finish()
}

fn check_file(path: &Path, kind: FileKind, tasks: &KnownTasks, uses: &Mutex<Uses>) -> FileResult {
    let uses = || uses.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(match kind {
        FileKind::Tree => {
            let tree = Tree::load(path, &*tasks.for_file(path)?)?;
            uses().reached.extend(tree.files().flat_map(Path::canonicalize));
            tree.warnings().into()
        }
        FileKind::Part => {
            uses().parts.push(path.into());
            load_part(path, &*tasks.for_file(path)?)?
        }
        FileKind::Tasks => Signatures::load(path).map(|_| Vec::new())?,
        FileKind::Tests => test_warnings(&TestFile::load(path, tasks)?, || Source::read(path))?,
        FileKind::Map => Map::load(path)?.warnings().into(),
        FileKind::Scene => Scene::load_with(path, tasks)?.warnings().into(),
        FileKind::Trace => Replay::new(path).recorded().run().map(|_| Vec::new())?,
    })
}

/// A test file's own warnings, and one if its name hides it from `ronwood test`.
pub(crate) fn test_warnings(
    file: &TestFile,
    source: impl FnOnce() -> Result<Source, Error>,
) -> FileResult {
    let mut report = Report::default();
    file.warnings().iter().for_each(|warning| report.add(warning.clone()));
    if !is_test(file.path()) {
        let help = "end the file's name in `.test.ron`".to_owned();
        let message = "`ronwood test` will not find these tests";
        report.warning(&source()?, Span::default(), message, Some(help));
    }
    report.finish()
}
