//! The deadlines of sleeping agents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::{Nanos, reached};

/// Each timer is a time and an agent's index. One that its agent no longer wants stays until it
/// expires or is pruned.
#[derive(Default)]
pub(crate) struct TimerQueue {
    heap: BinaryHeap<Reverse<(Nanos, u32)>>,
    /// At least the number of agents, as of the last push.
    agents: usize,
}

impl TimerQueue {
    /// Copies another into this one's memory.
    pub(super) fn clone_from(&mut self, other: &Self) {
        self.heap.clone_from(&other.heap);
        self.agents = other.agents;
    }

    #[inline]
    pub(super) fn push(&mut self, time: Nanos, index: u32, agents: usize) {
        self.agents = agents;
        // It takes all the room that `prune` allows at once, so that a steady tick never allocates.
        if self.heap.len() == self.heap.capacity() {
            self.heap.reserve((3 * agents).saturating_sub(self.heap.len()));
        }
        self.heap.push(Reverse((time, index)));
    }

    #[inline]
    pub(super) fn pop_expired(&mut self, now: Nanos) -> Option<(Nanos, u32)> {
        self.heap.peek().filter(|Reverse((time, _))| reached(now, *time))?;
        self.heap.pop().map(|Reverse(timer)| timer)
    }

    /// Keeps the timers to at most two for each agent.
    #[inline]
    pub(super) fn prune(&mut self, is_wanted: impl Fn(Nanos, u32) -> bool) {
        if self.heap.len() > 2 * self.agents {
            let mut timers = std::mem::take(&mut self.heap).into_vec();
            timers.retain(|&Reverse((time, index))| is_wanted(time, index));
            timers.sort_unstable();
            timers.dedup();
            self.heap = timers.into();
        }
    }

    pub(super) fn clear(&mut self) {
        self.heap.clear();
    }
}
