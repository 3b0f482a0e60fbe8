//! Keeping a running game in step with the project's files.

use std::collections::BTreeSet;
use std::mem;

use ronwood::tools::debug::{TreeRow, text_hash};
use ronwood::tools::{TASKS_FILE, relative};

use super::live::breakpoints::{Cause, Seen};
use super::live::files::GameFile;
use super::live::outline::plain;
use super::live::session::Session;
use super::workspace::Workspace;
use crate::analysis::Project;
use crate::disk::Disk;
use crate::explain::TreeInfo;

/// A file's text as it is saved, and as the editor has it.
pub fn texts(workspace: &Workspace, name: &str) -> Option<[String; 2]> {
    Some(match workspace.document(name) {
        Ok(document) => [document.saved().unwrap_or_default(), document.text()].map(plain),
        Err(_) => {
            let text = plain(&workspace.project.text(&workspace.folder.root().join(name))?);
            [text.clone(), text]
        }
    })
}

/// Whether the project has the file, and its saved text has this hash.
pub fn is_saved(workspace: &Workspace, file: &GameFile, hash: u64) -> bool {
    file.is_in_project
        && texts(workspace, &file.name).is_some_and(|[saved, _]| text_hash(&saved) == hash)
}

/// The files of a tree of the game's, each with the hash of the text that the game has.
pub fn files_of(
    workspace: &Workspace,
    session: &mut Session,
    tree: &TreeRow,
) -> Vec<(GameFile, u64)> {
    let is_same = |name: &str| {
        texts(workspace, name).map(|[saved, _]| text_hash(&saved))
            == tree.files.first().map(|it| it.1)
    };
    let project = (&workspace.folder, &workspace.names[..]);
    let file = |(written, hash): &(String, u64)| {
        (session.files.find(project, &tree.path, written, &is_same), *hash)
    };
    tree.files.iter().map(file).collect()
}

/// The same for a watched agent's tree, which has this path in the game.
pub fn files_in(
    workspace: &Workspace,
    session: &mut Session,
    path: &str,
    info: &TreeInfo,
) -> Vec<(GameFile, u64)> {
    let own = info.files[0].0.as_ref();
    let files =
        info.files.iter().map(|(path, text)| (relative(own, path.as_ref()), text_hash(text)));
    files_of(workspace, session, &TreeRow { path: path.into(), agents: 0, files: files.collect() })
}

/// Call it a few times a second.
pub fn keep_in_step(workspace: &mut Workspace) {
    let (saved, live) = (mem::take(&mut workspace.just_saved), workspace.live.clone());
    let session = &mut *live.session();
    if session.address.is_none() {
        return;
    }
    follow_breakpoints(workspace, session);
    let (mut outdated, mut to_reload) = (Vec::new(), BTreeSet::new());
    for tree in session.listing.trees.clone() {
        let files = files_of(workspace, session, &tree);
        let own = || files.iter().filter(|(file, _)| file.is_in_project);
        let differs = |(file, hash): &&(GameFile, u64)| {
            texts(workspace, &file.name).is_some_and(|[saved, _]| text_hash(&saved) != *hash)
        };
        let first = own().find(differs).map(|(file, _)| (tree.path.clone(), file.name.clone()));
        // What kept it from being reloaded may have been in any file.
        let was_refused = first.is_some() && session.was_refused(&tree.path) && !saved.is_empty();
        if was_refused || own().any(|(file, _)| saved.contains(&file.name)) {
            to_reload.insert(tree.path);
        }
        outdated.extend(first);
    }
    if session.are_trees_current {
        session.outdated = outdated.into_iter().collect();
    }
    to_reload.into_iter().for_each(|tree| reload(workspace, session, tree));
    session.keep_up(!workspace.outbox.is_empty());
}

/// Finds each breakpoint's node in every text that the game runs, or may be given.
pub fn follow_breakpoints(workspace: &Workspace, session: &mut Session) {
    let mut running = Vec::new();
    let has_nodes = session.breakpoints.iter().any(|it| matches!(it.cause, Cause::Node(..)));
    for at in (0..session.watches.len()).filter(|_| has_nodes) {
        let watch = &session.watches[at];
        let (tree, info) =
            (watch.agent.tree.clone(), watch.record.lock().history.latest_tree().cloned());
        if let Some(info) = info {
            let files = files_in(workspace, session, &tree, &info).into_iter().enumerate();
            running.extend(files.map(|(at, (file, _))| (file.name, info.clone(), at)));
        }
    }
    let Session { breakpoints, outlines, .. } = session;
    for breakpoint in breakpoints {
        let Cause::Node(place, _) = &mut breakpoint.cause else { continue };
        let own = texts(workspace, &place.file);
        let own = own
            .iter()
            .flat_map(|[saved, edited]| [(edited, Seen::InEditor), (saved, Seen::OnDisk)]);
        let in_game = running.iter().filter(|it| it.0 == place.file);
        let all: Vec<_> =
            own.chain(in_game.map(|(_, info, at)| (&info.files[*at].1, Seen::InGame))).collect();
        for (text, seen) in all {
            place.follow(&outlines.of(text), seen, outlines);
        }
    }
}

/// Gives the game the saved text of its tree at `path`.
pub fn reload(workspace: &Workspace, session: &mut Session, path: String) {
    let tree = session.listing.trees.iter().find(|it| it.path == path).cloned();
    let own = tree.and_then(|tree| files_of(workspace, session, &tree).into_iter().next());
    let files = match own {
        Some((GameFile { name, is_in_project: true }, _)) => saved_files(workspace, &name),
        _ => Err(format!("`{path}` is not in the project's folder")),
    };
    session.reload(path, files.map_err(|reason| workspace.folder.shorten(&reason)));
}

/// A tree's files without any unsaved edits, as the `Source` lines of a trace have them.
fn saved_files(workspace: &Workspace, name: &str) -> Result<Vec<(String, String)>, String> {
    let (tree, folder) = (workspace.folder.path(name)?, workspace.folder.clone());
    let mut project = Project::new(move |path| folder.read(&Disk::default(), path));
    project.list([tree.clone()]);
    project.check(&tree);
    project.first_error(&tree).map_or(Ok(()), Err)?;
    let others =
        project.related(&tree).into_iter().filter(|&it| it != tree && !it.ends_with(TASKS_FILE));
    let file = |path| {
        let text = project.text(path).ok_or_else(|| format!("cannot read {}", path.display()))?;
        Ok((relative(&tree, path), plain(&text)))
    };
    [&*tree].into_iter().chain(others).map(file).collect()
}
