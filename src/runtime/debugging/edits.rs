//! The trees that a debugger has reloaded.
//!
//! The game still holds the old `Tree`. It spawns from it, and names it in its own reloads.

use crate::engine::Tree;
use crate::runtime::Runtime;
use crate::task::Game;

/// Each old tree with the version that stands for it. No version is an old tree too.
#[derive(Default)]
pub(crate) struct Edits(Vec<(Tree, Tree)>);

impl Edits {
    pub(crate) fn iter(&self) -> impl Iterator<Item = &(Tree, Tree)> {
        self.0.iter()
    }

    #[inline]
    pub(crate) fn get(&self, tree: &Tree) -> Option<&Tree> {
        self.0.iter().find(|(old, _)| old == tree).map(|(_, new)| new)
    }

    /// The version that stands for `tree`, or else `tree`.
    #[inline]
    pub(crate) fn resolve<'a>(&'a self, tree: &'a Tree) -> &'a Tree {
        self.get(tree).unwrap_or(tree)
    }

    pub(crate) fn add(&mut self, old: &Tree, new: &Tree) {
        self.redirect(old, new);
        self.0.retain(|(other, _)| other != old && other.has_clones());
        self.0.push((old.clone(), new.clone()));
    }

    /// What `old` stood for, `new` now does. Neither is an old tree.
    pub(crate) fn redirect(&mut self, old: &Tree, new: &Tree) {
        self.0.iter_mut().filter(|it| it.1 == *old).for_each(|it| it.1 = new.clone());
    }

    pub(crate) fn remove(&mut self, old: &Tree) {
        self.0.retain(|(other, _)| other != old);
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// The version that a debugger has reloaded in place of `tree`, if it has.
    ///
    /// Few games need it. Spawns, reloads and restores take `tree` to mean that
    /// version, and the [`DebugPort`](crate::DebugPort) moves any other agent of `tree` to it.
    pub fn edited(&self, tree: &Tree) -> Option<&Tree> {
        self.core.debugging.edits.get(tree)
    }
}
