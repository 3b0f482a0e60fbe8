//! Starting, stopping and dumping recordings.

use std::any::Any;
use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::file::TraceFile;
use super::flight::FlightRecorder;
use super::writer::TraceWriter;
use crate::engine::{AgentId, Nanos, Tree, nanos};
use crate::error::{Error, ErrorKind, Result};
use crate::files::Replacement;
use crate::runtime::{AgentRef, EventLog, Jump, RecordSink, Recorder, Runtime, RuntimeCore};
use crate::signature::Signatures;
use crate::source::relative;
use crate::task::Game;

/// Where a trace goes. Any path converts into one.
pub struct Destination {
    target: Target,
    tree_file: Option<PathBuf>,
}

enum Target {
    File(PathBuf),
    Writer(Box<dyn Write + Send>),
}

impl Destination {
    /// A file, whose name should end in `.trace.ron`. Missing folders are made. An old file is
    /// replaced only when the trace is complete; until then the trace is beside it, under a name
    /// that ends in `.partial`.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self { target: Target::File(path.into()), tree_file: None }
    }

    /// Any writer. It is handed whole lines, and flushed after each tick that has any.
    pub fn writer(writer: impl Write + Send + 'static) -> Self {
        Self { target: Target::Writer(Box::new(writer)), tree_file: None }
    }

    /// Where a replay will find the tree, if not at the path that it was loaded by. For a file
    /// this is a path on disk. For a writer it is relative to wherever the trace will be kept.
    #[must_use]
    pub fn tree_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.tree_file = Some(path.into());
        self
    }

    fn open(
        self,
        tree: &Tree,
        tasks: &Signatures,
        create: fn(&Path) -> io::Result<Replacement>,
    ) -> Result<(TraceWriter, OpenDestination)> {
        let tree_file = self.tree_file.as_deref().unwrap_or(tree.path());
        let (tree_path, destination) = match self.target {
            Target::Writer(writer) => (
                tree_file.to_string_lossy().replace('\\', "/"),
                OpenDestination::Writer(Mutex::new(writer)),
            ),
            Target::File(path) => {
                let file = path
                    .parent()
                    .map_or(Ok(()), std::fs::create_dir_all)
                    .and_then(|()| create(&path));
                let file = file.map_err(|cause| Error::io("write", &path, &cause))?;
                (relative(&path, tree_file), OpenDestination::File(TraceFile::new(path, file)))
            }
        };
        Ok((
            TraceWriter::new(tree_path, tasks).map_err(|cause| destination.error(&cause))?,
            destination,
        ))
    }
}

impl<P: AsRef<Path>> From<P> for Destination {
    fn from(path: P) -> Self {
        Self::file(path.as_ref())
    }
}

impl fmt::Debug for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.target {
            Target::File(path) => f.debug_tuple("Destination").field(path).finish(),
            Target::Writer(_) => f.debug_tuple("Destination").finish_non_exhaustive(),
        }
    }
}

/// An open [`Destination`].
enum OpenDestination {
    File(TraceFile),
    /// The lock is never taken. It only lets a runtime be `Sync` with a writer that is not.
    Writer(Mutex<Box<dyn Write + Send>>),
}

impl OpenDestination {
    fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let written = match self {
            Self::File(file) => write(file),
            Self::Writer(writer) => write(writer.get_mut().unwrap_or_else(PoisonError::into_inner)),
        };
        written.map_err(|cause| self.error(&cause))
    }

    fn close(&mut self) -> Result<()> {
        let Self::File(file) = self else { return Ok(()) };
        file.close().map_err(|cause| self.error(&cause))
    }

    fn error(&self, cause: &io::Error) -> Error {
        match self {
            Self::File(file) => Error::io("write", &file.path, cause),
            Self::Writer(_) => {
                Error::new(ErrorKind::Io, format!("cannot write the trace: {cause}"))
            }
        }
    }
}

/// Writes each tick as it happens, so that a crash loses none in which the agent did anything.
pub(super) struct Stream {
    writer: TraceWriter,
    destination: OpenDestination,
    /// The time until which it leaves the log alone. A debugger's port says when it wants lines.
    waits_until: Nanos,
}

impl Stream {
    #[cfg(feature = "debug-port")]
    pub(super) fn to_writer(writer: TraceWriter, to: Box<dyn Write + Send>) -> Self {
        Self {
            writer,
            destination: OpenDestination::Writer(Mutex::new(to)),
            waits_until: Nanos::MAX,
        }
    }

