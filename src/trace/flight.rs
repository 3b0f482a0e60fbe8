//! The flight recorder: an agent's last seconds, kept in memory.
//!
//! A trace must begin from a known state, so the past is kept in stretches that each begin with a
//! copy of the agent. A stretch is dropped once the later ones cover the whole window.

use std::collections::VecDeque;
use std::io::{self, Write};

use super::writer::Writer;
use crate::engine::{Agent, Nanos};
use crate::error::Result;
use crate::runtime::{Jump, Log, Moment, Sink, Subject};
use crate::tree::Tree;

/// Only a game that rolls back or reloads all the time has more than two.
const STRETCH_LIMIT: usize = 4096;

pub(super) struct Flight {
    window: Nanos,
    /// Oldest first. The entries of the last one are still in the tap's log.
    stretches: VecDeque<Stretch>,
}

struct Stretch {
    agent: Agent,
    tree: Tree,
    from: Moment,
    /// With none, its state follows from the stretch before it.
    jump: Option<Jump>,
    log: Log,
}

impl Flight {
    pub(super) fn new(window: Nanos) -> Self {
        Self { window, stretches: VecDeque::with_capacity(2) }
    }

    fn begin(&mut self, log: &mut Log, subject: Subject<'_>, jump: Option<Jump>) {
        log.end_quiet();
        self.stretches.back_mut().into_iter().for_each(|last| std::mem::swap(&mut last.log, log));
        let mut spare = None;
        while let Some(second) = self.stretches.get(1)
            && (subject.now.time.abs_diff(second.from.time) >= self.window
                || self.stretches.len() >= STRETCH_LIMIT
                || self.stretches.iter().map(|stretch| stretch.log.size()).sum::<usize>()
                    > Log::LIMIT)
        {
            spare = self.stretches.pop_front();
        }
        let agent = match spare {
            Some(mut spare) => {
                *log = spare.log;
                log.clear();
                spare.agent.clone_from(subject.agent);
                spare.agent
            }
            None => subject.agent.clone(),
        };
        self.stretches.push_back(Stretch {
            agent,
            tree: subject.tree.clone(),
            from: subject.now,
            jump,
            log: Log::default(),
        });
    }

    pub(super) fn write(
        &self,
        log: &Log,
        mut writer: Writer,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        for (index, stretch) in self.stretches.iter().enumerate() {
            if index == 0 || stretch.jump.is_some() {
                let subject =
                    Subject { agent: &stretch.agent, tree: &stretch.tree, now: stretch.from };
                writer.state(subject, stretch.jump.filter(|_| index > 0))?;
            }
            writer.entries(&stretch.log)?;
            writer.flush(out)?;
        }
        writer.entries(log)?;
        writer.end()?;
        writer.flush(out)
    }
}

impl Sink for Flight {
    fn settle(&mut self, log: &mut Log, subject: Subject<'_>) -> Result<Nanos> {
        let full_at = |flight: &Self| {
            flight.stretches.back().map_or(0, |last| last.from.time.saturating_add(flight.window))
        };
        if subject.now.time >= full_at(self) || log.size() >= Log::LIMIT {
            self.begin(log, subject, None);
        }
        Ok(full_at(self))
    }

    fn restart(&mut self, log: &mut Log, subject: Subject<'_>, jump: Option<Jump>) -> Result<()> {
        self.begin(log, subject, jump);
        Ok(())
    }

    fn finish(&mut self, _: &mut Log) -> Result<()> {
        Ok(())
    }
}
