//! What notes an agent's inputs and turns, for a sink.

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::bookmark::Serial;
use super::cuts::{Cuts, Position};
use super::{
    AgentRef, EventLog, LogEntry, Moment, StoredAgent, TickHistory, TickInterval, TickRange,
};
use crate::engine::{Clock, Nanos};
use crate::error::Result;

/// A change of an agent's state that its inputs do not explain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Jump {
    pub cause: JumpCause,
    /// Set if the agent had this state before, in the same recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub back: Option<EarlierPoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "public only through `tools`")]
pub enum JumpCause {
    Reset,
    Reload,
    Rollback,
    Restore,
}

/// An earlier point of a recording. Each input, turn, stop and jump is one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EarlierPoint {
    /// How many steps have come since.
    pub steps: u64,
    /// The clock then. Timers have as long left as they had.
    pub ns: Nanos,
}

/// What takes a recorder's entries.
pub(crate) trait RecordSink: Any + Send + Sync {
    /// May empty `log`. Returns the time until which it need not be called again.
    fn consume(&mut self, log: &mut EventLog, current: AgentRef<'_>) -> Result<Nanos>;

    /// The agent is in a state that does not follow from `log`. With no jump, the recording begins.
    fn restart(
        &mut self,
        log: &mut EventLog,
        current: AgentRef<'_>,
        jump: Option<Jump>,
    ) -> Result<()>;

    /// Ends the recording. A `restart` can still follow, if a rollback undoes the end.
    fn finish(&mut self, log: &mut EventLog) -> Result<()>;

    /// Whether it is a flight recorder.
    fn keeps_past(&self) -> bool {
        false
    }

    /// For a sink that keeps its logs: the number of the present one.
    fn segment(&self) -> u64 {
        0
    }

    /// Drops the logs after that of `segment`, which becomes `log` again. False if it is not kept.
    fn reopen(&mut self, _log: &mut EventLog, _segment: u64) -> bool {
        false
    }
}

/// How far a recording had got at some time.
#[derive(Clone, Copy)]
pub(super) struct Progress {
    position: Position,
    cuts: u64,
    steps: u64,
    /// The agent's clock.
    time: Nanos,
}

pub(crate) struct Recorder {
    pub log: EventLog,
    pub sink: Box<dyn RecordSink>,
    pub(super) serial: Serial,
    /// How many steps it has noted, as [`EarlierPoint`] counts them.
    steps: u64,
    cuts: Cuts,
    /// Each checkpoint that could go back into this recording holds a clone.
    pub(super) pin: Arc<()>,
    /// The first tick that the log has not accounted for.
    next_tick: u64,
    pub(super) consumed_until: Nanos,
}

impl Recorder {
    pub(crate) fn new(sink: Box<dyn RecordSink>) -> Self {
        Self {
            log: EventLog::default(),
            sink,
            serial: Serial::new(),
            steps: 0,
            cuts: Cuts::default(),
            pin: Arc::default(),
            next_tick: 0,
            consumed_until: 0,
        }
    }

    /// The turns that a sleeping agent has been offered, and the log lacks.
    fn missed<'a>(
        &self,
        history: &'a TickHistory,
        interval: TickInterval,
        clock: Option<Clock>,
    ) -> impl Iterator<Item = TickRange> + use<'a> {
        history
            .since(self.next_tick, interval)
            .filter(move |_| !clock.is_some_and(Clock::is_paused))
    }

    /// Notes the ticks that a sleeping agent has been offered.
    pub(crate) fn catch_up(
        &mut self,
        history: &TickHistory,
        interval: TickInterval,
        clock: Option<Clock>,
    ) {
        for turns in self.missed(history, interval, clock) {
            match clock {
                None => self.log.add_quiet(turns),
                Some(clock) => (0..turns.count).map(|index| turns.nth(index)).for_each(|turn| {
                    self.log
                        .add_quiet(TickRange::one(Moment { time: clock.at(turn.time), ..turn }));
                }),
            }
            self.steps += turns.count;
            self.next_tick = turns.last().tick + 1;
        }
    }

    /// `slept` is the runtime's history if the agent is asleep.
    pub(super) fn progress(
        &self,
        stored: &StoredAgent,
        now: Moment,
        slept: Option<&TickHistory>,
    ) -> Progress {
        let missed =
            slept.into_iter().flat_map(|it| self.missed(it, stored.interval, stored.agent.clock()));
        let missed: u64 = missed.map(|turns| turns.count).sum();
        let (size, quiet_ticks) = (self.log.size(), self.log.quiet_ticks() + missed);
        Progress {
            position: Position { segment: self.sink.segment(), size, quiet_ticks },
            cuts: self.cuts.count(),
            steps: self.steps + missed,
            time: stored.now(now).time,
        }
    }

    /// Where that is in the recording, which has caught up. `None` if it has been cut off.
    fn earlier(&self, then: Progress) -> Option<EarlierPoint> {
        let is_there = self.cuts.have_spared(then.position, then.cuts);
        is_there.then(|| EarlierPoint { steps: self.steps - then.steps, ns: then.time })
    }

    /// The agent's state has been replaced, by the one that it had at `then` if that is given. A
    /// sink that keeps its logs forgets what a rollback undoes.
    pub(super) fn jump(
        &mut self,
        current: AgentRef<'_>,
        cause: JumpCause,
        then: Option<Progress>,
    ) -> Result<()> {
        let back = then.and_then(|then| self.earlier(then));
        match then.filter(|_| back.is_some() && cause == JumpCause::Rollback) {
            Some(Progress { position, steps, .. })
                if self.sink.reopen(&mut self.log, position.segment) =>
            {
                self.log.truncate(position.size, position.quiet_ticks);
                self.cuts.add(position);
                (self.steps, self.consumed_until) = (steps, 0);
                self.skip_to(current.now);
                Ok(())
            }
            _ => self.restart(current, Some(Jump { cause, back })),
        }
    }

    /// Notes what the game or the group has done to the agent.
    pub(super) fn note_input(&mut self, input: &LogEntry) {
        self.log.add(input);
        self.steps += 1;
    }

    /// Notes an [`LogEntry::Turn`] or an [`LogEntry::Stop`]. What it did is added to the log next.
    pub(super) fn note(&mut self, heading: &LogEntry, now: Moment, did_nothing: bool) {
        match heading {
            LogEntry::Turn(_, None) if did_nothing => self.log.add_quiet(TickRange::one(now)),
            _ => self.log.add(heading),
        }
        self.steps += 1;
        self.skip_to(now);
    }

    /// The log has all that it will get of the ticks up to `now`.
    pub(crate) fn skip_to(&mut self, now: Moment) {
        self.next_tick = now.tick + 1;
    }

    pub(crate) fn restart(&mut self, current: AgentRef<'_>, jump: Option<Jump>) -> Result<()> {
        self.skip_to(current.now);
        self.consumed_until = 0;
        self.steps += 1;
        self.sink.restart(&mut self.log, current, jump)
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        self.sink.finish(&mut self.log)
    }
}
