//! Gathering coverage from files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ronwood::tools::{KnownTasks, TestResults, is_test_or_trace, run_file};
use ronwood::{Error, Tree};

use super::counts::{Coverage, TreeCoverage};
use crate::sim::{TestedScene, test_scene};

/// As [`run_file`], with the counts of the tree that ran, if one did.
pub fn run_counted(
    path: &Path,
    tasks: &KnownTasks,
    filter: &str,
) -> (Result<TestResults, Error>, Option<TreeCoverage>) {
    let mut counts = None;
    let result = run_file(path, tasks, filter, |tree, observations| {
        counts.get_or_insert_with(|| TreeCoverage::new(tree)).count(observations);
    });
    (result, counts)
}

/// As [`test_scene`], with the counts of each tree that ran.
pub fn test_scene_counted(
    path: &Path,
    tasks: &KnownTasks,
) -> (Result<TestedScene, Error>, Vec<TreeCoverage>) {
    let mut counts = BTreeMap::<PathBuf, TreeCoverage>::new();
    let mut count = |tree: &Tree, observations: &[_]| {
        let counted = counts.entry(tree.path().into()).or_insert_with(|| TreeCoverage::new(tree));
        counted.count(observations);
    };
    (test_scene(path, tasks, Some(&mut count)), counts.into_values().collect())
}

/// Adds the nodes of `trees`, so that they count even if no test names them. A tree that does not
/// load has no nodes to count, and is passed over.
pub fn add_untested(coverage: &mut Coverage, trees: &[PathBuf], tasks: &KnownTasks) {
    for path in trees.iter().filter(|path| !is_test_or_trace(path)) {
        if let Ok(tree) = tasks.for_file(path).and_then(|tasks| Tree::load(path, &tasks)) {
            coverage.add(&TreeCoverage::new(&tree));
        }
    }
}
