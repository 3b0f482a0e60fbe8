//! Reloading trees when their files change.

mod files;

use std::collections::HashMap;
use std::fmt;
use std::sync::Weak;
use std::time::Duration;

use super::Carryover;
use crate::engine::Tree;
use crate::error::{Error, Result};
use crate::runtime::Runtime;
use crate::stopwatch::Stopwatch;
use crate::task::Game;
use files::WatchedFiles;

/// How often each tree's files are read.
const PERIOD: Duration = Duration::from_millis(100);

/// Reloads trees when their files, or those of their subtrees, are saved.
///
/// It reads the files about ten times a second, within [`reload`](Self::reload), and compares
/// their texts. So it does not matter how a file was saved, or what became of its folder.
///
/// ```no_run
/// # use ronwood::{Runtime, Tasks, Tree, Watcher};
/// # let mut runtime = Runtime::new(Tasks::<()>::new());
/// let mut dog = Tree::load("dog.ron", runtime.signatures())?;
/// let mut watcher = Watcher::new()?;
/// watcher.watch(&dog)?;
/// // Once a frame:
/// for result in watcher.reload(&mut runtime, &mut ()) {
///     match result {
///         Ok(reloaded) => dog = reloaded.tree().clone(),
///         Err(error) => eprintln!("{error}"),
///     }
/// }
/// # Ok::<(), ronwood::Error>(())
/// ```
pub struct Watcher {
    trees: Vec<Watched>,
    versions: Versions,
    /// The trees take turns at having their files read, which spreads the cost over the frames.
    next_turn: usize,
    last_turn: Stopwatch,
}

struct Watched {
    /// The version that the game was last given.
    tree: Tree,
    /// The last version that loaded. It is ahead of `tree` while the runtime refuses to reload.
    latest: Tree,
    /// Such a refusal has been reported.
    refused: bool,
    files: WatchedFiles,
}

/// Every version of a watched tree that anything still holds, such as a checkpoint, with the index
/// of its [`Watched`]. A version is known by the address of its first source.
#[derive(Default)]
struct Versions(HashMap<usize, (Weak<dyn Send + Sync + std::panic::RefUnwindSafe>, usize)>);

impl Versions {
    fn add(&mut self, version: &Tree, index: usize) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, (source, _)| source.strong_count() > 0);
        }
        let source = version.model().sources[0].downgrade();
        self.0.insert(source.as_ptr().addr(), (source, index));
    }

    fn find(&self, version: &Tree) -> Option<usize> {
        let address = version.model().sources[0].downgrade().as_ptr().addr();
        self.0.get(&address).map(|&(_, index)| index)
    }
}

/// A tree that a [`Watcher`] has reloaded.
#[derive(Clone, Debug)]
pub struct Reloaded {
    old: Tree,
    tree: Tree,
    agents: Vec<Carryover>,
}

impl Reloaded {
    /// The tree that was replaced: the one that was watched, or the last that this watcher gave.
    /// If the files have not changed, and only agents of an earlier version were moved, it equals
    /// [`tree`](Self::tree).
    pub fn old(&self) -> &Tree {
        &self.old
    }

    /// The new tree. Spawn from this one from now on.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// What each agent kept.
    pub fn agents(&self) -> &[Carryover] {
        &self.agents
    }
}

impl Watcher {
    /// A watcher of no trees yet.
    pub fn new() -> Result<Self> {
        let versions = Versions::default();
        Ok(Self { trees: Vec::new(), versions, next_turn: 0, last_turn: Stopwatch::start() })
    }

    /// Follows a tree that was loaded from disk. A second load of its file is another tree.
    pub fn watch(&mut self, tree: &Tree) -> Result<()> {
        if self.versions.find(tree).is_none() {
            let files =
                WatchedFiles::of(tree).map_err(|cause| Error::io("watch", tree.path(), &cause))?;
            self.versions.add(tree, self.trees.len());
            let (tree, latest) = (tree.clone(), tree.clone());
            self.trees.push(Watched { tree, latest, refused: false, files });
        }
        Ok(())
    }

    /// Reloads the trees that have been saved since the last call, and never blocks on a change.
    /// A file with errors gives them once, and its old tree runs on.
    ///
    /// Agents on an earlier version of a watched tree, as after a rollback, a restore or a spawn
    /// from that version, are moved to the latest one too.
    pub fn reload<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
    ) -> Vec<Result<Reloaded>> {
        let mut results = Vec::new();
        for index in self.take_turns() {
            let Watched { latest, files, .. } = &mut self.trees[index];
            if files.are_saved() {
                match files.load(latest.path(), runtime.signatures()) {
                    Ok(tree) => {
                        self.versions.add(&tree, index);
                        *latest = tree;
                    }
                    Err(error) => results.push(Err(error)),
                }
            }
        }
        let mut outdated: HashMap<usize, Vec<Tree>> = HashMap::new();
        for tree in runtime.trees() {
            if let Some(index) = self.versions.find(tree)
                && *tree != self.trees[index].latest
            {
                outdated.entry(index).or_default().push(tree.clone());
            }
        }
        for (index, watched) in self.trees.iter_mut().enumerate() {
            let outdated = outdated.remove(&index).unwrap_or_default();
            #[cfg(feature = "debug-port")]
            let outdated = watched.with_edited(outdated, runtime);
            results.extend(watched.move_agents(&outdated, runtime, game));
        }
        results
    }

    /// The indices of the trees whose turn it is: all of them if a whole period has passed.
    fn take_turns(&mut self) -> Vec<usize> {
        let count = self.trees.len();
        let share = self.last_turn.elapsed().div_duration_f64(PERIOD).clamp(0.0, 1.0);
        let turns = self.next_turn..self.next_turn + (share * count as f64) as usize;
        if !turns.is_empty() {
            (self.next_turn, self.last_turn) = (turns.end % count, Stopwatch::start());
        }
        let mut indices: Vec<_> = turns.map(|turn| turn % count).collect();
        indices.sort_unstable();
        indices
    }
}

impl Watched {
    /// The agents that a debugger has moved to its edit count as being on `tree`.
    #[cfg(feature = "debug-port")]
    fn with_edited<G: Game + ?Sized>(
        &self,
        mut outdated: Vec<Tree>,
        runtime: &Runtime<G>,
    ) -> Vec<Tree> {
        if self.tree != self.latest
            && runtime.edited(&self.tree).is_some()
            && !outdated.contains(&self.tree)
        {
            outdated.push(self.tree.clone());
        }
        outdated
    }

    /// `None` if there is nothing new to report. What the runtime refuses is tried again.
    fn move_agents<G: Game + ?Sized>(
        &mut self,
        outdated: &[Tree],
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
    ) -> Option<Result<Reloaded>> {
        if outdated.is_empty() && self.tree == self.latest {
            return None;
        }
        let mut agents = Vec::new();
        for version in outdated {
            match runtime.reload(version, &self.latest, game) {
                Ok(moved) => agents.extend(moved),
                Err(_) if self.refused => return None,
                Err(error) => {
                    self.refused = true;
                    return Some(Err(error));
                }
            }
        }
        self.refused = false;
        let old = std::mem::replace(&mut self.tree, self.latest.clone());
        Some(Ok(Reloaded { old, tree: self.latest.clone(), agents }))
    }
}

impl fmt::Debug for Watcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.trees.iter().map(|watched| &watched.tree)).finish()
    }
}
