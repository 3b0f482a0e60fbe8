//! Noticing that a tree's files have been saved.
//!
//! The files are read by their paths and their texts compared. The system's change events and a
//! file's times can both miss a save: events follow a folder and not its path, and times are
//! coarse or get restored.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::engine::Tree;
use crate::error::Result;
use crate::signature::Signatures;
use crate::source::{Links, Source};
use crate::stopwatch::Stopwatch;

/// An editor saves in several steps, so a load waits until the files are this old.
const SETTLING: Duration = Duration::from_millis(50);

/// The longest wait for that, since a file can be saved without pause, or dated in the future.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

/// A file's text, or why there is none.
type TextOrError = Result<String, String>;

/// The files of the last attempt to load a tree, whether or not that worked.
pub(super) struct WatchedFiles {
    /// What relative paths start from, even if the game changes its working folder.
    base: PathBuf,
    seen: Vec<(PathBuf, TextOrError)>,
    changed_since: Option<Stopwatch>,
}

impl WatchedFiles {
    pub fn of(tree: &Tree) -> io::Result<Self> {
        let base =
            if tree.path().is_absolute() { PathBuf::new() } else { std::env::current_dir()? };
        let sources = tree.model().sources.iter();
        let seen = sources.map(|source| (source.path().into(), Ok(source.text().into()))).collect();
        Ok(Self { base, seen, changed_since: None })
    }

    /// Whether the files have changed since the last attempt, and it is time for another.
    pub fn are_saved(&mut self) -> bool {
        if self.seen.iter().all(|(path, seen)| contents(path, &self.read(path)) == *seen) {
            self.changed_since = None;
            return false;
        }
        self.changed_since.get_or_insert_with(Stopwatch::start).elapsed() >= LONGEST_WAIT
            || self.seen.iter().all(|(path, _)| self.has_settled(path))
    }

    /// A file that is missing is as old as the nearest folder above it.
    #[expect(clippy::disallowed_methods, reason = "where a file has a time, there is a clock")]
    fn has_settled(&self, path: &Path) -> bool {
        let found = self.base.join(path).ancestors().find_map(|path| path.metadata().ok());
        let age = found.and_then(|found| found.modified().ok()?.elapsed().ok());
        age.is_some_and(|age| age >= SETTLING)
    }

    /// Remembers the very bytes that the loader got, so a save during the load is a change.
    pub fn load(&mut self, path: &Path, tasks: &Signatures) -> Result<Tree> {
        let mut seen = Vec::new();
        let loaded = Tree::load_with(path, tasks, Links::Follow, |path| {
            let bytes = self.read(path);
            seen.push((path.to_owned(), contents(path, &bytes)));
            bytes
        });
        (self.seen, self.changed_since) = (seen, None);
        loaded
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Source::read_bytes(&self.base.join(path), Source::RON_LIMIT)
    }
}

fn contents(path: &Path, bytes: &io::Result<Vec<u8>>) -> TextOrError {
    let bytes = bytes.as_ref().map_err(ToString::to_string)?;
    let source = Source::decode(path, bytes, Source::RON_LIMIT);
    source.map(|source| source.text().into()).map_err(|error| error.message().into())
}
