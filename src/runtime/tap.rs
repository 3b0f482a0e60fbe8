//! Where a recorder is attached to an agent.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::bookmark::Serial;
use super::{Calendar, Entry, Log, Member, Moment, Pace, Turns};
use crate::engine::{Agent, Detail, Happening, Nanos, Output};
use crate::error::Result;
use crate::tree::Tree;

/// An agent between ticks.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub agent: &'a Agent,
    pub tree: &'a Tree,
    pub now: Moment,
}

/// A change of an agent's state that its inputs do not explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Jump {
    pub cause: JumpCause,
    /// Set if the agent had this state before, in the same recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub back: Option<Earlier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum JumpCause {
    Reset,
    Reload,
    Rollback,
    Restore,
}

/// An earlier point of a recording. Each input, turn, stop and jump is one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Earlier {
    /// How many steps have come since.
    pub steps: u64,
    /// The clock then. Timers have as long left as they had.
    pub ns: Nanos,
}

/// What takes a tap's entries.
pub(crate) trait Sink: Any + Send + Sync {
    /// May empty `log`. Returns the time until which it need not be called again.
    fn settle(&mut self, log: &mut Log, subject: Subject<'_>) -> Result<Nanos>;

    /// The agent is in a state that does not follow from `log`. With no jump, the recording begins.
    fn restart(&mut self, log: &mut Log, subject: Subject<'_>, jump: Option<Jump>) -> Result<()>;

    fn finish(&mut self, log: &mut Log) -> Result<()>;
}

pub(crate) struct Tap {
    pub log: Log,
    pub sink: Box<dyn Sink>,
    pub(super) serial: Serial,
    /// How many steps it has noted, as [`Earlier`] counts them.
    pub(super) steps: u64,
    /// The first tick that the log has not accounted for.
    next_tick: u64,
    settled_until: Nanos,
}

impl Tap {
    pub(crate) fn new(sink: Box<dyn Sink>) -> Box<Self> {
        Box::new(Self {
            log: Log::default(),
            sink,
            serial: Serial::new(),
            steps: 0,
            next_tick: 0,
            settled_until: 0,
        })
    }

    /// Notes the ticks that a sleeping agent has been offered.
    pub(crate) fn catch_up(&mut self, calendar: &Calendar, pace: Pace) {
        for turns in calendar.since(self.next_tick, pace) {
            self.log.add_quiet(turns);
            self.steps += turns.count;
            self.next_tick = turns.last().tick + 1;
        }
    }

    /// How many ticks `catch_up` would note.
    pub(super) fn turns_missed(&self, calendar: &Calendar, pace: Pace) -> u64 {
        calendar.since(self.next_tick, pace).map(|turns| turns.count).sum()
    }

    /// Notes a write or an event from the game.
    pub(super) fn note_input(&mut self, input: Happening) {
        self.log.add(&Entry::Did(input));
        self.steps += 1;
    }

    /// Notes an [`Entry::Turn`] or an [`Entry::Stop`], and takes what it did from `journal`.
    pub(crate) fn note(&mut self, heading: Entry, now: Moment, journal: &mut Vec<Happening>) {
        match heading {
            Entry::Turn(_, None) if journal.is_empty() => self.log.add_quiet(Turns::one(now)),
            _ => self.log.add(&heading),
        }
        journal.drain(..).for_each(|happening| self.log.add(&Entry::Did(happening)));
        self.steps += 1;
        self.skip_to(now);
    }

    /// The log has all that it will get of the ticks up to `now`.
    pub(crate) fn skip_to(&mut self, now: Moment) {
        self.next_tick = now.tick + 1;
    }

    pub(crate) fn restart(&mut self, subject: Subject<'_>, jump: Option<Jump>) -> Result<()> {
        self.skip_to(subject.now);
        self.settled_until = 0;
        self.steps += 1;
        self.sink.restart(&mut self.log, subject, jump)
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.sink.finish(&mut self.log)
    }
}

impl Member {
    /// Lets the sink have the log, if it wants it yet.
    #[inline]
    pub(crate) fn settle(&mut self, tree: &Tree, now: Moment, outputs: &mut Vec<Output>) {
        if self
            .tap
            .as_ref()
            .is_some_and(|tap| now.time >= tap.settled_until || tap.log.size() >= Log::LIMIT)
        {
            self.use_tap(outputs, |tap, agent| {
                tap.settled_until = tap.sink.settle(&mut tap.log, Subject { agent, tree, now })?;
                Ok(())
            });
        }
    }

    /// Tells the sink that the agent's state has been replaced.
    pub(crate) fn restart_tap(
        &mut self,
        tree: &Tree,
        now: Moment,
        jump: Jump,
        outputs: &mut Vec<Output>,
    ) {
        self.use_tap(outputs, |tap, agent| tap.restart(Subject { agent, tree, now }, Some(jump)));
    }

    /// A recording that fails ends, and the game goes on.
    fn use_tap(
        &mut self,
        outputs: &mut Vec<Output>,
        action: impl FnOnce(&mut Tap, &Agent) -> Result<()>,
    ) {
        if let Some(Err(error)) = self.tap.as_mut().map(|tap| action(tap, &self.agent)) {
            self.set_tap(None);
            outputs.push(Output::Problem { agent: Some(self.agent.id), error });
        }
    }

    pub(crate) fn set_tap(&mut self, tap: Option<Box<Tap>>) -> Option<Box<Tap>> {
        self.agent.detail.set(Detail::CALLS, tap.is_some());
        std::mem::replace(&mut self.tap, tap)
    }
}
