//! Running a trace again.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::compare::{Difference, Judge, when};
use super::format::{Act, Line, QUIET_LIMIT, acts};
use super::reader::{Header, Reader};
use super::script::Script;
use super::sources::Sources;
use crate::engine::{AgentId, Cause, LATEST, NEVER, TOLERANCE, Ticket, word};
use crate::error::{ErrorKind, Result};
use crate::runtime::{Crowd, Moment, Observation, Runtime, Spawn, Subject, Turns};
use crate::signature::Signatures;
use crate::source::{beside, nearest_file};
use crate::state::{Import, Matching, SavedAgent};
use crate::tree::Tree;
use crate::value::Value;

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
}

/// Is called with no observations when the agent takes up a recorded state and at the last tick,
/// and after each tick that has any. After a divergence, the last call was for its tick.
pub(crate) type Spectator<'a> = &'a mut dyn FnMut(Subject<'_>, &[Observation]);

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

    /// The tasks that the tree may have gained since it was recorded. Without this they come from
    /// the nearest `tasks.ron`. The standard tasks are always known.
    pub fn tasks(mut self, tasks: &Signatures) -> Self {
        self.tasks = Some(tasks.clone());
        self
    }

    /// Replays. The errors are those of [`replay`].
    pub fn run(&self) -> Result<Replayed> {
        self.run_observed(&mut |_, _| {})
    }

    pub(crate) fn run_observed(&self, spectator: Spectator<'_>) -> Result<Replayed> {
        let (reader, Header { tree, tasks: recorded_tasks }) = Reader::open(&self.trace)?;
        let path = self.tree.clone().unwrap_or_else(|| beside(&self.trace, &tree));
        let mut tasks = Signatures::standard();
        if !self.recorded {
            if self.tree.is_none() && !path.exists() {
                let help =
                    "name it with `--tree FILE`, or use the trace's own copy with `--recorded`";
                return Err(reader.error(
                    ErrorKind::Io,
                    format!("the trace's tree {} is missing: {help}", path.display()),
                ));
            }
            let nearest = || nearest_file(&path, "tasks.ron").map(Signatures::load).transpose();
            let newer = self.tasks.clone().map_or_else(nearest, |tasks| Ok(Some(tasks)))?;
            tasks.extend(newer.iter().flat_map(Signatures::iter).cloned());
        }
        tasks.extend(recorded_tasks.iter().cloned());
        let today = (!self.recorded).then(|| Tree::load(&path, &tasks)).transpose()?;

        let mut player = Player {
            runtime: Runtime::new(Script::tasks(&tasks)),
            agent: AgentId(0),
            reader,
            judge: Judge::default(),
            spectator,
            observations: Vec::new(),
            ticks: 0,
            follows_reloads: self.recorded,
            reloaded_at: None,
        };
        let complete = player.play(&path, &recorded_tasks, today.as_ref())?;
        (player.spectator)(player.runtime.machine.subject(player.agent)?, &[]);
        if !complete && !self.partial {
            let last = when(player.now());
            let message = format!(
                "the trace was cut short: it agrees up to its last whole tick, {last}; `--partial` accepts that"
            );
            return Err(player.reader.error(ErrorKind::Format, message));
        }
        Ok(Replayed { ticks: player.ticks, time: player.runtime.now(), complete })
    }
}

struct Player<'a> {
    runtime: Runtime<Script>,
    agent: AgentId,
    reader: Reader,
    judge: Judge,
    spectator: Spectator<'a>,
    observations: Vec<Observation>,
    ticks: u64,
    follows_reloads: bool,
    /// The tick of the last change of tree so far.
    reloaded_at: Option<u64>,
}

