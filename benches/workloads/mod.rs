//! The work that is measured, and Ronwood doing it through its public API. Each benchmark
//! program includes this folder, and gives it a `ROOT`.

pub mod asleep;
pub mod crowd;
pub mod frame;
pub mod guards;
pub mod museum;
pub mod traverse;

use std::path::{Path, PathBuf};
use std::time::Duration;

/// The step of `frame`, `traverse`, `crowd` and `asleep`.
pub const DT: Duration = Duration::from_nanos(16_666_667);

/// One runtime with one workload's agents in it.
pub trait Contender {
    /// Makes the writes of this tick and runs it. Ticks are counted from zero. The answer is a
    /// checksum of the tick's task calls and results, which does not depend on their order.
    fn tick(&mut self, tick: u64) -> u64;
}

/// A file of the repository.
pub fn file(path: &str) -> PathBuf {
    Path::new(crate::ROOT).join(path)
}

/// Numbers that look random and are the same in every run.
pub fn scatter(n: u64) -> u64 {
    let fold = |n: u64| (n ^ n >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    fold(fold(fold(!n))) >> 16
}
