//! The stock trees.

use std::fs;
use std::path::Path;

use ronwood::tools::{KnownTasks, TestFile, is_test, run_file};

#[test]
fn every_stock_tree_has_properties_that_a_test_run_tries() {
    let stock = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../trees");
    let files = ["", "combat"].into_iter().flat_map(|it| fs::read_dir(stock.join(it)).unwrap());
    let trees: Vec<_> = files
        .map(|file| file.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "ron") && !is_test(path))
        .collect();
    assert!(trees.len() >= 13, "{trees:?}");
    for tree in trees {
        let tests = TestFile::load(&tree.with_extension("test.ron"), &KnownTasks::default());
        assert_ne!(tests.unwrap().properties().len(), 0, "{}", tree.display());
        let tests = tree.with_extension("test.ron");
        let warnings = run_file(&tests, &KnownTasks::default(), "", |_, _| {}).unwrap().warnings;
        assert!(warnings.is_empty(), "{warnings:?}");
    }
}
