//! Reloading trees from the texts that a debugger sends. No file is read.

use crate::engine::Tree;
use crate::runtime::Runtime;
use crate::runtime::debugging::path_of;
use crate::source::Links;
use crate::task::Game;
use crate::trace::Sources;

/// Each `Tree` with that path gets a version of its own, since the game may tell them apart.
pub(super) fn reload<G: Game + ?Sized>(
    runtime: &mut Runtime<G>,
    game: &mut G::Frame<'_>,
    path: &str,
    files: &[(String, String)],
) -> Result<(), String> {
    if path == Tree::NO_PATH {
        return Err("a tree that was parsed from a text has no file".into());
    }
    let edits = runtime.core.debugging.edits.iter().map(|(_, new)| new);
    let mut trees: Vec<Tree> = Vec::new();
    for tree in runtime.trees().chain(edits).filter(|tree| path_of(tree) == path) {
        trees.extend((!trees.contains(tree)).then(|| tree.clone()));
    }
    if trees.is_empty() {
        return Err(format!("no agent runs `{path}` now"));
    }
    for old in trees {
        let new = load(runtime, &old, files)?;
        if !old.texts().eq(new.texts()) {
            runtime.move_agents(&old, &new, game).map_err(|error| error.message().to_owned())?;
            runtime.core.debugging.edits.add(&old, &new);
        }
    }
    Ok(())
}

fn load<G: Game + ?Sized>(
    runtime: &Runtime<G>,
    old: &Tree,
    files: &[(String, String)],
) -> Result<Tree, String> {
    let ((_, own), others) = files.split_first().ok_or("a tree needs at least one file")?;
    let mut sources = Sources::default();
    sources.add(old.path().into(), own.clone())?;
    for (name, text) in others {
        sources.add(Links::Ignore.beside(old.path(), name), text.clone())?;
    }
    sources.load(runtime.signatures()).map_err(|error| error.message().into())
}

/// Moves agents that are on a tree from before an edit, as after a rollback.
#[inline]
pub(super) fn follow_edits<G: Game + ?Sized>(runtime: &mut Runtime<G>, game: &mut G::Frame<'_>) {
    let core = &runtime.core;
    let outdated = core.debugging.edits.iter().filter(|it| core.store.trees.find(&it.0).is_some());
    for (old, new) in outdated.filter(|_| !core.busy).cloned().collect::<Vec<_>>() {
        if let Err(error) = runtime.move_agents(&old, &new, game) {
            runtime.core.debugging.edits.remove(&old);
            runtime.core.report(None, Err(error));
        }
    }
}
