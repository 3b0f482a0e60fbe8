//! What a game says has changed since a snapshot was taken.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use super::identify::path_text;
use crate::engine::{SavedAgent, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{Fingerprint, KeyDef, KeyRole};
use crate::source::nearest;
use crate::value::{Entity, EntityMap, Text, Value};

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

/// One tree's renamed keys: each old name, with the new.
#[derive(Clone, Default)]
pub(super) struct Renames(BTreeMap<Text, Text>);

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

    /// Says that the key `new` of today's `tree`, or of its subtrees, was called `old`. It keeps its
    /// value, and the nodes that use it run on.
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

    pub(super) fn changes_values(&self) -> bool {
        !self.keys.is_empty() || !self.entities.is_empty()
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

    /// Refuses a new name that its tree lacks, and a name that is given two partners.
    pub(super) fn renames(&self, tree: &Tree) -> Result<Renames> {
        let names =
            || tree.model().keys.iter().filter(|key| is_named(key)).map(|key| key.name.as_str());
        let mut renames = BTreeMap::new();
        for (_, old, new) in self.keys.iter().filter(|(of, ..)| of == tree) {
            let refuse = |kind, cause: String| {
                let path = tree.path().display();
                Err(Error::new(
                    kind,
                    format!("cannot rename `{old}` to `{new}` in {path}: {cause}"),
                ))
            };
            if !names().any(|name| *new == name) {
                let help = nearest(new, names()).map(|near| format!("; did you mean `{near}`?"));
                return refuse(
                    ErrorKind::UnknownName,
                    format!("it has no such key{}", help.unwrap_or_default()),
                );
            }
            let clashes = |&(from, to): &(&Text, &Text)| (from == old) != (to == new);
            if let Some((from, to)) = renames.iter().find(clashes) {
                return refuse(
                    ErrorKind::Usage,
                    format!("the patch also renames `{from}` to `{to}`"),
                );
            }
            renames.insert(old.clone(), new.clone());
        }
        Ok(Renames(renames))
    }

    /// An agent as it would have been saved today, and the values of keys whose names others took.
    pub(super) fn apply<'a>(
        &self,
        saved: &'a SavedAgent,
        renames: &Renames,
    ) -> (Cow<'a, SavedAgent>, Vec<(Text, Value)>) {
        let (mut saved, mut displaced) = (Cow::Borrowed(saved), Vec::new());
        if !renames.0.is_empty() {
            displaced = saved.to_mut().rename_keys(&renames.0);
        }
        if !self.entities.is_empty() {
            saved.to_mut().map_entities(&self.entities);
        }
        (saved, displaced)
    }
}

impl Renames {
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.0.iter()
    }

    /// Those that were made after `tree` had the fingerprint `saved`. One was made before if the
    /// tree is more like the saved one with the new name than with the old.
    pub(super) fn since(self, saved: &Fingerprint, tree: &Tree) -> Self {
        if self.0.is_empty() || saved.behaviour == tree.fingerprint().behaviour {
            return Self::default();
        }
        let likeness = |renames: &Self| {
            let undone = renames.undone_in(tree);
            (undone.behaviour == saved.behaviour, undone.nodes_in_common(saved))
        };
        let mut best = (likeness(&self), self.clone());
        for old in self.0.keys() {
            let mut fewer = best.1.clone();
            fewer.0.remove(old);
            best = std::cmp::max_by_key((likeness(&fewer), fewer), best, |it| it.0);
        }
        best.1
    }

    /// The fingerprint that `tree` has with its keys' old names.
    pub(super) fn undone_in<'a>(&self, tree: &'a Tree) -> Cow<'a, Fingerprint> {
        if self.0.is_empty() {
            return Cow::Borrowed(tree.fingerprint());
        }
        let old_names: BTreeMap<_, _> = self.pairs().map(|(old, new)| (new, old)).collect();
        let mut keys = tree.model().keys.clone();
        for key in keys.iter_mut().filter(|key| is_named(key)) {
            key.name = old_names.get(&key.name).map_or(&key.name, |old| old).clone();
        }
        Cow::Owned(tree.fingerprint_with(&keys))
    }
}

fn is_named(key: &KeyDef) -> bool {
    matches!(key.role, KeyRole::Public | KeyRole::Private(_))
}
