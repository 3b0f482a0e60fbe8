//! The flight recorder: an agent's last seconds, kept in memory.
//!
//! A trace must begin from a known state, so the past is kept in segments that each begin with a
//! copy of the agent. A segment is dropped once the later ones cover the whole window. A rollback
//! drops what it undoes.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::writer::TraceWriter;
use crate::engine::{Agent, Nanos, Tree};
use crate::error::Result;
use crate::runtime::{AgentRef, EventLog, Jump, Moment, RecordSink};

/// Only a game that restores or reloads all the time has more than two.
const SEGMENT_LIMIT: usize = 4096;

pub(super) struct FlightRecorder {
    window: Nanos,
    /// Oldest first. The entries of the last one are still in the recorder's log.
    segments: VecDeque<Segment>,
    /// The number of the first of them.
    first: u64,
}

struct Segment {
    agent: Agent,
    tree: Tree,
    from: Moment,
    /// With none, its state follows from the segment before it.
    jump: Option<Jump>,
    log: EventLog,
}

impl FlightRecorder {
    pub(super) fn new(window: Nanos) -> Self {
        Self { window, segments: VecDeque::with_capacity(2), first: 0 }
    }

    fn begin(&mut self, log: &mut EventLog, current: AgentRef<'_>, jump: Option<Jump>) {
        log.end_quiet();
        self.segments.back_mut().into_iter().for_each(|last| std::mem::swap(&mut last.log, log));
        let mut spare = None;
        while let Some(second) = self.segments.get(1)
            && (current.now.time.abs_diff(second.from.time) >= self.window
                || self.segments.len() >= SEGMENT_LIMIT
                || self.segments.iter().map(|segment| segment.log.size()).sum::<usize>()
                    > EventLog::LIMIT)
        {
            spare = self.segments.pop_front();
            self.first += 1;
        }
        let agent = match spare {
            Some(mut spare) => {
                *log = spare.log;
                log.clear();
                spare.agent.clone_from(current.agent);
                spare.agent
            }
            None => current.agent.clone(),
        };
        self.segments.push_back(Segment {
            agent,
            tree: current.tree.clone(),
            from: current.now,
            jump,
            log: EventLog::default(),
        });
    }

    pub(super) fn write(
        &self,
        log: &EventLog,
        mut writer: TraceWriter,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.write_from(0, log, &mut writer, &mut |writer| writer.flush(out))?;
        writer.end()?;
        writer.flush(out)
    }

    /// Writes as many of the latest segments as take at most `size` bytes here. That may be none.
    #[cfg(feature = "debug-port")]
    pub(super) fn write_last(
        &self,
        size: usize,
        log: &EventLog,
        writer: &mut TraceWriter,
    ) -> io::Result<()> {
        /// What a segment's state counts as.
        const STATE: usize = 1024;
        let mut total = log.size();
        let too_much = self.segments.iter().rposition(|segment| {
            total += STATE + segment.log.size();
            total > size
        });
        self.write_from(too_much.map_or(0, |at| at + 1), log, writer, &mut |_| Ok(()))
    }

    fn write_from(
        &self,
        first: usize,
        log: &EventLog,
        writer: &mut TraceWriter,
        after_segment: &mut dyn FnMut(&mut TraceWriter) -> io::Result<()>,
    ) -> io::Result<()> {
        for (index, segment) in self.segments.iter().skip(first).enumerate() {
            if index == 0 || segment.jump.is_some() {
                let current =
                    AgentRef { agent: &segment.agent, tree: &segment.tree, now: segment.from };
                writer.state(current, segment.jump.filter(|_| index > 0))?;
            }
            writer.entries(&segment.log)?;
            after_segment(writer)?;
        }
        writer.entries(log)
    }
}

impl RecordSink for FlightRecorder {
    fn consume(&mut self, log: &mut EventLog, current: AgentRef<'_>) -> Result<Nanos> {
        let full_at = |flight: &Self| {
            flight.segments.back().map_or(0, |last| last.from.time.saturating_add(flight.window))
        };
        if current.now.time >= full_at(self) || log.size() >= EventLog::LIMIT {
            self.begin(log, current, None);
        }
        Ok(full_at(self))
    }

    fn restart(
        &mut self,
        log: &mut EventLog,
        current: AgentRef<'_>,
        jump: Option<Jump>,
    ) -> Result<()> {
        self.begin(log, current, jump);
        Ok(())
    }

    fn finish(&mut self, _: &mut EventLog) -> Result<()> {
        Ok(())
    }

    fn keeps_past(&self) -> bool {
        true
    }

    fn segment(&self) -> u64 {
        self.first + self.segments.len() as u64 - 1
    }

    fn reopen(&mut self, log: &mut EventLog, segment: u64) -> bool {
        let Some(index) = segment.checked_sub(self.first) else { return false };
        if segment < self.segment() {
            self.segments.truncate(index as usize + 1);
            *log = std::mem::take(&mut self.segments[index as usize].log);
        }
        true
    }
}
