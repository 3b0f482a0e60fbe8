//! Which of the game's trees each tree of a snapshot is today.
//!
//! In order: the tree at its path; the tree at the same place in a project that has moved; any tree
//! that behaves exactly as it did. A tree that was parsed from text has no path, and is known by
//! its nodes. A doubtful case is refused, since an agent on the wrong tree would go unnoticed.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::engine::Tree;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Fingerprint, NodeFingerprint};
use crate::source::shared_ending;

/// How many edited trees of one path are compared with one another. With more, none is recognised.
const COMPARISON_LIMIT: usize = 32;

/// A tree as a snapshot names it.
type TreeName<'a> = (&'a Path, &'a Fingerprint);

/// Gives a tree for each of `saved`. With `may_be_gone`, one whose path no tree has gets none.
pub(super) fn identify<'a>(
    saved: &[TreeName<'_>],
    given: Vec<&'a Tree>,
    running: Vec<&'a Tree>,
    may_be_gone: bool,
) -> Result<Vec<Option<&'a Tree>>> {
    let mut today: BTreeMap<PathBuf, TreesAtPath<'a>> = BTreeMap::new();
    given.iter().for_each(|tree| today.entry(path_of(tree)).or_default().given.push(tree));
    running.iter().for_each(|tree| today.entry(path_of(tree)).or_default().running.push(tree));

    let mut by_path: BTreeMap<&Path, Vec<usize>> = BTreeMap::new();
    saved
        .iter()
        .enumerate()
        .for_each(|(index, tree)| by_path.entry(tree.0).or_default().push(index));
    let fingerprints = |path: &Path| by_path[path].iter().map(|&index| saved[index].1).collect();
    let old: BTreeMap<&Path, Vec<&Fingerprint>> =
        by_path.keys().map(|&path| (path, fingerprints(path))).collect();
    let moved = moves(&old, &today);

    let mut found = vec![None; saved.len()];
    for (&path, indexes) in &by_path {
        if let Some(versions) = today.get(moved.get(path).copied().unwrap_or(path)) {
            let chosen = versions.choose(&old[path], path != Tree::NO_PATH);
            indexes.iter().zip(chosen).for_each(|(&index, tree)| found[index] = tree);
        }
    }
    let alike = by_behaviour(given.into_iter().chain(running));
    let settle = |(&(path, fingerprint), found): (&TreeName<'_>, Option<&'a Tree>)| {
        let is_gone = || path == Tree::NO_PATH || !today.contains_key(path);
        match found.or_else(|| alike.get(&fingerprint.behaviour).copied()) {
            None if !(may_be_gone && is_gone()) => Err(missing(path, &today)),
            found => Ok(found),
        }
    };
    saved.iter().zip(found).map(settle).collect()
}

/// A tree's path as a snapshot holds it.
pub(super) fn path_text(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/")
}

fn path_of(tree: &Tree) -> PathBuf {
    path_text(tree.path()).into()
}

/// The first tree of each behaviour.
fn by_behaviour<'a>(trees: impl DoubleEndedIterator<Item = &'a Tree>) -> HashMap<u64, &'a Tree> {
    trees.rev().map(|tree| (tree.fingerprint().behaviour, tree)).collect()
}

/// Today's trees of one path.
#[derive(Default)]
struct TreesAtPath<'a> {
    given: Vec<&'a Tree>,
    running: Vec<&'a Tree>,
}

impl<'a> TreesAtPath<'a> {
    /// A tree for each saved tree of this path. Those of a file are all versions of one tree.
    fn choose(&self, saved: &[&Fingerprint], is_file: bool) -> Vec<Option<&'a Tree>> {
        let mut chosen = vec![None; saved.len()];
        let saved_behaviours: HashSet<u64> = saved.iter().map(|it| it.behaviour).collect();
        let running = by_behaviour(self.running.iter().copied());
        for trees in [&self.given, &self.running] {
            let same = by_behaviour(trees.iter().copied());
            let only = trees.first().copied().filter(|_| is_file && same.len() == 1);
            for (fingerprint, tree) in saved.iter().zip(&mut chosen) {
                *tree = tree.or(same.get(&fingerprint.behaviour).copied()).or(only);
            }

            let left: Vec<usize> = (0..saved.len()).filter(|&at| chosen[at].is_none()).collect();
            let new: Vec<(u64, &Tree)> =
                same.into_iter().filter(|(it, _)| !saved_behaviours.contains(it)).collect();
            if left.len().max(new.len()) > COMPARISON_LIMIT {
                continue;
            }
            // Two parsed trees that run side by side are two characters.
            let is_edit = |at: usize, &(behaviour, tree): &(u64, &Tree)| {
                let both_run =
                    running.contains_key(&saved[at].behaviour) && running.contains_key(&behaviour);
                !both_run && resembles(saved[at], tree.fingerprint())
            };
            for &at in &left {
                let edit = only_one(new.iter().filter(|new| is_edit(at, new)));
                let edit = edit
                    .filter(|new| only_one(left.iter().filter(|&&at| is_edit(at, new))).is_some());
                chosen[at] = edit.map(|&(_, tree)| tree);
            }
        }
        chosen
    }

    /// Whether one of them and one of `saved` pass `test`.
    fn any(&self, saved: &[&Fingerprint], test: fn(&Fingerprint, &Fingerprint) -> bool) -> bool {
        let mut trees = self.given.iter().chain(&self.running).take(COMPARISON_LIMIT);
        trees.any(|tree| {
            saved.iter().take(COMPARISON_LIMIT).any(|old| test(old, tree.fingerprint()))
        })
    }
}

