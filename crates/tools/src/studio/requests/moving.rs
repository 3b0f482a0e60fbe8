//! Renaming and deleting files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ronwood::tools::{
    Links, TASKS_FILE, has_ending, is_test, is_trace, relative, replace_file, search_files,
    tree_of_trace,
};
use serde_json::{Value, json};

use super::request::{Handler, Reply, now, parse};
use crate::analysis::SymbolKind;
use crate::editing::{self, Edit};
use crate::encoding::Encoding;
use crate::studio::drafts;
use crate::studio::folder::Folder;
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] =
    &[("file/users", users), ("file/rename", rename), ("file/delete", delete)];

/// The hidden folder that deleted files are moved to.
const DELETED: &str = ".ronwood-deleted";

/// A path in one of the project's files.
struct Reference {
    from: String,
    /// It may be outside the folder.
    to: PathBuf,
    edit: Edit,
}

/// Those in the file `name`, and those that lead to it.
fn references(workspace: &mut Workspace, name: &str) -> Vec<Reference> {
    let Workspace { project, folder, .. } = workspace;
    project.check_all();
    let all = project.occurrences(|it| it.symbol.kind == SymbolKind::File && !it.is_implied);
    let all = all.into_iter().filter_map(|it| {
        let (from, to) = (folder.name(&it.path)?, it.symbol.file.as_deref()?.into());
        Some(Reference { from, to, edit: Edit::new(&it.path, it.range.clone(), "") })
    });
    all.filter(|it| it.from == name || folder.name(&it.to).is_some_and(|to| to == name)).collect()
}

/// The traces of the tree `name`, each with the tree's path as it is written there.
fn traces(folder: &Folder, name: &str) -> Vec<(String, String)> {
    let found = search_files(&[folder.root().into()], is_trace).files;
    let of_tree = found.iter().filter(|it| folder.holds(it)).filter_map(|trace| {
        let written = tree_of_trace(trace).ok()?;
        let is_it = folder.name(&Links::Follow.beside(trace, &written))? == name;
        folder.name(trace).filter(|_| is_it).zip(Some(written))
    });
    of_tree.collect()
}

/// Changes no byte of a trace but its tree's path. One may be too large to open as a document.
fn correct_trace(trace: &Path, written: &str, tree: &Path) -> Option<()> {
    let [old, new] = [written, &relative(trace, tree)].map(|it| format!("{it:?}"));
    let bytes = fs::read(trace).ok()?;
    let encodings =
        [Encoding::Utf8, Encoding::Utf16(u16::to_le_bytes), Encoding::Utf16(u16::to_be_bytes)];
    let places = encodings.into_iter().filter_map(|encoding| {
        let (old, unit) = (encoding.encode(&old), encoding.encode(" ").len());
        let at = bytes.windows(old.len()).step_by(unit).position(|it| it == old)? * unit;
        Some((at, at + old.len(), encoding))
    });
    let (from, to, encoding) = places.min_by_key(|it| it.0)?;
    let parts = [&bytes[..from], &encoding.encode(&new), &bytes[to..]];
    replace_file(trace, |out| parts.iter().try_for_each(|it| out.write_all(it))).ok()?;
    // A comment above may have had the same path.
    (format!("{:?}", tree_of_trace(trace).ok()?) == new).then_some(())
}

/// The other files that name a file.
fn users(workspace: &mut Workspace, params: Value) -> Reply {
    let name: String = parse(&params["path"])?;
    let mut all: Vec<_> = references(workspace, &name)
        .into_iter()
        .map(|it| it.from)
        .filter(|it| *it != name)
        .collect();
    all.dedup();
    all.extend(traces(&workspace.folder, &name).into_iter().map(|it| it.0));
    now(all)
}

/// The path of a file that can be moved.
fn movable(workspace: &mut Workspace, name: &str) -> Result<PathBuf, String> {
    if workspace.open(name)?.is_unsaved() {
        return Err(format!("save or discard the edits to `{name}` first"));
    }
    let path = workspace.folder.path(name)?;
    if path.is_symlink() {
        Err(format!("`{name}` is a link, which the studio does not move"))
    } else {
        Ok(path)
    }
}

