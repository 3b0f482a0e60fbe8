//! The copy of its tree's files that a trace carries.

use std::cmp::Ordering;
use std::io;
use std::path::{Path, PathBuf};

use crate::engine::Tree;
use crate::error::Result;
use crate::signature::Signatures;
use crate::source::{Links, shared_ending};

/// The most that the sources of one tree take.
const SIZE_LIMIT_MIB: usize = 64;

/// In bytes. A subtree's path begins with its caller's, so a long one is paid for many times.
const PATH_LIMIT: usize = 4096;

/// The `Source` lines since the last `State`.
#[derive(Clone, Default)]
pub(crate) struct Sources {
    /// The tree's own file is the first.
    files: Vec<(PathBuf, String)>,
    size: usize,
}

impl Sources {
    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// The error names the limit that this goes over.
    pub(crate) fn add(&mut self, path: PathBuf, text: String) -> Result<(), String> {
        let length = path.as_os_str().len();
        self.size += length + text.len() + size_of::<(PathBuf, String)>();
        self.files.push((path, text));
        if length > PATH_LIMIT {
            Err(format!("the source's path is longer than the limit of {PATH_LIMIT} bytes"))
        } else if self.size > SIZE_LIMIT_MIB << 20 {
            Err(format!("the tree's sources are larger than the limit of {SIZE_LIMIT_MIB} MiB"))
        } else {
            Ok(())
        }
    }

    /// For sources that are not empty.
    pub(crate) fn load(mut self, tasks: &Signatures) -> Result<Tree> {
        let root = self.files[0].0.clone();
        self.files.sort_by(|(a, _), (b, _)| from_the_end(a, b));
        // A recording holds a line for each path that was read, so nothing is read twice.
        let mut left = self.size;
        Tree::load_with(&root, tasks, Links::Follow, |wanted| {
            let text = self.find(wanted).ok_or(io::ErrorKind::NotFound)?;
            let spent = || io::Error::other("it has no `Source` line of its own");
            left = left.checked_sub(text.len()).ok_or_else(spent)?;
            Ok(text.into())
        })
    }

    /// A path that was absolute, or went out of a folder and back, is not the same here. So this
    /// takes the file whose path ends most like it, which is its neighbour in the sorted order.
    fn find(&self, wanted: &Path) -> Option<&str> {
        if wanted.as_os_str().len() > PATH_LIMIT {
            return None;
        }
        let at = self.files.partition_point(|(path, _)| from_the_end(path, wanted).is_lt());
        let neighbours = self.files.iter().take(at + 1).skip(at.saturating_sub(1));
        let claims = neighbours.map(|(path, text)| (shared_ending(path, wanted), text.as_str()));
        claims.filter(|claim| claim.0 > 0).max_by_key(|claim| claim.0).map(|claim| claim.1)
    }
}

fn from_the_end(a: &Path, b: &Path) -> Ordering {
    a.components().rev().cmp(b.components().rev())
}
