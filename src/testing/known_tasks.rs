//! Which tasks a tree may name when the game is not there to say.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::error::Result;
use crate::map::Map;
use crate::signature::Signatures;
use crate::source::{Links, nearest_tasks_file};
use crate::{Replay, Tree};

/// The standard tasks, and a game's on top of them. Each tasks file is read once.
#[derive(Default)]
pub struct KnownTasks {
    given: Option<Arc<Signatures>>,
    by_file: Mutex<HashMap<Option<PathBuf>, Result<Arc<Signatures>>>>,
}

fn with_standard(game: &Signatures) -> Arc<Signatures> {
    let mut all = Signatures::standard();
    all.extend(game.iter().cloned());
    Arc::new(all)
}

impl KnownTasks {
    /// With `file`, its tasks serve every tree. Otherwise each has the nearest `tasks.ron`.
    #[cfg(feature = "unstable-tools")]
    pub fn new(file: Option<&Path>) -> Result<Self> {
        Ok(file.map(Signatures::load).transpose()?.as_ref().map_or_else(Self::default, Self::given))
    }

    pub(super) fn given(game: &Signatures) -> Self {
        Self { given: Some(with_standard(game)), ..Self::default() }
    }

    /// A replay of `trace` with these tasks.
    pub fn replay(&self, trace: &Path) -> Replay {
        self.given.iter().fold(Replay::new(trace), |replay, given| replay.tasks(given))
    }

    /// The tasks for a file, such as a tree, that is or would be at `path`.
    pub fn for_file(&self, path: &Path) -> Result<Arc<Signatures>> {
        if let Some(given) = &self.given {
            return Ok(given.clone());
        }
        let mut by_file = self.by_file.lock().unwrap_or_else(PoisonError::into_inner);
        let load = |file: &Option<PathBuf>| {
            Ok(with_standard(&file.as_ref().map(Signatures::load).transpose()?.unwrap_or_default()))
        };
        by_file.entry(nearest_tasks_file(path)).or_insert_with_key(load).clone()
    }
}

/// Loads the files that a test file or a scene names.
pub trait Loader {
    /// How their paths are resolved.
    fn links(&self) -> Links;
    /// The tasks for the tree at `path`.
    fn tasks(&self, path: &Path) -> Result<Arc<Signatures>>;
    /// A tree, with its subtrees.
    fn tree(&self, path: &Path, tasks: &Signatures) -> Result<Tree>;
    /// A map.
    fn map(&self, path: &Path) -> Result<Map>;
}

/// From the disk.
impl Loader for KnownTasks {
    fn links(&self) -> Links {
        Links::Follow
    }

    fn tasks(&self, path: &Path) -> Result<Arc<Signatures>> {
        self.for_file(path)
    }

    fn tree(&self, path: &Path, tasks: &Signatures) -> Result<Tree> {
        Tree::load(path, tasks)
    }

    fn map(&self, path: &Path) -> Result<Map> {
        Map::load(path)
    }
}
