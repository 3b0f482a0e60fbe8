//! Finding the files that a list of files and folders stands for.

use std::collections::{HashSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::error::Error;

/// Folders that hold other people's files or a build's.
const SKIPPED: [&str; 2] = ["target", "node_modules"];

/// What a search came to.
#[derive(Default)]
pub struct FoundFiles {
    /// Each file once, however many paths or links lead to it.
    pub files: Vec<PathBuf>,
    /// An error for each path or folder that could not be read.
    pub errors: Vec<Error>,
}

/// The files under `paths`. What cannot be read does not stop the search.
///
/// A file that is named is always taken. A folder gives those of its files that are `wanted`,
/// sorted, leaving out what is hidden and the folders `target` and `node_modules`.
pub fn search_files(paths: &[PathBuf], wanted: impl Fn(&Path) -> bool) -> FoundFiles {
    let mut search = Search { wanted, seen: HashSet::new(), found: FoundFiles::default() };
    for root in paths {
        match fs::metadata(root) {
            Ok(kind) if kind.is_dir() => search.folder(root),
            Ok(_) if search.is_new(root) => search.found.files.push(root.clone()),
            Ok(_) => {}
            Err(cause) => search.found.errors.push(Error::io("read", root, &cause)),
        }
    }
    search.found
}

struct Search<F> {
    wanted: F,
    seen: HashSet<PathBuf>,
    found: FoundFiles,
}

impl<F: Fn(&Path) -> bool> Search<F> {
    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(identity(path))
    }

    fn folder(&mut self, root: &Path) {
        let first = self.found.files.len();
        // Links wait until the end, so that a file is known by its own path where it has one.
        let mut pending = VecDeque::from([root.to_owned()]);
        while let Some(start) = pending.pop_front() {
            if !start.is_dir() {
                self.file(&start);
            } else if self.is_new(&start) {
                self.walk(&start, &mut pending);
            }
        }
        self.found.files[first..].sort();
    }

    fn walk(&mut self, folder: &Path, links: &mut VecDeque<PathBuf>) {
        let mut walk = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {
                    if is_skipped(&entry) || !self.is_new(entry.path()) {
                        walk.skip_current_dir();
                    }
                }
                Ok(entry) if is_skipped(&entry) => {}
                Ok(entry) if entry.path_is_symlink() => links.push_back(entry.into_path()),
                Ok(entry) => self.file(entry.path()),
                Err(error) => {
                    let path = error.path().unwrap_or(folder);
                    let error = error.io_error().map(|cause| Error::io("read", path, cause));
                    self.found.errors.extend(error);
                }
            }
        }
    }

    fn file(&mut self, path: &Path) {
        // Reading a pipe or a device could block for ever. A broken link is taken, so that it is
        // reported.
        if (self.wanted)(path) && (path.is_file() || !path.exists()) && self.is_new(path) {
            self.found.files.push(path.strip_prefix(".").unwrap_or(path).into());
        }
    }
}

fn is_skipped(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.as_encoded_bytes().starts_with(b".") || SKIPPED.iter().any(|skipped| name == *skipped)
}

/// One path for all the ways to name a file.
pub fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.into())
}

/// Whether the file's name ends in `ending`, which is in lower case, in any letter case.
pub fn has_ending(path: &Path, ending: &str) -> bool {
    let name = path.file_name().unwrap_or_default().to_ascii_lowercase();
    name.as_encoded_bytes().ends_with(ending.as_bytes())
}

/// Whether the file's name makes it a trace.
pub fn is_trace(path: &Path) -> bool {
    has_ending(path, ".trace.ron")
}

/// Whether a test run takes the file from a folder.
pub fn is_test_or_trace(path: &Path) -> bool {
    is_test(path) || is_trace(path)
}

/// Whether the file's name makes it a test file.
pub fn is_test(path: &Path) -> bool {
    has_ending(path, ".test.ron")
}
