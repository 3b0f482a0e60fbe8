//! The list of agents, which knows which of them have changed since any earlier time. So a
//! checkpoint, a rollback, a hash or a tracked key reads only a number for each of the others.

use std::hint::black_box;
use std::ops::{Deref, Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use super::StoredAgent;
use super::bookmark::Serial;
use super::schedule::ones;

/// Copies of about this many agents stay in the processor's caches.
const CACHED: usize = 2048;

/// In spawn order. An agent counts as changed whenever it is borrowed mutably.
pub(crate) struct Agents {
    list: Vec<StoredAgent>,
    /// For each, the version in which it last changed.
    changed_in: Vec<u32>,
    /// It goes up with each [`Mark`]. Once it can go no higher, what changes counts as changed for good.
    version: AtomicU32,
    serial: Serial,
}

/// A point in the life of one list. To any other list, and by default, everything has changed since.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark(Option<(Serial, u32)>);

impl Default for Agents {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl From<Vec<StoredAgent>> for Agents {
    fn from(list: Vec<StoredAgent>) -> Self {
        Self {
            changed_in: vec![0; list.len()],
            list,
            version: AtomicU32::new(0),
            serial: Serial::new(),
        }
    }
}

impl Agents {
    pub(crate) fn mark(&self) -> Mark {
        let next = |version: u32| version.checked_add(1);
        let before = self.version.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        Mark(Some((self.serial, before.map_or(u32::MAX, |before| before + 1))))
    }

    /// The first version that came after `mark`.
    fn since(&self, Mark(mark): Mark) -> u32 {
        mark.filter(|&(serial, _)| serial == self.serial).map_or(0, |(_, version)| version)
    }

    /// For each agent, whether it may have changed since `mark`.
    #[inline]
    pub(crate) fn changes(&self, mark: Mark) -> impl Iterator<Item = bool> {
        let since = self.since(mark);
        self.changed_in.iter().map(move |&version| version >= since)
    }

    /// The agents that may have changed since `mark`, gaps included.
    #[inline]
    pub(crate) fn changed(&self, mark: Mark) -> impl Iterator<Item = &StoredAgent> {
        let since = self.since(mark);
        self.changed_in.chunks(64).zip(self.list.chunks(64)).flat_map(move |(versions, agents)| {
            ones(at_least(versions, since)).map(|bit| &agents[bit as usize])
        })
    }

    pub(super) fn capacity(&self) -> usize {
        self.list.capacity()
    }

    #[inline]
    pub(super) fn push(&mut self, stored: StoredAgent) {
        // Doubling could leave half of what every agent costs unused.
        if self.list.len() == self.list.capacity() {
            let more = self.list.len() / 8 + 4;
            self.list.reserve_exact(more);
            self.changed_in.reserve_exact(more);
        }
        self.list.push(stored);
        self.changed_in.push(*self.version.get_mut());
    }

    pub(super) fn close_gaps(&mut self) {
        self.list.retain(StoredAgent::is_alive);
        self.changed_in.truncate(self.list.len());
        self.changed_in.fill(*self.version.get_mut());
    }

    /// All of them, of which only those in `due` may be changed.
    #[inline]
    pub(super) fn for_turns(&mut self, due: &[u32]) -> &mut [StoredAgent] {
        let version = *self.version.get_mut();
        match due.len() == self.list.len() {
            true => self.changed_in.fill(version),
            false => due.iter().for_each(|&index| self.changed_in[index as usize] = version),
        }
        &mut self.list
    }

    /// Makes a copy of `original`, which this was at its `mark`, equal to it again.
    pub(super) fn catch_up_with(&mut self, original: &Self, mark: Mark) {
        self.copy(original, |_, theirs| at_least(theirs, original.since(mark)));
    }

    /// Goes back to `copy`, which this was at `mark`.
    pub(super) fn go_back_to(&mut self, copy: &Self, mark: Mark) {
        let since = self.since(mark);
        self.copy(copy, |own, _| at_least(own, since));
    }

    /// `differing` is given up to 64 versions of both sides, and gives a bit for each.
    fn copy(&mut self, other: &Self, differing: impl Fn(&[u32], &[u32]) -> u64) {
        let version = *self.version.get_mut();
        self.list.truncate(other.len());
        self.changed_in.truncate(other.len());
        let theirs = other.changed_in[..self.list.len()].chunks(64);
        for (first, (own, theirs)) in
            (0..).step_by(64).zip(self.changed_in.chunks_mut(64).zip(theirs))
        {
            let bits = differing(own, theirs);
            // The processor foresees the reads by itself where nearly all are copied.
            if other.len() > CACHED && bits.count_ones() < 48 {
                let places = ones(bits).map(|bit| first + bit as usize);
                let both = places.flat_map(|at| [&self.list[at], &other.list[at]]);
                black_box(both.fold(0, |all, stored| all | stored.agent.preload_whole()));
            }
            for at in ones(bits).map(|bit| bit as usize) {
                self.list[first + at].clone_from(&other.list[first + at]);
                own[at] = version;
            }
        }
        self.list.extend_from_slice(&other.list[self.list.len()..]);
        self.changed_in.resize(other.len(), version);
    }
}

/// A bit for each of up to 64 versions that is `since` or later. It has no branch for each, and the
/// compiler compares several at a time.
#[inline]
fn at_least(versions: &[u32], since: u32) -> u64 {
    /// Moves the lowest bit of each byte into the highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut bytes = [0; 64];
    bytes.iter_mut().zip(versions).for_each(|(byte, &version)| *byte = u8::from(version >= since));
    let eights = bytes.as_chunks().0.iter().rev();
    eights.fold(0, |bits, &eight| bits << 8 | u64::from_le_bytes(eight).wrapping_mul(GATHER) >> 56)
}

impl Deref for Agents {
    type Target = [StoredAgent];

    #[inline]
    fn deref(&self) -> &[StoredAgent] {
        &self.list
    }
}

impl Index<usize> for Agents {
    type Output = StoredAgent;

    #[inline]
    fn index(&self, index: usize) -> &StoredAgent {
        &self.list[index]
    }
}

impl IndexMut<usize> for Agents {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut StoredAgent {
        self.changed_in[index] = *self.version.get_mut();
        &mut self.list[index]
    }
}
