//! The paths that lead to one file through symbolic links.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

/// Gives a file's path without links. `None` if there is no file.
pub(super) type Resolve = fn(&Path) -> Option<PathBuf>;

#[derive(Clone, Default)]
pub(super) struct Aliases {
    /// `None` if links are not followed.
    pub resolve: Option<Resolve>,
    /// Where each path that goes through a link leads.
    targets: HashMap<PathBuf, PathBuf>,
    /// The reverse of `targets`.
    aliases: HashMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Aliases {
    /// Looks where `path` leads now.
    pub fn update(&mut self, path: &Path) {
        if let Some(all) = self.targets.remove(path).and_then(|old| self.aliases.get_mut(&old)) {
            all.remove(path);
        }
        if let Some(target) = self.resolve.and_then(|it| it(path)).filter(|it| it != path) {
            self.aliases.entry(target.clone()).or_default().insert(path.into());
            self.targets.insert(path.into(), target);
        }
    }

    /// Every known path of the file at `path`, that one included. Each of them gives the same order.
    pub fn of<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let target = self.targets.get(path).map_or(path, PathBuf::as_path);
        let aliases = self.aliases.get(target).into_iter().flatten();
        [target].into_iter().chain(aliases.map(PathBuf::as_path))
    }
}
