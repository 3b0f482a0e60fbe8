//! What a game says has changed since a snapshot was taken.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::identify::path_text;
use crate::engine::{SavedAgent, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Fingerprint, ScopedName};
use crate::source::nearest;
use crate::value::{Entity, EntityMap, Text};

/// What has changed between a save game and today, for [`Runtime::restore_with`](crate::Runtime::restore_with).
/// What does not apply to a snapshot is passed over, so one patch can serve saves of several ages.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Patch {
    trees: BTreeMap<String, Tree>,
    /// Today's tree, the old name and the new.
    keys: Vec<(Tree, Text, Text)>,
    pub(super) skips_missing_trees: bool,
    pub(super) entities: EntityMap,
}

/// One tree's renamed keys: each saved name, with today's.
#[derive(Default)]
pub(super) struct Renames(BTreeMap<ScopedName, Text>);

impl Patch {
    /// No changes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Puts the agents of the tree that was saved under `old_path` on `tree`.
    pub fn rename_tree(mut self, old_path: impl AsRef<Path>, tree: &Tree) -> Self {
        self.trees.insert(path_text(old_path.as_ref()), tree.clone());
        self
    }

    /// Says that the key `old` of `tree`, or of its subtrees, was renamed `new`. It keeps its value,
    /// and the nodes that use it run on.
    ///
    /// Give renames in the order in which they were made. One is passed over for a saved tree that
    /// has no `old`, or already has `new` or a later name for it.
    pub fn rename_key(mut self, tree: &Tree, old: &str, new: &str) -> Self {
        self.keys.push((tree.clone(), old.into(), new.into()));
        self
    }

    /// Leaves out the agents whose tree is gone, where the restore would otherwise be refused. Each
    /// still has its [`Carryover`](crate::Carryover).
    pub fn skip_missing_trees(mut self) -> Self {
        self.skips_missing_trees = true;
        self
    }

    /// Gives entities new ids, from pairs of the old and the new: the agents' own, and each
    /// [`Entity`] in a key, an event, a claim or a task's state. Other ids stay.
    pub fn map_entities(mut self, pairs: impl IntoIterator<Item = (Entity, Entity)>) -> Self {
        self.entities.extend(pairs);
        self
    }

    pub(super) fn trees(&self) -> impl Iterator<Item = &Tree> {
        self.trees.values()
    }

    pub(super) fn renames_keys(&self) -> bool {
        !self.keys.is_empty()
    }

    pub(super) fn changes_values(&self) -> bool {
        self.renames_keys() || !self.entities.is_empty()
    }

    /// Gives the entities that [`Patch::map_entities`] leaves out the id that `map` returns. Use it
    /// where the old id of an entity that is gone could be another's today.
    pub fn map_other_entities(mut self, map: fn(Entity) -> Entity) -> Self {
        self.entities.others = Some(map);
        self
    }

    pub(super) fn tree_at(&self, old_path: &str) -> Option<&Tree> {
        self.trees.get(old_path)
    }

    /// The renames that lead from the keys `saved` to those of `tree`. With `are_all` false, the
    /// saved tree may have had others too.
    pub(super) fn renames(
        &self,
        saved: BTreeSet<ScopedName>,
        are_all: bool,
        tree: &Tree,
    ) -> Result<Renames> {
        let is_it = |other: &Tree| {
            other == tree || other.path() == tree.path() && tree.path() != Tree::NO_PATH
        };
        let steps: Vec<_> = self.keys.iter().filter(|(of, ..)| is_it(of)).collect();
        if steps.is_empty() {
            return Ok(Renames::default());
        }
        let today: Vec<_> = tree.model().scoped_names().map(|(_, name)| name).collect();
        // Each name so far, with the saved one.
        let mut names: BTreeMap<_, _> = saved.into_iter().map(|it| (it.clone(), it.1)).collect();
        for (at, (_, old, new)) in steps.iter().enumerate() {
            // `new`, and what later steps make of it.
            let later = steps[at + 1..].iter().fold(vec![new], |mut later, (_, from, to)| {
                later.extend(Some(to).filter(|_| later.last() == Some(&from)));
                later
            });
            if later.len() == 1 && !today.contains(new) {
                let near = nearest(new, today.iter().map(Text::as_str));
                let help = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                let path = tree.path().display();
                let message =
                    format!("cannot rename `{old}` to `{new}` in {path}: it has no such key{help}");
                return Err(Error::new(ErrorKind::UnknownName, message));
            }
            for is_private in [false, true] {
                let (from, to) = ((is_private, old.clone()), (is_private, new.clone()));
                let is_done = |name: &&Text| {
                    *name != old && names.contains_key(&(is_private, (*name).clone()))
                };
                if !later.iter().any(is_done) {
                    let saved = names.remove(&from).or_else(|| (!are_all).then(|| old.clone()));
                    names.extend(saved.map(|saved| (to, saved)));
                }
            }
        }
        let renamed = names.into_iter().filter(|((_, name), saved)| name != saved);
        Ok(Renames(
            renamed.map(|((is_private, name), saved)| ((is_private, saved), name)).collect(),
        ))
    }

    /// An agent as it would have been saved today.
    pub(super) fn apply<'a>(
        &self,
        saved: &'a SavedAgent,
        renames: &Renames,
    ) -> Cow<'a, SavedAgent> {
        let mut saved = Cow::Borrowed(saved);
        if !renames.0.is_empty() {
            saved.to_mut().rename_keys(&renames.0);
        }
        if !self.entities.is_empty() {
            saved.to_mut().map_entities(&self.entities);
        }
        saved
    }
}

impl Renames {
    /// Each saved name of the tree's own keys, with today's.
    pub(super) fn public(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.0.iter().filter(|((is_private, _), _)| !is_private).map(|((_, old), new)| (old, new))
    }

    /// The fingerprint that `tree` has with its keys' old names.
    pub(super) fn undone_in<'a>(&self, tree: &'a Tree) -> Cow<'a, Fingerprint> {
        if self.0.is_empty() {
            return Cow::Borrowed(tree.fingerprint());
        }
        let undo = self.0.iter().map(|((is_private, old), new)| ((*is_private, new.clone()), old));
        let (undo, mut keys): (BTreeMap<_, _>, _) = (undo.collect(), tree.model().keys.clone());
        for key in &mut keys {
            key.scoped_name()
                .and_then(|name| undo.get(&name))
                .into_iter()
                .for_each(|&old| key.name.clone_from(old));
        }
        Cow::Owned(tree.fingerprint_with(&keys))
    }
}
