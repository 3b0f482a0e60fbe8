//! Finding the files on the disk.
//!
//! The server looks for itself, because not every editor reports changes, and none reports those
//! outside its folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use ronwood::tools::search_files;
use ronwood_tools::FileKind;

/// Where the project's files are.
pub struct Folders {
    /// The editor's folders, which are searched as `ronwood check` would.
    pub whole: Vec<PathBuf>,
    /// The folders of documents outside those, which are searched without the folders in them.
    pub flat: BTreeSet<PathBuf>,
}

impl Folders {
    pub fn search(&self) -> Vec<PathBuf> {
        let entries = self.flat.iter().flat_map(fs::read_dir).flatten().flatten();
        let beside = entries.map(|entry| entry.path()).filter(|path| FileKind::may_be_ours(path));
        search_files(&self.whole, FileKind::may_be_ours).files.into_iter().chain(beside).collect()
    }
}
