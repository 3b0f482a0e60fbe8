//! The stock trees.

use std::fs;
use std::path::Path;

use ronwood::tools::{KnownTasks, TestFile, is_test};

#[test]
fn every_stock_tree_has_properties() {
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
    }
}
