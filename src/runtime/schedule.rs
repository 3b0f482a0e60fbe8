//! Which agents are awake, and when the others wake. Agents are named by their index in spawn
//! order.

use super::timer_queue::TimerQueue;
use crate::engine::Nanos;

/// How many ticks ahead an agent can be deferred. With a longer interval it is deferred again.
const WHEEL: u64 = 256;

/// An agent that is awake is either ready, or deferred until its interval gives it a turn.
#[derive(Default)]
pub(crate) struct Schedule {
    /// A bit for each agent, and a bit for each word of those that is not zero: a million
    /// sleepers are passed over in 245 words.
    ready: Vec<u64>,
    occupied: Vec<u64>,
    deferred: Vec<u64>,
    /// A timing wheel: the agents to make ready on each of the next ticks. It may hold some that
    /// are no longer deferred.
    wheel: Vec<Vec<u32>>,
    count: usize,
    pub timers: TimerQueue,
}

#[inline]
fn has(bits: &[u64], index: u32) -> bool {
    bits.get(index as usize / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
}

impl Schedule {
    /// Copies another into this one's memory.
    pub(super) fn clone_from(&mut self, other: &Self) {
        let Self { ready, occupied, deferred, wheel, count, timers } = self;
        ready.clone_from(&other.ready);
        occupied.clone_from(&other.occupied);
        deferred.clone_from(&other.deferred);
        wheel.clone_from(&other.wheel);
        *count = other.count;
        timers.clone_from(&other.timers);
    }

    /// How many agents are awake.
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    #[inline]
    pub(crate) fn is_awake(&self, index: u32) -> bool {
        has(&self.ready, index) || has(&self.deferred, index)
    }

    #[inline]
    pub(crate) fn wake(&mut self, index: u32) {
        if !self.is_awake(index) {
            self.count += 1;
            self.set_ready(index);
        }
    }

    #[inline]
    pub(crate) fn sleep(&mut self, index: u32) {
        if has(&self.ready, index) {
            self.clear_ready(index);
        } else if !self.take_deferred(index) {
            return;
        }
        self.count -= 1;
    }

    #[inline]
    pub(super) fn fall_asleep(&mut self, index: u32, timer: Option<Nanos>) {
        self.sleep(index);
        if let Some(time) = timer {
            self.timers.push(time, index, 64 * self.ready.len());
        }
    }

    #[inline]
    fn set_ready(&mut self, index: u32) {
        let word = index as usize / 64;
        if word >= self.ready.len() {
            self.ready.resize(word + 1, 0);
            self.occupied.resize(word / 64 + 1, 0);
        }
        self.ready[word] |= 1 << (index % 64);
        self.occupied[word / 64] |= 1 << (word % 64);
    }

    #[inline]
    fn clear_ready(&mut self, index: u32) {
        let word = index as usize / 64;
        self.ready[word] &= !(1 << (index % 64));
        if self.ready[word] == 0 {
            self.occupied[word / 64] &= !(1 << (word % 64));
        }
    }

    fn take_deferred(&mut self, index: u32) -> bool {
        let deferred = has(&self.deferred, index);
        if deferred {
            self.deferred[index as usize / 64] &= !(1 << (index % 64));
        }
        deferred
    }

    /// Leaves a ready agent out of the list until `wait` ticks after `tick`.
    #[inline]
    pub(crate) fn defer(&mut self, index: u32, tick: u64, wait: u64) {
        if wait < 2 {
            return;
        }
        self.clear_ready(index);
        self.deferred.resize(self.ready.len(), 0);
        self.deferred[index as usize / 64] |= 1 << (index % 64);
        self.wheel.resize_with(WHEEL as usize, Vec::new);
        self.wheel[((tick + wait.min(WHEEL)) % WHEEL) as usize].push(index);
    }

    /// Makes an agent ready if it is deferred.
    pub(crate) fn resume(&mut self, index: u32) {
        if self.take_deferred(index) {
            self.set_ready(index);
        }
    }

    /// Makes ready the agents that were deferred until this tick.
    #[inline]
    pub(crate) fn release(&mut self, tick: u64) {
        let slot = (tick % WHEEL) as usize;
        while let Some(index) = self.wheel.get_mut(slot).and_then(Vec::pop) {
            self.resume(index);
        }
    }

    /// Appends the agents that are ready, in order.
    pub(crate) fn list_ready(&self, list: &mut Vec<u32>) {
        if self.count == 0 {
            return;
        }
        for (group, &words) in (0..).zip(&self.occupied) {
            for word in ones(words).map(|bit| group * 64 + bit) {
                match self.ready[word as usize] {
                    u64::MAX => list.extend(word * 64..word * 64 + 64),
                    bits => list.extend(ones(bits).map(|bit| word * 64 + bit)),
                }
            }
        }
    }

    pub(crate) fn clear(&mut self) {
        self.ready.clear();
        self.deferred.clear();
        self.wheel.clear();
        self.occupied.clear();
        self.timers.clear();
        self.count = 0;
    }
}

#[inline]
pub(super) fn ones(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let bit = (bits != 0).then(|| bits.trailing_zeros())?;
        bits &= bits - 1;
        Some(bit)
    })
}
