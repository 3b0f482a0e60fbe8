//! The ticks that sleeping agents were offered.
//!
//! A trace holds every tick that its agent was offered, but a sleeping agent is never visited. So
//! the runtime keeps one [`TickHistory`] of its ticks, and a recorder copies from it when its agent
//! wakes.

use super::{Moment, TickInterval};

/// Evenly spaced ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct TickRange {
    pub first: Moment,
    pub count: u64,
    /// From one to the next.
    pub stride: Moment,
}

impl TickRange {
    pub(crate) fn one(first: Moment) -> Self {
        Self { first, count: 1, stride: Moment::default() }
    }

    pub(crate) fn nth(&self, index: u64) -> Moment {
        Moment {
            tick: self.first.tick + index * self.stride.tick,
            time: self.first.time + index * self.stride.time,
        }
    }

    pub(crate) fn last(&self) -> Moment {
        self.nth(self.count - 1)
    }

    /// Takes in `next` if it continues at the same spacing.
    pub(crate) fn absorb(&mut self, next: &Self) -> bool {
        let last = self.last();
        let gap = Moment {
            tick: next.first.tick.wrapping_sub(last.tick),
            time: next.first.time.wrapping_sub(last.time),
        };
        let in_step = [&*self, next].iter().all(|turns| turns.count == 1 || turns.stride == gap);
        if in_step {
            (self.count, self.stride) = (self.count + next.count, gap);
        }
        in_step
    }
}

/// The ticks since all recorders last caught up.
#[derive(Default)]
pub(crate) struct TickHistory(Vec<TickRange>);

impl TickHistory {
    /// With a varying `dt` it grows on every tick, so at this length the recorders are made to
    /// catch up.
    const LIMIT: usize = 1024;

    pub(crate) fn add(&mut self, moment: Moment) {
        let next = TickRange::one(moment);
        let follows = |last: &&mut TickRange| last.last().tick + 1 == moment.tick;
        if !self.0.last_mut().filter(follows).is_some_and(|last| last.absorb(&next)) {
            self.0.push(next);
        }
    }

    pub(crate) fn is_full(&self) -> bool {
        self.0.len() >= Self::LIMIT
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }

    /// The turns of an agent with this interval, from tick `from` on.
    pub(super) fn since(
        &self,
        from: u64,
        interval: TickInterval,
    ) -> impl Iterator<Item = TickRange> {
        let length = u64::from(interval.ticks);
        let later = &self.0[self.0.partition_point(|run| run.last().tick < from)..];
        later.iter().filter_map(move |run| {
            let earliest = from.max(run.first.tick);
            let (first, count) = if length == 1 {
                (earliest, run.last().tick - earliest + 1)
            } else {
                let first = earliest + interval.ticks_to_turn(earliest);
                (first, run.last().tick.checked_sub(first)? / length + 1)
            };
            let stride = Moment { tick: length, time: run.stride.time.saturating_mul(length) };
            Some(TickRange { first: run.nth(first - run.first.tick), count, stride })
        })
    }
}
