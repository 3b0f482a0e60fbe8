//! Unsaved edits, kept in a hidden folder so that they outlast the server.
//!
//! The folder is there only while something is unsaved, and hides itself from Git.

use std::fs;
use std::io;
use std::path::PathBuf;

use ronwood::tools::replace_file;
use serde::{Deserialize, Serialize};

use super::folder::Folder;
use crate::disk::Disk;

const DRAFTS: &str = ".ronwood-unsaved";
const IGNORE: &str = ".gitignore";

#[derive(Serialize, Deserialize)]
pub struct Draft {
    pub name: String,
    /// The text that the edits began from, which shows whether the file has changed since.
    pub saved: Option<String>,
    pub text: String,
}

/// The project's folders are repeated there, so that no name is longer than its file's.
fn path_of(folder: &Folder, name: &str) -> Result<PathBuf, String> {
    let path = folder.root().join(DRAFTS).join(name);
    let is_link = path.ancestors().take_while(|it| *it != folder.root()).any(|it| it.is_symlink());
    if is_link { Err(format!("{DRAFTS} must not hold links")) } else { Ok(path) }
}

pub fn write(folder: &Folder, draft: &Draft) -> Result<(), String> {
    let (path, ignore) = (path_of(folder, &draft.name)?, path_of(folder, IGNORE)?);
    let prepare = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        if ignore.exists() { Ok(()) } else { fs::write(&ignore, "*\n") }
    };
    prepare().map_err(|cause: io::Error| format!("cannot write {DRAFTS}: {cause}"))?;
    replace_file(&path, |out| Ok(serde_json::to_writer(out, draft)?))
        .map_err(|error| folder.shorten(error.message()))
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
