//! Which of the project's files are the game's. The game may run in another folder, or on another machine.

use std::collections::HashMap;
use std::path::Path;

use ronwood::tools::Links;

use crate::studio::folder::Folder;

/// A file of one of the game's trees.
pub struct GameFile {
    /// As the page calls it. One that the project lacks has its path in the game.
    pub name: String,
    pub is_in_project: bool,
}

/// The project's name for each tree that has one, by its path in the game.
#[derive(Default)]
pub struct GameFiles(HashMap<String, String>);

impl GameFiles {
    /// The file that the game's `tree` calls `written`. `names` are the project's files. Where several
    /// fit the path, `is_same` tells whether one has the tree's text.
    pub fn find(
        &mut self,
        (folder, names): (&Folder, &[String]),
        tree: &str,
        written: &str,
        is_same: &dyn Fn(&str) -> bool,
    ) -> GameFile {
        if self.0.get(tree).is_none_or(|name| !names.contains(name)) {
            self.0.remove(tree);
            let root = folder.root().to_string_lossy().replace('\\', "/");
            let fitting = names.iter().filter_map(|name| Some((fit(&root, name, tree)?, name)));
            let best =
                fitting.max_by_key(|&(fit, name)| (fit, is_same(name), usize::MAX - name.len()));
            self.0.extend(best.map(|(_, name)| (tree.into(), name.clone())));
        }
        let beside = |tree: &Path| Links::Ignore.beside(tree, written);
        let own = self.0.get(tree).and_then(|name| folder.name(&beside(&folder.root().join(name))));
        match own.filter(|name| names.contains(name)) {
            Some(name) => GameFile { name, is_in_project: true },
            None => {
                let name = beside(tree.as_ref()).to_string_lossy().replace('\\', "/");
                GameFile { name, is_in_project: false }
            }
        }
    }
}

/// How many of their last parts the two paths share, if that is all of the game's path or all of the name.
fn fit(root: &str, name: &str, in_game: &str) -> Option<usize> {
    let game = in_game.rsplit('/').take_while(|&part| !["", ".", ".."].contains(&part));
    let own = name.rsplit('/').chain(root.rsplit('/'));
    let shared = game.clone().zip(own).take_while(|(a, b)| a == b).count();
    (shared > 0 && shared >= game.count().min(name.split('/').count())).then_some(shared)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_path_fits_a_name_if_either_ends_with_the_other() {
        for (in_game, expected) in [
            ("guard.ron", Some(1)),
            ("../assets/trees/guard.ron", Some(3)),
            ("/build/trees/guard.ron", Some(2)),
            ("/game/assets/trees/guard.ron", Some(4)),
            ("bosses/guard.ron", None),
            ("trees/zombie.ron", None),
        ] {
            assert_eq!(
                super::fit("/game/assets", "trees/guard.ron", in_game),
                expected,
                "{in_game}"
            );
        }
    }
}
