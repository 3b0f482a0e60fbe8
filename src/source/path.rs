//! The paths that files write to mean other files.
//!
//! A `..` that leaves a linked folder goes where the system goes: to the parent of the link's
//! target. It drops the name before it, as text, for a file that is not on the disk, and where only
//! that finds a file, so that files written for it still load.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

/// How many links are followed in one path, as on Linux.
pub(crate) const MOST_LINKS: usize = 40;

/// More folders than a path that the system opens can have.
const MOST_LEVELS: usize = 2048;

/// What `referenced_files` gives. `None` until that is first called, so a game keeps nothing.
static REFERENCED: Mutex<Option<BTreeSet<PathBuf>>> = Mutex::new(None);

/// Every file that one file has led to since the first call of this: subtrees, the trees and maps
/// of tests, scenes and traces, and tasks files. It includes those of loads that failed.
#[cfg(feature = "unstable-tools")]
pub fn referenced_files() -> Vec<PathBuf> {
    let mut all = REFERENCED.lock().unwrap_or_else(PoisonError::into_inner);
    all.get_or_insert_default().iter().cloned().collect()
}

fn referenced(file: PathBuf) -> PathBuf {
    if let Some(all) = &mut *REFERENCED.lock().unwrap_or_else(PoisonError::into_inner) {
        all.insert(file.clone());
    }
    file
}

/// What a `..` that leaves a linked folder does.
#[derive(Clone, Copy)]
pub enum Links {
    /// It follows the link, for files on the disk.
    Follow,
    /// It drops the name before it, and the disk is never consulted.
    Ignore,
}

impl Links {
    /// Resolves `.` and `..` as far as the path itself allows.
    pub fn normalize(self, path: &Path) -> PathBuf {
        match self {
            Self::Follow => resolve(path, path),
            Self::Ignore => as_text(path),
        }
    }

    /// The file that the file `from` means by `written`, which may use `/` or `\`.
    pub fn beside(self, from: &Path, written: &str) -> PathBuf {
        let path = from.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"));
        match self {
            Self::Follow => referenced(resolve(&path, from)),
            Self::Ignore => as_text(&path),
        }
    }
}

/// [`Links::beside`] for files on the disk.
pub fn beside(from: &Path, written: &str) -> PathBuf {
    Links::Follow.beside(from, written)
}

/// Links count only if `origin` is on the disk.
fn resolve(path: &Path, origin: &Path) -> PathBuf {
    let (text, system) = (as_text(path), as_system(path));
    let follows = system != text && origin.exists() && (system.exists() || !text.exists());
    if follows { system } else { text }
}

fn as_text(path: &Path) -> PathBuf {
    without_dots(path, 0)
}

fn as_system(path: &Path) -> PathBuf {
    // Windows itself resolves `..` as text.
    without_dots(path, if cfg!(unix) { MOST_LINKS } else { 0 })
}

/// Follows up to `links` links, and only those that a `..` leaves. So the rest keeps its spelling.
fn without_dots(path: &Path, links: usize) -> PathBuf {
    let (mut plain, mut parts) = (PathBuf::new(), path.components());
    while let Some(part) = parts.next() {
        match (part, plain.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => {
                let target = (links > 0).then(|| fs::read_link(&plain).ok()).flatten();
                plain.pop();
                if let Some(target) = target {
                    return without_dots(&plain.join(target).join("..").join(parts), links - 1);
                }
            }
            _ => plain.push(part),
        }
    }
    plain
}

/// How many names two paths share at their ends.
pub(crate) fn shared_ending(a: &Path, b: &Path) -> usize {
    a.components().rev().zip(b.components().rev()).take_while(|(a, b)| a == b).count()
}

fn shared_start(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

/// What the file `from` would write to mean `to`: the inverse of `beside`.
pub fn relative(from: &Path, to: &Path) -> String {
    let absolute = |path: &Path| match std::path::absolute(path) {
        // Wasm has no working folder.
        Err(cause) if cause.kind() == ErrorKind::Unsupported => as_text(&Path::new("/").join(path)),
        absolute => as_system(&absolute.unwrap_or(path.into())),
    };
    let (from, to) = (absolute(from), absolute(to));
    let folder = from.parent().unwrap_or(&from);
    let shared = shared_start(folder, &to);
    let mut way_up = folder.ancestors().take(folder.components().count() - shared);
    if !(cfg!(unix) && way_up.any(Path::is_symlink)) {
        return route(folder, &to);
    }
    // The way up leaves a linked folder, so it has to start from where that really is.
    let real = |path: &Path| fs::canonicalize(path).unwrap_or(path.into());
    let mut down = to.components();
    let shared: PathBuf = down.by_ref().take(shared).collect();
    route(&real(folder), &real(&shared).join(down))
}

/// The way from `folder` to `to`, as text.
fn route(folder: &Path, to: &Path) -> String {
    let shared = shared_start(folder, to);
    if shared == 0 {
        return to.to_string_lossy().replace('\\', "/");
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = to.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The name of the file that declares a game's tasks to the trees in its folder and below.
pub const TASKS_FILE: &str = "tasks.ron";

/// The tasks file in the folder of `path` or the nearest above it; relative if `path` is.
pub(crate) fn nearest_tasks_file(path: &Path) -> Option<PathBuf> {
    let search = |plain: fn(&Path) -> PathBuf| {
        let is_root = |folder: &Path| {
            let absolute = std::path::absolute(Path::new(".").join(folder));
            absolute.map_or(true, |absolute| as_text(&absolute).parent().is_none())
        };
        let above = |folder: &PathBuf| (!is_root(folder)).then(|| plain(&folder.join("..")));
        let folders = std::iter::successors(Some(plain(path.parent()?)), above);
        // Links that lead to each other have no root above them.
        folders.take(MOST_LEVELS).map(|folder| folder.join(TASKS_FILE)).find(|file| file.is_file())
    };
    search(as_system).or_else(|| search(as_text)).map(referenced)
}
