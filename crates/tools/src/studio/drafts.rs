//! Unsaved edits and sandbox steps, kept in a hidden folder so that they outlast the server.
//!
//! The folder is there only while something is unsaved, and hides itself from Git.

use std::fs;
use std::path::PathBuf;

use ronwood::tools::replace_file;
use serde::{Deserialize, Serialize};

use super::folder::{Folder, IGNORE};
use crate::disk::Disk;

const DRAFTS: &str = ".ronwood-unsaved";

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    /// The text that the edits began from, which shows whether the file has changed since.
    pub saved: Option<String>,
    pub text: String,
}

/// What was done in a tree's sandbox.
#[derive(Serialize, Deserialize)]
pub struct Steps {
    tests: String,
    steps: Vec<String>,
}

fn path_of(folder: &Folder, name: &str) -> Result<PathBuf, String> {
    folder.hidden(DRAFTS, name)
}

fn write_json(folder: &Folder, name: &str, value: &impl Serialize) -> Result<(), String> {
    let path = folder.make_hidden(DRAFTS, name)?;
    replace_file(&path, |out| Ok(serde_json::to_writer(out, value)?))
        .map_err(|error| folder.shorten(error.message()))
}

pub fn write(folder: &Folder, draft: &Draft) -> Result<(), String> {
    write_json(folder, &draft.name, draft)
}

/// No draft has such a name, and [`read_all`] passes over it.
fn steps_name(folder: &Folder, tree: &str) -> Result<String, String> {
    folder.path(tree).map(|_| format!("{tree}.steps"))
}

/// No steps leave no file.
pub fn write_steps(folder: &Folder, tree: &str, steps: &Steps) -> Result<(), String> {
    let name = steps_name(folder, tree)?;
    if steps.steps.is_empty() {
        remove(folder, &name);
        return Ok(());
    }
    write_json(folder, &name, steps)
}

/// After a tree has been renamed. Steps that cannot be moved stay under the old name.
pub fn move_steps(folder: &Folder, tree: &str, to: &str) {
    if let (Some(steps), Ok(name)) = (read_steps(folder, tree), steps_name(folder, tree))
        && write_steps(folder, to, &steps).is_ok()
    {
        remove(folder, &name);
    }
}

pub fn read_steps(folder: &Folder, tree: &str) -> Option<Steps> {
    let path = path_of(folder, &steps_name(folder, tree).ok()?).ok()?;
    serde_json::from_slice(&Disk::default().read(&path).ok()?).ok()
}

pub fn remove(folder: &Folder, name: &str) {
    let (Ok(path), top) = (path_of(folder, name), folder.root().join(DRAFTS)) else { return };
    // A draft that stays is harmless: the next server finds that the file has its text.
    if fs::remove_file(&path).is_ok() {
        let folders = path.ancestors().skip(1).take_while(|it| *it != top);
        folders.map_while(|it| fs::remove_dir(it).ok()).for_each(drop);
        if fs::read_dir(&top).is_ok_and(|entries| entries.count() == 1) {
            let _ = fs::remove_file(top.join(IGNORE)).and_then(|()| fs::remove_dir(&top));
        }
    }
}

/// Each draft, or why it cannot be read.
pub fn read_all(folder: &Folder) -> Vec<Result<Draft, String>> {
    let Ok(top) = path_of(folder, "") else { return Vec::new() };
    let found = ronwood::tools::search_files(&[top], super::folder::is_editable).files;
    let read = |path: &PathBuf| {
        let bytes = Disk::default().read(path).map_err(|cause| cause.to_string());
        bytes
            .and_then(|bytes| serde_json::from_slice(&bytes).map_err(|cause| cause.to_string()))
            .map_err(|why| format!("cannot restore the edits in {}: {why}", path.display()))
    };
    found.iter().filter(|path| folder.holds(path)).map(read).collect()
}