/// What a file's name says of its kind.
fn ending(path: &Path) -> &'static str {
    let plain = [".xml", ".tmx"].into_iter().find(|it| has_ending(path, it)).unwrap_or(".ron");
    if is_test(path) { ".test.ron" } else { plain }
}

fn check_new_name(workspace: &Workspace, old: &Path, name: &str) -> Result<PathBuf, String> {
    let new = workspace.folder.path(name)?;
    Err(if new.symlink_metadata().is_ok() || workspace.document(name).is_ok() {
        format!("`{name}` exists already")
    } else if old.ends_with(TASKS_FILE) || new.ends_with(TASKS_FILE) {
        format!(
            "trees find `{TASKS_FILE}` by its name and its folder, so no file is renamed from or to that"
        )
    } else if ending(old) != ending(&new) {
        format!("the name must end in `{}`, not `{}`", ending(old), ending(&new))
    } else if ending(old) == ".tmx" && old.parent() != new.parent() {
        "move a Tiled map in Tiled, so that its tilesets follow".into()
    } else {
        return Ok(new);
    })
}

/// Moves a file, and corrects the paths in it and to it. Gives the other files that it has changed,
/// and those of all that are unsaved: one that had edits before is left for the user to save.
/// `stale` has the traces that it could not correct.
fn rename(workspace: &mut Workspace, params: Value) -> Reply {
    let (name, to): (String, String) = (parse(&params["path"])?, parse(&params["to"])?);
    let old = movable(workspace, &name)?;
    let new = check_new_name(workspace, &old, &to)?;
    let renamed = |it: &String| if *it == name { to.clone() } else { it.clone() };
    let moved = |it: &PathBuf| if *it == old { new.clone() } else { it.clone() };
    // Only once a file is open do its ranges count in the document's text.
    for Reference { from, .. } in references(workspace, &name) {
        workspace.open(&from)?;
    }
    let mut edits = BTreeMap::<_, Vec<_>>::new();
    for Reference { from, to: target, edit } in references(workspace, &name) {
        let text = relative(&moved(&edit.path), &moved(&target));
        if text.contains(['"', '\\']) {
            return Err("give a name without quotes or backslashes".into());
        } else if text != relative(&edit.path, &target) {
            edits.entry(from).or_default().push(Edit { text, ..edit });
        }
    }
    let (mut texts, mut to_save) = (Vec::new(), Vec::new());
    for (file, edits) in &edits {
        let document = workspace.document(file)?;
        texts.push((moved(&document.path), editing::apply(document.text(), edits)));
        to_save.extend((!document.is_unsaved()).then(|| renamed(file)));
    }

    let traces = traces(&workspace.folder, &name);
    let made = new.parent().map_or(Ok(()), fs::create_dir_all);
    made.and_then(|()| fs::rename(&old, &new))
        .map_err(|cause| format!("cannot rename {name}: {cause}"))?;
    let (mut changed, mut stale): (Vec<_>, _) =
        (edits.keys().filter(|it| **it != name).cloned().collect(), Vec::new());
    for (trace, written) in traces {
        match correct_trace(&workspace.folder.root().join(&trace), &written, &new) {
            Some(()) => changed.push(trace),
            None => stale.push(trace),
        }
    }
    workspace.rename(&name, &to, new);
    drafts::move_steps(&workspace.folder, &name, &to);
    workspace.live.session().breakpoints.iter_mut().for_each(|it| it.cause.rename(&name, &to));
    workspace.change_all(texts, "Correct the paths".into())?;
    to_save.retain(|file| workspace.save(file).is_ok());
    let unsaved: Vec<_> = edits.keys().map(renamed).filter(|it| !to_save.contains(it)).collect();
    now(json!({"changed": changed, "unsaved": unsaved, "stale": stale}))
}

/// Gives where the file is now.
fn delete(workspace: &mut Workspace, params: Value) -> Reply {
    let name: String = parse(&params["path"])?;
    let path = movable(workspace, &name)?;
    let mut kept = workspace.folder.make_hidden(DELETED, &name)?;
    for number in 2.. {
        if !kept.exists() {
            break;
        }
        kept = workspace.folder.hidden(DELETED, &format!("{name}.{number}"))?;
    }
    fs::rename(&path, &kept).map_err(|cause| format!("cannot delete {name}: {cause}"))?;
    workspace.close(&name);
    now(workspace.folder.name(&kept))
}
