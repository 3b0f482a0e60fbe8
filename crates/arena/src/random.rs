//! The arena's own random numbers, apart from those of the trees and their tasks.

use rand_pcg::Pcg32;

/// The generator is named because `rand`'s default ones may change between its releases.
pub(crate) fn seeded(seed: u64) -> Pcg32 {
    // Neighbouring states give similar first draws, so the seed is spread over all the bits.
    Pcg32::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15), 2)
}

#[cfg(test)]
mod tests {
    use rand::{Rng, RngExt};

    /// The outcome of a seed depends on this, and `rand` does not promise it across releases.
    #[test]
    fn a_float_is_the_top_24_bits_of_one_draw() {
        let (mut floats, mut words) = (super::seeded(7), super::seeded(7));
        for _ in 0..1000 {
            assert_eq!(floats.random::<f32>(), (words.next_u32() >> 8) as f32 / (1 << 24) as f32);
        }
    }
}
