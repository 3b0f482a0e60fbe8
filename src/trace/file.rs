//! A trace's file, which can go on after it has been completed.

use std::fs::File;
use std::io::{self, Write};
use std::path::{self, PathBuf};

use crate::files::Replacement;

pub(super) struct TraceFile {
    pub path: PathBuf,
    /// A game may change its folder while the trace is open.
    absolute: PathBuf,
    state: State,
    written: u64,
}

enum State {
    New(Replacement),
    Closed,
    Reopened(File),
}

impl TraceFile {
    pub(super) fn new(path: PathBuf, file: Replacement) -> Self {
        let absolute = path::absolute(&path).unwrap_or_else(|_| path.clone());
        Self { path, absolute, state: State::New(file), written: 0 }
    }

    pub(super) fn close(&mut self) -> io::Result<()> {
        match std::mem::replace(&mut self.state, State::Closed) {
            State::New(file) => file.commit(),
            State::Reopened(file) => file.sync_all(),
            State::Closed => Ok(()),
        }
    }

    fn open(&mut self) -> io::Result<&mut dyn Write> {
        if let State::Closed = self.state {
            if std::fs::metadata(&self.absolute)?.len() != self.written {
                return Err(io::Error::other("it has changed since the despawn that ended it"));
            }
            self.state = State::Reopened(File::options().append(true).open(&self.absolute)?);
        }
        Ok(match &mut self.state {
            State::New(file) => file,
            State::Reopened(file) => file,
            State::Closed => unreachable!("it has just been opened"),
        })
    }
}

impl Write for TraceFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.open()?.write(bytes).inspect(|&count| self.written += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.open()?.flush()
    }
}
