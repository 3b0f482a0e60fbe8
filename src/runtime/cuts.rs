//! Places in a recording, and which of them are still there after rollbacks have cut it.

use std::collections::VecDeque;

/// Older places count as gone, which only makes a trace longer.
const LIMIT: usize = 1024;

/// A place in a recording. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Position {
    /// The flight recorder's segment, and the size of its log.
    pub segment: u64,
    pub size: usize,
    /// The quiet ticks after that.
    pub quiet_ticks: u64,
}

#[derive(Default)]
pub(super) struct Cuts {
    /// How many there have been.
    count: u64,
    /// The number and the place of each that no later one went behind. Both ascend.
    lowest: VecDeque<(u64, Position)>,
    /// How many there had been when `lowest` was last whole.
    forgotten: u64,
}

impl Cuts {
    pub(super) fn count(&self) -> u64 {
        self.count
    }

    pub(super) fn add(&mut self, to: Position) {
        while self.lowest.pop_back_if(|(_, other)| *other >= to).is_some() {}
        self.lowest.push_back((self.count, to));
        self.count += 1;
        if self.lowest.len() > LIMIT {
            self.forgotten = self.lowest.pop_front().map_or(0, |(number, _)| number + 1);
        }
    }

    /// Whether a place that was noted after `count` cuts is still there.
    pub(super) fn have_spared(&self, position: Position, count: u64) -> bool {
        let later = self.lowest.partition_point(|&(number, _)| number < count);
        count >= self.forgotten && self.lowest.get(later).is_none_or(|&(_, cut)| cut >= position)
    }
}
