//! What stands for `replace` on wasm without an operating system, where no file can be written.

use std::io::{self, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Always fails.
pub fn replace_file(path: &Path, _: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Err(Error::io("write", path, &no_files()))
}

/// Never exists.
pub enum Replacement {}

impl Replacement {
    pub(crate) fn create(_: &Path) -> io::Result<Self> {
        Err(no_files())
    }

    /// Always fails.
    pub fn stream(_: &Path) -> io::Result<Self> {
        Err(no_files())
    }

    /// Cannot be called.
    pub fn commit(self) -> io::Result<()> {
        match self {}
    }
}

impl Write for Replacement {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        match *self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match *self {}
    }
}

fn no_files() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "this platform has no files")
}