    /// Takes and writes `log`, and then whatever `last` adds.
    fn write(
        &mut self,
        log: &mut EventLog,
        last: impl FnOnce(&mut TraceWriter) -> io::Result<()>,
    ) -> Result<()> {
        self.destination.write(|out| {
            self.writer.entries(log)?;
            log.clear();
            last(&mut self.writer)?;
            self.writer.flush(out)
        })
    }
}

impl RecordSink for Stream {
    fn consume(&mut self, log: &mut EventLog, _: AgentRef<'_>) -> Result<Nanos> {
        self.write(log, |_| Ok(())).map(|()| self.waits_until)
    }

    fn restart(
        &mut self,
        log: &mut EventLog,
        current: AgentRef<'_>,
        jump: Option<Jump>,
    ) -> Result<()> {
        log.end_quiet();
        // A debugger's trace goes on from a flight recorder's past.
        let goes_on = jump.is_none() && self.writer.has_state();
        self.write(log, |writer| if goes_on { Ok(()) } else { writer.state(current, jump) })
    }

    fn finish(&mut self, log: &mut EventLog) -> Result<()> {
        log.end_quiet();
        self.write(log, TraceWriter::end)?;
        self.destination.close()
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Records an agent from now on, in place of any recording that it has.
    ///
    /// The trace ends at [`Runtime::stop_recording`], or when the agent is despawned or the runtime
    /// dropped. It goes on through resets, reloads, restores and rollbacks, also one that undoes the
    /// despawn. So a writer is dropped only once no checkpoint has the agent. If writing fails later,
    /// the recording ends and the game gets an [`Output::Problem`](crate::Output::Problem).
    ///
    /// # Errors
    ///
    /// If the trace cannot be begun. The agent then keeps its flight recorder.
    pub fn record(&mut self, agent: AgentId, to: impl Into<Destination>) -> Result<()> {
        let (writer, destination) =
            to.into().open(self.tree(agent)?, self.signatures(), Replacement::stream)?;
        self.core.attach(agent, Box::new(Stream { writer, destination, waits_until: 0 }))
    }

    /// Turns on an agent's flight recorder, in place of any recording that it has. It keeps at
    /// least the last `window` of game time in memory, and about twice that at most, for
    /// [`Runtime::dump`]. It forgets the ticks that a rollback undoes.
    pub fn record_last(&mut self, agent: AgentId, window: Duration) -> Result<()> {
        self.core.attach(agent, Box::new(FlightRecorder::new(nanos(window))))
    }

    /// Writes what an agent's flight recorder holds as a trace. The recorder runs on.
    ///
    /// This also works after a task has panicked, and gives the ticks before that one.
    pub fn dump(&mut self, agent: AgentId, to: impl Into<Destination>) -> Result<()> {
        let index = self.core.store.index(agent)?;
        self.core.catch_up(index);
        self.core.store.agents[index as usize].each_recorder(|it| it.log.end_quiet());
        let stored = &self.core.store.agents[index as usize];
        let off = || {
            Error::new(
                ErrorKind::Usage,
                format!("{agent} has no flight recorder: call `record_last` first"),
            )
        };
        let (flight, log) = stored.recorder().and_then(flight_of).ok_or_else(off)?;
        let (writer, mut destination) = to.into().open(
            self.core.store.tree_of(stored),
            self.signatures(),
            Replacement::create,
        )?;
        destination.write(|out| flight.write(log, writer, out))?;
        destination.close()
    }

    /// Ends an agent's recording, if it has one.
    pub fn stop_recording(&mut self, agent: AgentId) -> Result<()> {
        self.core.finish_recorder(self.core.index(agent)?)
    }
}

pub(super) fn flight_of(recorder: &Recorder) -> Option<(&FlightRecorder, &EventLog)> {
    Some(((&*recorder.sink as &dyn Any).downcast_ref()?, &recorder.log))
}

impl RuntimeCore {
    fn attach(&mut self, agent: AgentId, sink: Box<dyn RecordSink>) -> Result<()> {
        let index = self.index(agent)?;
        // A stream ends before the next begins, since both may go to one writer. A flight recorder
        // is all that there is of its past, so it goes only once the new recording has begun.
        if !self.store.agents[index as usize].recorder().is_some_and(|it| it.sink.keeps_past()) {
            self.finish_recorder(index)?;
        }
        let recorder = self.begin_recorder(index, sink)?;
        self.store.agents[index as usize].set_recorder(Some(recorder));
        Ok(())
    }
}
