//! Where a recorder is attached to an agent.

use std::any::Any;

use serde::{Deserialize, Serialize};

use super::bookmark::Serial;
use super::{
    AgentRef, EventLog, LogEntry, Moment, StoredAgent, TickHistory, TickInterval, TickRange,
};
use crate::engine::{Agent, EngineEvent, Listeners, Nanos, Output, Tree};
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

    fn finish(&mut self, log: &mut EventLog) -> Result<()>;
}

pub(crate) struct Recorder {
    pub log: EventLog,
    pub sink: Box<dyn RecordSink>,
    pub(super) serial: Serial,
    /// How many steps it has noted, as [`EarlierPoint`] counts them.
    pub(super) steps: u64,
    /// The first tick that the log has not accounted for.
    next_tick: u64,
    consumed_until: Nanos,
}

impl Recorder {
    pub(crate) fn new(sink: Box<dyn RecordSink>) -> Box<Self> {
        Box::new(Self {
            log: EventLog::default(),
            sink,
            serial: Serial::new(),
            steps: 0,
            next_tick: 0,
            consumed_until: 0,
        })
    }

    /// Notes the ticks that a sleeping agent has been offered.
    pub(crate) fn catch_up(&mut self, tick_history: &TickHistory, interval: TickInterval) {
        for turns in tick_history.since(self.next_tick, interval) {
            self.log.add_quiet(turns);
            self.steps += turns.count;
            self.next_tick = turns.last().tick + 1;
        }
    }

    /// How many ticks `catch_up` would note.
    pub(super) fn turns_missed(&self, tick_history: &TickHistory, interval: TickInterval) -> u64 {
        tick_history.since(self.next_tick, interval).map(|turns| turns.count).sum()
    }

    /// Notes what the game or the group has done to the agent.
    pub(super) fn note_input(&mut self, input: EngineEvent) {
        self.log.add(&LogEntry::Did(input));
        self.steps += 1;
    }

    /// Notes an [`LogEntry::Turn`] or an [`LogEntry::Stop`], and takes what it did from `journal`.
    pub(crate) fn note(&mut self, heading: LogEntry, now: Moment, journal: &mut Vec<EngineEvent>) {
        match heading {
            LogEntry::Turn(_, None) if journal.is_empty() => {
                self.log.add_quiet(TickRange::one(now))
            }
            _ => self.log.add(&heading),
        }
        journal.drain(..).for_each(|event| self.log.add(&LogEntry::Did(event)));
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

    pub(crate) fn finish(mut self) -> Result<()> {
        self.sink.finish(&mut self.log)
    }
}

impl StoredAgent {
    /// Lets the sink have the log, if it wants it yet.
    #[inline]
    pub(crate) fn consume(&mut self, tree: &Tree, now: Moment, outputs: &mut Vec<Output>) {
        if self.recorder.as_ref().is_some_and(|recorder| {
            now.time >= recorder.consumed_until || recorder.log.size() >= EventLog::LIMIT
        }) {
            self.use_recorder(outputs, |recorder, agent| {
                recorder.consumed_until =
                    recorder.sink.consume(&mut recorder.log, AgentRef { agent, tree, now })?;
                Ok(())
            });
        }
    }

    /// Tells the sink that the agent's state has been replaced.
    pub(crate) fn restart_recorder(
        &mut self,
        tree: &Tree,
        now: Moment,
        jump: Jump,
        outputs: &mut Vec<Output>,
    ) {
        self.use_recorder(outputs, |recorder, agent| {
            recorder.restart(AgentRef { agent, tree, now }, Some(jump))
        });
    }

    /// A recording that fails ends, and the game goes on.
    fn use_recorder(
        &mut self,
        outputs: &mut Vec<Output>,
        action: impl FnOnce(&mut Recorder, &Agent) -> Result<()>,
    ) {
        if let Some(Err(error)) =
            self.recorder.as_mut().map(|recorder| action(recorder, &self.agent))
        {
            self.set_recorder(None);
            outputs.push(Output::Problem { agent: Some(self.agent.id), error });
        }
    }

    pub(crate) fn set_recorder(
        &mut self,
        recorder: Option<Box<Recorder>>,
    ) -> Option<Box<Recorder>> {
        self.agent.listeners.set(Listeners::RECORDER, recorder.is_some());
        std::mem::replace(&mut self.recorder, recorder)
    }
}
