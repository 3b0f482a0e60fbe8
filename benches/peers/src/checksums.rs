//! The check that runners did the same work.

use crate::timing::time_once;
use crate::workloads::frame::{Game, Minds};

/// Takes each runner's name and its checksum of every tick. Each is held against the first, which
/// must have run at least as far.
pub fn compare<'a>(runners: impl IntoIterator<Item = (&'a str, &'a [u64])>) -> Result<(), String> {
    let mut runners = runners.into_iter();
    let Some((first, expected)) = runners.next() else { return Ok(()) };
    for (other, checksums) in runners {
        let mut pairs = expected[..checksums.len()].iter().zip(checksums).enumerate();
        if let Some((tick, (a, b))) = pairs.find(|(_, (a, b))| a != b) {
            return Err(format!(
                "the checksums differ on tick {tick}: {first} has {a:#x} and {other} has {b:#x}"
            ));
        }
    }
    Ok(())
}

/// A game of guards, with the checksum of each of its frames.
pub struct Checked<M> {
    pub game: Game<M>,
    pub checksums: Vec<u64>,
}

impl<M: Minds> Checked<M> {
    /// Runs the game's first `frames`.
    pub fn new(game: Game<M>, frames: usize) -> Self {
        let mut checked = Self { game, checksums: Vec::new() };
        checked.frames(frames);
        checked
    }

    /// Has `frame` run one frame, and notes the checksum afterwards.
    pub fn step<T>(&mut self, frame: impl FnOnce(&mut Game<M>) -> T) -> T {
        let answer = frame(&mut self.game);
        self.checksums.push(self.game.checksum());
        answer
    }

    /// Runs frames, and answers with their time in nanoseconds, without that of the checksums.
    pub fn frames(&mut self, count: usize) -> f64 {
        (0..count).map(|_| self.step(|game| time_once(|| game.frame()))).sum()
    }
}
