//! The files on the disk: finding them, reading them, and noticing that they have changed.
//!
//! The server looks for itself, because not every editor reports changes, and none reports those
//! outside its folders.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use ronwood::tools::search_files;
use ronwood_tools::FileKind;

/// One byte more than the largest file of any format, so that its reader refuses it.
const MOST_BYTES: u64 = (64 << 20) + 1;

/// A file's time and length. `None` if it is not there.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// Reads files, and remembers how each was then. Clones share that memory.
#[derive(Clone, Default)]
pub struct Disk(Rc<RefCell<HashMap<PathBuf, Stamp>>>);

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.modified().ok(), file.len()))
}

impl Disk {
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.borrow_mut().entry(path.into()).or_insert_with(|| stamp(path));
        // Reading a pipe or a device could block for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The files that have changed since they were read. Each is given once.
    pub fn take_changed(&self) -> Vec<PathBuf> {
        let mut stamps = self.0.borrow_mut();
        stamps.extract_if(|path, old| stamp(path) != *old).map(|(path, _)| path).collect()
    }
}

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
