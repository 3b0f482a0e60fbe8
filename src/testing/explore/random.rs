//! The search's random numbers, which are the same on every platform.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use crate::engine::mix;

pub(super) struct Random(Pcg32);

impl Random {
    pub(super) fn new(seed: u64, run: u64) -> Self {
        Self(Pcg32::new(mix(mix(seed) ^ run), 0))
    }

    pub(super) fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// From 0 to `most`, both included.
    pub(super) fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.bits()) * (u128::from(most) + 1)) >> 64) as u64
    }

    /// Below `2^bits`, with each number of binary digits about as likely as any other.
    pub(super) fn magnitude(&mut self, bits: u32) -> u64 {
        let digits = 1 + self.up_to(u64::from(bits) - 1);
        self.bits() >> (64 - digits)
    }

    /// From 0 to 1, without 1.
    pub(super) fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub(super) fn percent(&mut self, chance: u64) -> bool {
        self.up_to(99) < chance
    }

    pub(super) fn index(&mut self, count: usize) -> Option<usize> {
        Some(self.up_to(count.checked_sub(1)? as u64) as usize)
    }

    pub(super) fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        self.index(items.len()).map(|index| &items[index])
    }
}
