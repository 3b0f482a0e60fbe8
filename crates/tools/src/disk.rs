//! Reading a project's files, and noticing that they have changed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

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
    /// Refuses what is not a plain file.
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
