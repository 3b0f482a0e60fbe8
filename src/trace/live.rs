//! The trace that a debugger is sent.

use std::io::Write;
use std::time::Duration;

use super::flight::FlightRecorder;
use super::record::{Stream, flight_of};
use super::writer::TraceWriter;
use crate::engine::{AgentId, nanos};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::debugging::path_of;
use crate::runtime::{RecordSink, Runtime};
use crate::task::Game;

/// What is kept of the past of an agent that has a breakpoint.
const WINDOW: Duration = Duration::from_secs(10);

/// The most of a flight recorder's bytes that a debugger is sent, since one frame writes them all.
const PAST_LIMIT: usize = 2 << 20;

pub(crate) fn breakpoint_recorder() -> Box<dyn RecordSink> {
    Box::new(FlightRecorder::new(nanos(WINDOW)))
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Records an agent for a debugger. `with_past` begins the trace with what a flight recorder has.
    pub(crate) fn watch(
        &mut self,
        agent: AgentId,
        with_past: bool,
        to: impl Write + Send + 'static,
    ) -> Result<()> {
        let index = self.core.index(agent)?;
        self.core.catch_up(index);
        self.core.store.agents[index as usize].each_recorder(|it| {
            if it.sink.keeps_past() {
                it.log.end_quiet();
            }
        });
        let stored = &self.core.store.agents[index as usize];
        let past = [stored.recorder(), stored.debugger()].into_iter().flatten().find_map(flight_of);
        let past = past.filter(|_| with_past);
        let begin = || {
            let mut writer =
                TraceWriter::new(path_of(self.core.store.tree_of(stored)), self.signatures())?;
            past.map_or(Ok(()), |(flight, log)| flight.write_last(PAST_LIMIT, log, &mut writer))?;
            Ok(writer)
        };
        let writer = begin()
            .map_err(|cause: std::io::Error| Error::new(ErrorKind::Io, cause.to_string()))?;
        self.core.set_debugger(index, Box::new(Stream::to_writer(writer, Box::new(to))))
    }
}
