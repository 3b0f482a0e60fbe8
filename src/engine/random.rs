//! An agent's random numbers. Traces and snapshots depend on every detail here.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::Agent;

/// The states of two `Pcg32` streams. Tasks have their own, so that a replay, which runs no task,
/// leaves the tree's draws as they were.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RandomStreams {
    pub tree: u64,
    pub tasks: u64,
}

/// One step of SplitMix64: neighbouring seeds give unrelated streams.
pub(crate) fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

impl Agent {
    /// Its block ends with them.
    #[inline]
    pub(super) fn random(&self) -> RandomStreams {
        let both = u128::from_le_bytes(self.memory.bytes.last_chunk().copied().unwrap_or_default());
        RandomStreams { tree: both as u64, tasks: (both >> 64) as u64 }
    }

    #[inline]
    pub(super) fn set_random(&mut self, RandomStreams { tree, tasks }: RandomStreams) {
        if let Some(both) = self.memory.bytes.last_chunk_mut() {
            *both = (u128::from(tasks) << 64 | u128::from(tree)).to_le_bytes();
        }
    }

    #[inline]
    pub(super) fn draw<T>(&mut self, draw: impl FnOnce(&mut RandomStreams) -> T) -> T {
        let mut streams = self.random();
        let drawn = draw(&mut streams);
        self.set_random(streams);
        drawn
    }
}

impl RandomStreams {
    /// The bytes that they take in a block.
    pub(super) const SIZE: usize = size_of::<u128>();

    pub(crate) fn new(seed: u64) -> Self {
        Self { tree: Pcg32::new(mix(seed), 0).state(), tasks: Pcg32::new(mix(!seed), 1).state() }
    }

    pub(crate) fn tree_unit(&mut self) -> f32 {
        unit(draw(&mut self.tree, 0))
    }

    /// From 0 to `most`, both included.
    pub(crate) fn tree_up_to(&mut self, most: u64) -> u64 {
        let bits = u128::from(draw(&mut self.tree, 0)) << 32 | u128::from(draw(&mut self.tree, 0));
        ((bits * (u128::from(most) + 1)) >> 64) as u64
    }

    pub(crate) fn task_bits(&mut self) -> u32 {
        draw(&mut self.tasks, 1)
    }
}

fn draw(state: &mut u64, stream: u64) -> u32 {
    let mut generator = Pcg32::from_state(*state, stream);
    let bits = generator.next_u32();
    *state = generator.state();
    bits
}

/// Uniform in `[0, 1)`.
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / (1 << 24) as f32
}
