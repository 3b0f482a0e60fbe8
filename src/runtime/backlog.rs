//! Outputs and observations that the game has yet to take.
//!
//! The first worker's buffers hold them. They are numbered in the order in which they came, so that
//! a rollback can drop those of the ticks that it undoes.

use std::sync::OnceLock;
use std::vec::Drain;

use super::{Observation, RuntimeCore, Worker};
use crate::engine::{AgentId, Output};
use crate::error::{Error, ErrorKind};

/// Outputs or observations that nobody has drained are dropped beyond this many.
const LIMIT: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Backlog {
    outputs: Numbering,
    observations: Numbering,
    /// From a call that could not change the runtime.
    problem: OnceLock<Error>,
}

/// How many outputs and observations there had been at some time.
#[derive(Clone, Copy, Default)]
pub(super) struct BacklogPosition {
    outputs: u64,
    observations: u64,
}

/// The numbers of a buffer's items. No number is given twice.
#[derive(Default)]
struct Numbering {
    /// Of the first items, which a rollback left.
    kept: Vec<u64>,
    /// Of the item after those. The rest count on from it.
    first_new: u64,
    /// For each earlier tick that added items: that tick, and the number of the next item after it.
    tick_ends: Vec<(u64, u64)>,
}

impl Numbering {
    fn next<T>(&self, items: &[T]) -> u64 {
        self.first_new + (items.len() - self.kept.len()) as u64
    }

    #[inline]
    fn drain<'a, T>(&mut self, items: &'a mut Vec<T>) -> Drain<'a, T> {
        self.first_new = self.next(items);
        self.kept.clear();
        self.tick_ends.clear();
        items.drain(..)
    }

    fn end_tick<T>(&mut self, tick: u64, items: &[T]) {
        let next = self.next(items);
        if !items.is_empty() && self.tick_ends.last().is_none_or(|&(_, end)| end < next) {
            self.tick_ends.push((tick, next));
        }
    }

    /// The number of the first item that came after `tick`.
    fn after_tick(&self, tick: u64) -> u64 {
        self.tick_ends.iter().rfind(|&&(ended, _)| ended <= tick).map_or(0, |&(_, end)| end)
    }

    /// Drops the items from number `first` on, except those that `stay`.
    fn drop_from<T>(&mut self, first: u64, items: &mut Vec<T>, stays: impl Fn(&T) -> bool) {
        let next = self.next(items);
        let mut numbers = std::mem::take(&mut self.kept).into_iter().chain(self.first_new..);
        items.retain(|item| {
            let number = numbers.next().filter(|&number| number < first || stays(item));
            self.kept.extend(number);
            number.is_some()
        });
        self.first_new = next;
        self.tick_ends.retain(|&(_, end)| end <= first);
    }
}

impl Backlog {
    /// Makes it an [`Output::Problem`] at the next drain, unless one is waiting already.
    pub(crate) fn report_later(&self, error: Error) {
        self.problem.get_or_init(|| error);
    }
}

impl RuntimeCore {
    #[inline]
    pub(super) fn drain_outputs(&mut self) -> Drain<'_, Output> {
        if let Some(error) = self.backlog.problem.take() {
            self.report(None, Err(error));
        }
        self.backlog.outputs.drain(&mut self.workers[0].scratch.outputs)
    }

    pub(super) fn drain_observations(&mut self) -> Drain<'_, Observation> {
        self.backlog.observations.drain(&mut self.workers[0].observations)
    }

    pub(super) fn backlog_position(&self) -> BacklogPosition {
        BacklogPosition {
            outputs: self.backlog.outputs.next(&self.workers[0].scratch.outputs),
            observations: self.backlog.observations.next(&self.workers[0].observations),
        }
    }

    /// The position at the end of a tick, for a snapshot that has no bookmark.
    pub(super) fn backlog_position_after(&self, tick: u64) -> BacklogPosition {
        if tick >= self.store.globals.now.tick {
            return self.backlog_position();
        }
        let Backlog { outputs, observations, .. } = &self.backlog;
        BacklogPosition {
            outputs: outputs.after_tick(tick),
            observations: observations.after_tick(tick),
        }
    }

    /// Drops the later items of one agent, or of all. Problems stay: a full disk or a faulty task
    /// is not undone with the tick.
    pub(super) fn drop_backlog_after(&mut self, position: BacklogPosition, only: Option<AgentId>) {
        let Worker { scratch, observations, .. } = &mut self.workers[0];
        let is_other = |agent: AgentId| only.is_some_and(|only| only != agent);
        let stays = |output: &Output| match *output {
            Output::Emit { agent, .. } | Output::Log { agent, .. } => is_other(agent),
            Output::Problem { .. } => true,
        };
        self.backlog.outputs.drop_from(position.outputs, &mut scratch.outputs, stays);
        self.backlog
            .observations
            .drop_from(position.observations, observations, |it| is_other(it.agent()));
    }

    /// For just before the clock moves.
    #[inline]
    pub(super) fn end_backlog_tick(&mut self) {
        let Worker { scratch, observations, .. } = &self.workers[0];
        let waiting = scratch.outputs.len() + observations.len();
        if waiting == 0 {
            return;
        }
        self.backlog.outputs.end_tick(self.store.globals.now.tick, &scratch.outputs);
        self.backlog.observations.end_tick(self.store.globals.now.tick, observations);
        if waiting > LIMIT {
            drop(self.drain_outputs());
            drop(self.drain_observations());
            let message = format!(
                "dropped {waiting} outputs and observations that nobody drained: the limit is {LIMIT}"
            );
            self.report(None, Err(Error::new(ErrorKind::Limit, message)));
        }
    }
}