impl Player<'_> {
    /// Returns whether the trace has its end marker.
    fn play(&mut self, path: &Path, tasks: &Signatures, today: Option<&Tree>) -> Result<bool> {
        let (mut sources, mut recorded) = (Sources::default(), None);
        while let Some(line) = self.reader.next()? {
            match line {
                Line::Source(name, text) => {
                    let added = sources.add(beside(path, &name), text);
                    added.map_err(|limit| self.reader.error(ErrorKind::Limit, limit))?;
                }
                Line::State { tick, ns, agent } => {
                    if !sources.is_empty() {
                        self.reloaded_at = recorded.is_some().then_some(tick);
                        recorded = Some(self.load(std::mem::take(&mut sources), tasks)?);
                    }
                    let recorded = recorded
                        .as_ref()
                        .ok_or_else(|| self.reader.damaged("it has no `Source` line"))?;
                    self.take_up(
                        Moment { tick, time: ns },
                        &agent,
                        recorded,
                        today.unwrap_or(recorded),
                    )?;
                }
                _ if recorded.is_none() || !sources.is_empty() => {
                    return Err(self.reader.damaged("a `State` line is missing"));
                }
                Line::Trace { .. } => return Err(self.reader.damaged("it has a second header")),
                Line::Set(key, value) => {
                    self.judge.expect(&key, &value);
                    let declared = self.runtime.tree(self.agent)?.key(&key).is_some();
                    self.input(format!("set `{key}` to {value}"), declared, |runtime, agent| {
                        runtime.set(agent, &key, value)
                    })?;
                }
                Line::Send(event, payload) => {
                    let what = if payload == Value::Unset {
                        format!("send `{event}`")
                    } else {
                        format!("send `{event}` with {payload}")
                    };
                    let declared = self.runtime.tree(self.agent)?.event(&event).is_some();
                    self.input(what, declared, |runtime, agent| {
                        runtime.send(agent, &event, payload)
                    })?;
                }
                Line::Tick { tick, ns, did } => {
                    self.ticks += 1;
                    self.turn(Moment { tick, time: ns }, &did)?;
                }
                Line::Quiet { tick, ns, count, every, dt } => {
                    self.quiet(Turns {
                        first: Moment { tick, time: ns },
                        count,
                        stride: Moment { tick: every, time: dt },
                    })?;
                }
                Line::Stop { tick, ns, did } => self.stop(Moment { tick, time: ns }, &did)?,
                Line::End { ticks } if ticks != self.ticks => {
                    return Err(self
                        .reader
                        .damaged(format!("it should have {ticks} ticks, but has {}", self.ticks)));
                }
                Line::End { .. } if self.reader.next()?.is_some() => {
                    return Err(self.reader.damaged("it goes on after `End`"));
                }
                Line::End { .. } => return Ok(true),
            }
        }
        recorded.map(|_| false).ok_or_else(|| self.reader.headless())
    }

    /// Loads the tree that the trace carries.
    fn load(&self, sources: Sources, tasks: &Signatures) -> Result<Tree> {
        sources.load(tasks).map_err(|error| {
            self.reader.damaged(format!("its copy of the tree does not load: {}", error.message()))
        })
    }

    fn now(&self) -> Moment {
        self.runtime.machine.crowd.ledger.now
    }

    fn take_up(
        &mut self,
        now: Moment,
        saved: &SavedAgent,
        recorded: &Tree,
        tree: &Tree,
    ) -> Result<()> {
        if !saved.is_in_order() {
            return Err(self.reader.damaged("the nodes of its `State` are out of order"));
        }
        self.runtime.machine.crowd = Crowd::default();
        self.move_to(now)?;
        self.agent = self.runtime.spawn(tree, Spawn::new())?;
        self.runtime.observe(self.agent, true)?;
        let matching = Matching::new(recorded.outline(), tree)
            .ok_or_else(|| self.reader.damaged("its tree has no root"))?;
        let machine = &mut self.runtime.machine;
        let import = Import {
            saved,
            rest: None,
            matching: &matching,
            bound: machine.crowd.trees.get(0),
            clocks: (now.time, now.time),
        };
        let mut agent = import.run(&mut |_, _| None).agent;
        for &node in &tree.plan().lasting {
            if agent.is_running(node) {
                agent.set_word(&tree.plan().steps[node as usize], word::NEXT_CALL, NEVER);
            }
        }
        machine.replace(0, agent);
        self.judge.restart(recorded, saved);
        let began: Vec<_> = self.runtime.all_observations().collect();
        (self.spectator)(self.runtime.machine.subject(self.agent)?, &began);
        Ok(())
    }

    fn move_to(&mut self, next: Moment) -> Result<()> {
        let now = self.now();
        if !(now.tick..=LATEST).contains(&next.tick) || !(now.time..=LATEST).contains(&next.time) {
            return Err(self.reader.damaged(format!("{} cannot follow {}", when(next), when(now))));
        }
        self.runtime.machine.advance_to(next)
    }

    /// An input for a key or an event that the tree no longer has is passed over.
    fn input(
        &mut self,
        what: String,
        declared: bool,
        give: impl FnOnce(&mut Runtime<Script>, AgentId) -> Result<()>,
    ) -> Result<()> {
        if declared && let Err(error) = give(&mut self.runtime, self.agent) {
            return self.diverge(&Difference {
                recorded: what,
                actual: error.message().into(),
                node: None,
            });
        }
        self.judge.input(self.now().tick + 1, what);
        Ok(())
    }

    fn turn(&mut self, now: Moment, recorded: &[Act]) -> Result<()> {
        self.move_to(now)?;
        let mut script = Script::new(recorded);
        for run in script.active_runs() {
            // A run that starts in this tick needs no waking.
            let _ = self.runtime.wake(Ticket { agent: self.agent, run });
        }
        self.runtime.tick_agent(self.agent, &mut script)?;
        self.check(recorded)
    }

    fn stop(&mut self, now: Moment, recorded: &[Act]) -> Result<()> {
        self.move_to(now)?;
        let Runtime { machine, tasks } = &mut self.runtime;
        machine.halt(0, &[0], Cause::Stopped, &mut tasks.lend(&mut Script::new(recorded)));
        self.check(recorded)
    }

    /// Runs only those of the ticks on which the agent is due.
    fn quiet(&mut self, turns: Turns) -> Result<()> {
        let fits = |first: u64, stride: u64| {
            stride.checked_mul(turns.count).and_then(|span| span.checked_add(first)).is_some()
        };
        if !(1..=QUIET_LIMIT).contains(&turns.count)
            || !fits(turns.first.tick, turns.stride.tick)
            || !fits(turns.first.time, turns.stride.time)
        {
            return Err(self.reader.damaged(format!("a `Quiet` line holds from 1 to the limit of {QUIET_LIMIT} ticks, within the clock's range")));
        }
        self.ticks += turns.count;
        self.move_to(turns.first)?;
        let mut index = 0;
        while index < turns.count {
            self.turn(turns.nth(index), &[])?;
            let rest = self.runtime.machine.subject(self.agent)?.agent.rest;
            let wait = rest.deadline.saturating_sub(TOLERANCE + self.now().time);
            let asleep_for = if rest.is_due(self.now().time) {
                1
            } else {
                wait.checked_div(turns.stride.time).unwrap_or(u64::MAX)
            };
            index = index.saturating_add(asleep_for.max(1));
        }
        self.move_to(turns.last())
    }

    fn check(&mut self, recorded: &[Act]) -> Result<()> {
        self.runtime.drain().for_each(drop);
        self.observations.clear();
        self.observations.extend(self.runtime.all_observations());
        let subject = self.runtime.machine.subject(self.agent)?;
        let actual =
            acts(subject.tree, self.observations.iter().map(|observation| &observation.happening));
        let difference = self.judge.compare(recorded, &actual, subject);
        if !self.observations.is_empty() {
            (self.spectator)(subject, &self.observations);
        }
        difference.map_or(Ok(()), |difference| self.diverge(&difference))
    }

    fn diverge(&mut self, difference: &Difference) -> Result<()> {
        let reload = if self.follows_reloads { None } else { self.nearest_reload() };
        let subject = self.runtime.machine.subject(self.agent)?;
        (self.spectator)(subject, &[]);
        Err(self.reader.error(ErrorKind::Mismatch, self.judge.report(difference, reload, subject)))
    }

    /// The tick of the last reload, or else of the next. It uses up the reader.
    fn nearest_reload(&mut self) -> Option<u64> {
        let line = self.reader.line;
        let later = std::iter::from_fn(|| self.reader.next().ok().flatten());
        let mut later = later.skip_while(|line| !matches!(line, Line::Source(..)));
        let tick = |line| if let Line::State { tick, .. } = line { Some(tick) } else { None };
        let reload = self.reloaded_at.or_else(|| later.find_map(tick));
        self.reader.line = line;
        reload
    }
}
