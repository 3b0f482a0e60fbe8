//! The game's files, compiled in, as a game without a file system has them.

use std::io;
use std::path::Path;

use ronwood::map::Map;
use ronwood::{Error, Signatures, Tree};

const TREES: [(&str, &str); 4] = [
    ("characters/everything.ron", include_str!("../assets/characters/everything.ron")),
    ("parts/functions.ron", include_str!("../assets/parts/functions.ron")),
    ("parts/pace.ron", include_str!("../assets/parts/pace.ron")),
    ("parts/standard.ron", include_str!("../assets/parts/standard.ron")),
];

/// The tree, with `edit` applied to the text of each of its files.
pub fn tree(tasks: &Signatures, edit: fn(&str) -> String) -> Result<Tree, Error> {
    Tree::load_from(TREES[0].0, tasks, |path| {
        let found = TREES.iter().find(|(name, _)| path == Path::new(name));
        Ok(edit(found.ok_or(io::ErrorKind::NotFound)?.1).into())
    })
}

pub fn tiled_map() -> Result<Map, Error> {
    Map::from_bytes("cellar.tmx", include_bytes!("../assets/cellar.tmx"))
}

pub fn map() -> Result<Map, Error> {
    Map::from_bytes("yard.xml", include_bytes!("../assets/yard.xml"))
}
