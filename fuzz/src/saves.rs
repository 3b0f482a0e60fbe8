//! The trees that snapshots are taken of and restored onto.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use ronwood::Tree;

use crate::{game, repository};

/// The first trees, which between them have every node.
pub const HANDMADE: [&str; 2] = ["fuzz/seeds/every_node.ron", "fuzz/seeds/every_group_node.ron"];

const COUNT: usize = 24;

/// Each is applied to a tree's text by itself. Those after which it still loads make a version.
const EDITS: &[(&str, &str)] = &[
    ("Selector(", "Priority("),
    ("Priority(", "Race("),
    ("Sequence([", "Sequence([Success, "),
    ("Priority([", "Priority([Failure, "),
    ("Parallel(", "Sequence("),
    ("Idle", "Wait(1)"),
    ("0.", "1."),
    ("[1, 2]", "[2, 3]"),
    ("\"n\": Int", "\"n\": Float"),
];

/// The versions of each tree, all under one path: itself, its edits, and a different tree.
pub static VERSIONS: LazyLock<Vec<Vec<Tree>>> = LazyLock::new(|| {
    let random = (0..COUNT).map(|index| {
        let folder = if index % 3 == 0 { "cast/random" } else { "random" };
        format!("tests/conformance/{folder}/random_{index:03}.ron")
    });
    let files = HANDMADE.map(String::from).into_iter().chain(random);
    let files: Vec<PathBuf> = files.map(|file| repository(&file)).collect();
    let others = files.iter().cycle().skip(1);
    files.iter().zip(others).map(|(file, other)| versions(file, other)).collect()
});

fn versions(file: &Path, other: &Path) -> Vec<Tree> {
    let [original, other] = [file, other].map(|file| fs::read_to_string(file).unwrap());
    let edited = EDITS.iter().map(|(from, to)| original.replace(from, to));
    let edited = edited.filter(|edited| *edited != original);
    let name = Path::new(file.file_name().unwrap());
    let load = |text: String| {
        let read = |path: &Path| match path == name {
            true => Ok(text.clone().into_bytes()),
            false => fs::read(file.with_file_name(path)),
        };
        Tree::load_from(name, game::signatures(), read)
    };
    let later = edited.chain([other]).filter_map(|text| load(text).ok());
    [load(original.clone()).unwrap()].into_iter().chain(later).collect()
}
