//! Running a trace again.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::compare::when;
use super::player::{Player, ReplayEvent};
use super::reader::{Header, TraceReader, TraceSource};
use super::tasks::ReplayTasks;
use crate::engine::Tree;
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{AgentRef, Observation};
use crate::signature::Signatures;
use crate::source::{beside, nearest_tasks_file};

/// Replays a trace against its tree's file as that is now. It needs none of the game's code.
///
/// ```no_run
/// #[test]
/// fn the_dog_still_fetches() {
///     ronwood::replay("tests/fetch.trace.ron").unwrap();
/// }
/// ```
///
/// # Errors
///
/// [`ErrorKind::Mismatch`] with a report of the first divergence; [`ErrorKind::Format`] if the
/// trace is damaged, newer or cut short; or the tree's own errors.
pub fn replay(trace: impl AsRef<Path>) -> Result<Replayed> {
    Replay::new(trace.as_ref()).run()
}

/// [`replay`] with options.
#[derive(Clone, Debug)]
#[must_use]
pub struct Replay {
    trace: TraceSource,
    tree: WhichTree,
    partial: bool,
    tasks: Option<Signatures>,
}

#[derive(Clone, Debug)]
enum WhichTree {
    /// The file that the trace names.
    Named,
    File(PathBuf),
    Loaded(Tree),
    Recorded,
}

const READER_LIMIT_MIB: u64 = 1024;

/// A replay that agreed with its trace.
#[derive(Clone, Debug)]
pub struct Replayed {
    ticks: u64,
    time: Duration,
    complete: bool,
    taken_up_at: Option<u64>,
}

impl Replayed {
    /// How many of the agent's ticks were compared.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// The game time at the last of them.
    pub fn time(&self) -> Duration {
        self.time
    }

    /// False if the trace was cut short, which takes [`Replay::partial`].
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The first tick in mid-trace at which an edited tree took up a recorded state, as after a
    /// reload that stopped a node. That can hide an edit of a timer that was running then.
    pub fn taken_up_at(&self) -> Option<u64> {
        self.taken_up_at
    }
}

impl Replay {
    /// For the trace in that file.
    pub fn new(trace: impl Into<PathBuf>) -> Self {
        let trace = TraceSource { path: trace.into(), bytes: None };
        Self { trace, tree: WhichTree::Named, partial: false, tasks: None }
    }

    /// For a trace from an archive, a socket or anything else. It is read into memory now, and
    /// counts as being at `path`: messages name that, and its tree is found from there.
    ///
    /// # Errors
    ///
    /// If reading fails, or the trace has more than 1 GiB.
    pub fn from_reader(path: impl Into<PathBuf>, reader: impl Read) -> Result<Self> {
        let (mut replay, mut bytes) = (Self::new(path), Vec::new());
        let (path, limit) = (&replay.trace.path, READER_LIMIT_MIB << 20);
        let size = reader.take(limit + 1).read_to_end(&mut bytes);
        if size.map_err(|cause| Error::io("read", path, &cause))? as u64 > limit {
            let message = format!(
                "{} is larger than the limit of {READER_LIMIT_MIB} MiB for a reader; a file has none",
                path.display()
            );
            return Err(Error::new(ErrorKind::Limit, message));
        }
        replay.trace.bytes = Some(bytes.into());
        Ok(replay)
    }

    /// Runs against this tree file, and not the one that the trace names.
    pub fn tree(mut self, file: impl Into<PathBuf>) -> Self {
        self.tree = WhichTree::File(file.into());
        self
    }

    /// Runs against a tree that the game has loaded, with the tasks that it was checked against.
    pub fn loaded_tree(mut self, tree: &Tree) -> Self {
        self.tree = WhichTree::Loaded(tree.clone());
        self
    }

    /// Runs against the copy of the tree that the trace carries.
    pub fn recorded(mut self) -> Self {
        self.tree = WhichTree::Recorded;
        self
    }

    /// Accepts a trace that was cut short, up to its last whole tick.
    pub fn partial(mut self) -> Self {
        self.partial = true;
        self
    }

    /// The game's tasks as they are today. Without this they come from the nearest `tasks.ron`. A
    /// task that is not among them is as it was recorded, and the standard tasks are always known.
    pub fn tasks(mut self, tasks: &Signatures) -> Self {
        self.tasks = Some(tasks.clone());
        self
    }

    /// Replays. The errors are those of [`replay`].
    pub fn run(&self) -> Result<Replayed> {
        self.run_followed(&mut |_, _| {})
    }

    /// As `run_followed`, for one who wants only the observations.
    pub(crate) fn run_observed(
        &self,
        observer: &mut dyn FnMut(AgentRef<'_>, &[Observation]),
    ) -> Result<Replayed> {
        self.run_followed(&mut |current, event| match event {
            ReplayEvent::State { seen, .. }
            | ReplayEvent::Turn(seen)
            | ReplayEvent::End(seen)
            | ReplayEvent::Divergence { seen, .. } => observer(current, seen),
            #[cfg(feature = "unstable-tools")]
            ReplayEvent::Line { .. } => {}
        })
    }

    /// Replays, and tells `follower` what the agent does.
    pub(crate) fn run_followed(
        &self,
        follower: &mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
    ) -> Result<Replayed> {
        let (reader, Header { version, tree, tasks }) = TraceReader::open(&self.trace)?;
        let path = match &self.tree {
            WhichTree::File(file) => file.clone(),
            _ => beside(&self.trace.path, &tree),
        };
        let mut tasks = ReplayTasks::new(tasks, &self.tasks_for(&path, &reader)?);
        let today = match &self.tree {
            WhichTree::Named | WhichTree::File(_) => Some(Tree::load(&path, &tasks.today)?),
            WhichTree::Loaded(tree) => {
                tasks.today.extend(tree.model().tasks.iter().cloned());
                Some(tree.clone())
            }
            WhichTree::Recorded => None,
        };

        let mut player = Player::new(reader, version, &tasks, today, follower);
        let complete = player.play(&path, |_| Ok(()))?;
        if !complete && !self.partial {
            let last = when(player.now());
            let message = format!(
                "the trace was cut short: it agrees up to its last whole tick, {last}; `--partial` accepts that"
            );
            return Err(player.reader.error(ErrorKind::Format, message));
        }
        Ok(Replayed {
            ticks: player.ticks,
            time: Duration::from_nanos(player.now().time),
            complete,
            taken_up_at: player.taken_up_at,
        })
    }

    /// The game's tasks for today's tree, which is at `path`.
    fn tasks_for(&self, path: &Path, reader: &TraceReader) -> Result<Signatures> {
        if let WhichTree::Loaded(_) | WhichTree::Recorded = self.tree {
            return Ok(Signatures::new());
        }
        if matches!(self.tree, WhichTree::Named) && !path.exists() {
            let help = "name it with `--tree FILE`, or use the trace's own copy with `--recorded`";
            let message = format!("the trace's tree {} is missing: {help}", path.display());
            return Err(reader.error(ErrorKind::Io, message));
        }
        match &self.tasks {
            Some(tasks) => Ok(tasks.clone()),
            None => nearest_tasks_file(path).map_or(Ok(Signatures::new()), Signatures::load),
        }
    }
}