fn only_one<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// Whether `new` could be an edit of `old`: it has the same nodes with other arguments, or half of
/// the same leaves, or one of them and two thirds of the same kinds of node.
fn resembles(old: &Fingerprint, new: &Fingerprint) -> bool {
    /// Leaves that any tree has say nothing.
    fn leaves(fingerprint: &Fingerprint) -> HashSet<(&str, u64)> {
        let is_plain =
            |shape: &NodeFingerprint| ["Idle", "Success", "Failure"].contains(&&*shape.name);
        let leaves =
            fingerprint.nodes.iter().filter(|shape| shape.children == 0 && !is_plain(shape));
        leaves.map(|shape| (shape.name.as_str(), shape.arguments)).collect()
    }
    let kind = |shape: &NodeFingerprint| (shape.name.clone(), shape.children);
    let (before, after) = (leaves(old), leaves(new));
    let same_leaves = before.intersection(&after).count();

    let mut unpaired: HashMap<&str, usize> = HashMap::new();
    old.nodes.iter().for_each(|shape| *unpaired.entry(&shape.name).or_default() += 1);
    let pair = |shape: &&NodeFingerprint| {
        unpaired.get_mut(&*shape.name).filter(|it| **it > 0).map(|it| *it -= 1).is_some()
    };
    let same_kinds = new.nodes.iter().filter(pair).count();

    old.nodes.iter().map(kind).eq(new.nodes.iter().map(kind))
        || same_leaves > 0
            && (2 * same_leaves >= before.len().max(after.len())
                || 3 * same_kinds >= 2 * old.nodes.len().max(new.nodes.len()))
}

/// The new path of each saved file that has moved with its project.
fn moves<'s, 't>(
    saved: &BTreeMap<&'s Path, Vec<&Fingerprint>>,
    today: &'t BTreeMap<PathBuf, TreesAtPath<'_>>,
) -> HashMap<&'s Path, &'t Path> {
    let files = saved.keys().copied().filter(|&path| path != Tree::NO_PATH);
    let (stayed, gone): (Vec<&Path>, Vec<&Path>) =
        files.partition(|&path| today.contains_key(path));
    let folders_in_place: HashSet<&Path> =
        stayed.iter().flat_map(|path| path.ancestors()).collect();
    let new = PathsByEnding::new(
        today.keys().map(PathBuf::as_path).filter(|path| !saved.contains_key(path)),
    );
    let old = PathsByEnding::new(gone.iter().copied());

    // Names alone prove nothing: `guard/ai.ron` is not `cook/ai.ron`.
    let is_recognised = |from: &Path, to: &Path| {
        let (fingerprints, versions) = (&saved[from], &today[to]);
        let is_likely = shared_ending(from, to) > 1
            || from.has_root()
            || to.has_root()
            || from.ends_with(to)
            || to.ends_with(from);
        versions.any(fingerprints, |old, new| old.behaviour == new.behaviour)
            || is_likely && versions.any(fingerprints, resembles)
    };

    // A tree that is recognised at the path most like its own shows where its project went.
    let (mut moved, mut folders) = (HashMap::new(), HashMap::new());
    for &from in &gone {
        let Some(to) = new.most_like(from).filter(|to| old.most_like(to) == Some(from)) else {
            continue;
        };
        let shared = shared_ending(from, to);
        if let Some((old_folder, new_folder)) =
            from.ancestors().nth(shared).zip(to.ancestors().nth(shared))
            && !folders_in_place.contains(old_folder)
            && is_recognised(from, to)
        {
            moved.insert(from, to);
            folders.entry(old_folder).or_insert(new_folder);
        }
    }
    // The project's other trees went with it. One in a folder of its own may have been rewritten.
    for &from in &gone {
        let follow = |folder: &Path| {
            let to = folders.get(folder)?.join(from.strip_prefix(folder).ok()?);
            let to = today.get_key_value(&to)?.0.as_path();
            (!saved.contains_key(to) && (shared_ending(from, to) > 1 || is_recognised(from, to)))
                .then_some(to)
        };
        if !moved.contains_key(from) {
            moved.extend(from.ancestors().find_map(follow).map(|to| (from, to)));
        }
    }
    moved
}

/// Paths, sorted from their ends.
struct PathsByEnding<'a>(Vec<&'a Path>);

impl<'a> PathsByEnding<'a> {
    fn new(paths: impl Iterator<Item = &'a Path>) -> Self {
        let mut paths: Vec<_> = paths.collect();
        paths.sort_by(|a, b| names(a).cmp(names(b)));
        Self(paths)
    }

    /// The one path that shares the longest ending with `path`.
    fn most_like(&self, path: &Path) -> Option<&'a Path> {
        let at = self.0.partition_point(|other| names(other).lt(names(path)));
        let near = || self.0[at.saturating_sub(2)..].iter().copied().take(4);
        let longest = near().map(|other| shared_ending(other, path)).max().filter(|&it| it > 0)?;
        only_one(near().filter(|other| shared_ending(other, path) == longest))
    }
}

fn names(path: &Path) -> impl Iterator<Item = &OsStr> {
    path.iter().rev()
}

fn missing(path: &Path, today: &BTreeMap<PathBuf, TreesAtPath<'_>>) -> Error {
    let namesake = today.keys().find(|other| other.file_name() == path.file_name());
    let help = match namesake {
        None => "; `Patch` can rename it or skip its agents".into(),
        Some(_) if path == Tree::NO_PATH => {
            "; no one of the parsed trees is clearly it, so give trees paths with `Tree::load_from`"
                .into()
        }
        Some(other) if other == path => {
            "; several trees have that path, and none is clearly it".into()
        }
        Some(other) => {
            format!("; if it is now {}, say so with `Patch::rename_tree`", other.display())
        }
    };
    let message =
        format!("the snapshot needs the tree {}, which was not given{help}", path.display());
    Error::new(ErrorKind::UnknownName, message)
}
