//! Running a trace again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::compare::when;
use super::player::{Player, ReplayEvent};
use super::reader::{Header, TraceReader};
use super::tasks::ReplayTasks;
use crate::engine::Tree;
use crate::error::{ErrorKind, Result};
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
    trace: PathBuf,
    tree: Option<PathBuf>,
    recorded: bool,
    partial: bool,
    tasks: Option<Signatures>,
}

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
        Self { trace: trace.into(), tree: None, recorded: false, partial: false, tasks: None }
    }

    /// Runs against this tree file, and not the one that the trace names.
    pub fn tree(mut self, file: impl Into<PathBuf>) -> Self {
        (self.tree, self.recorded) = (Some(file.into()), false);
        self
    }

    /// Runs against the copy of the tree that the trace carries.
    pub fn recorded(mut self) -> Self {
        (self.tree, self.recorded) = (None, true);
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
        })
    }

    /// Replays, and tells `follower` what the agent does.
    pub(crate) fn run_followed(
        &self,
        follower: &mut dyn FnMut(AgentRef<'_>, ReplayEvent<'_>),
    ) -> Result<Replayed> {
        let (reader, Header { version, tree, tasks }) = TraceReader::open(&self.trace)?;
        let path = self.tree.clone().unwrap_or_else(|| beside(&self.trace, &tree));
        let declared =
            if self.recorded { Signatures::new() } else { self.tasks_for(&path, &reader)? };
        let tasks = ReplayTasks::new(tasks, &declared);
        let today = (!self.recorded).then(|| Tree::load(&path, &tasks.today)).transpose()?;

        let mut player = Player::new(reader, version, &tasks, today, follower);
        let complete = player.play(&path)?;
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
        if self.tree.is_none() && !path.exists() {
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
