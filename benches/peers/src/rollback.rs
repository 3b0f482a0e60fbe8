//! `rollback`: going back some frames and running them again, against plain frames.

use ronwood::Checkpoint;

use crate::checksums::{Checked, compare};
use crate::report::{Outcome, Target};
use crate::timing::{interleave_turns, time_once};
use crate::workloads::frame::{Game, Ronwood, SETTLED, World};

const GUARDS: usize = 1_000;
/// How many frames a rollback goes back.
const DEPTH: usize = 8;
/// The rollbacks that one figure is the mean of.
const ROLLBACKS: usize = 100;

const PLAIN: &str = "a plain frame";
const AGAIN: &str = "back 8 and again";
const AGAIN_SAVING: &str = "back 8 and again, with checkpoints";

pub fn rollback() -> Result<Outcome, String> {
    let game = || Checked::new(Game::new(GUARDS, Ronwood::with_bulk_calls), SETTLED);
    let mut plain = game();
    let [mut again, mut saving] = [false, true].map(|saves| Rewinder::new(game(), saves));
    let figures = interleave_turns(&mut [
        &mut || vec![(PLAIN, mean(|| plain.frames(DEPTH)) / DEPTH as f64)],
        &mut || vec![(AGAIN, mean(|| again.run_twice()))],
        &mut || vec![(AGAIN_SAVING, mean(|| saving.run_twice()))],
    ]);
    again.check(AGAIN, &plain)?;
    saving.check(AGAIN_SAVING, &plain)?;
    let target = |name| {
        Target::at_most(
            format!("plain frames for {name}"),
            figures.ratio(name, PLAIN).unwrap(),
            12.0,
        )
    };
    let targets = [AGAIN, AGAIN_SAVING].map(target).into();
    Ok(Outcome { unit: "µs for 1,000 guards", figures, targets })
}

/// In microseconds. The first sample only warms the caches.
fn mean(mut sample: impl FnMut() -> f64) -> f64 {
    sample();
    (0..ROLLBACKS).map(|_| sample()).sum::<f64>() / ROLLBACKS as f64 / 1000.0
}

/// A game that saves itself after every frame, and runs every frame twice.
struct Rewinder {
    checked: Checked<Ronwood>,
    /// The state after `n` frames is at `n % ring.len()`.
    ring: [(Checkpoint, World); DEPTH + 1],
    /// Whether it also saves during the second run.
    saves_again: bool,
}

impl Rewinder {
    fn new(checked: Checked<Ronwood>, saves_again: bool) -> Self {
        let slot = |_| (checked.game.minds.runtime.checkpoint().unwrap(), World::default());
        let mut rewinder = Self { ring: std::array::from_fn(slot), checked, saves_again };
        rewinder.save();
        rewinder
    }

    fn save(&mut self) {
        let Checked { game, checksums } = &self.checked;
        let (checkpoint, world) = &mut self.ring[checksums.len() % (DEPTH + 1)];
        game.minds.runtime.checkpoint_into(checkpoint).unwrap();
        world.copy_from(&game.world);
    }

    fn go_back(&mut self) {
        let Checked { game, checksums } = &mut self.checked;
        checksums.truncate(checksums.len() - DEPTH);
        let (checkpoint, world) = &self.ring[checksums.len() % (DEPTH + 1)];
        game.minds.runtime.rollback(checkpoint).unwrap();
        game.world.copy_from(world);
    }

    fn run(&mut self, saves: bool) -> f64 {
        let frame =
            |_| self.checked.frames(1) + if saves { time_once(|| self.save()) } else { 0.0 };
        (0..DEPTH).map(frame).sum()
    }

    /// Runs new frames, and answers with the time of going back and running them again.
    fn run_twice(&mut self) -> f64 {
        self.run(true);
        time_once(|| self.go_back()) + self.run(self.saves_again)
    }

    /// Holds the second runs against a game that never went back.
    fn check(&self, name: &str, plain: &Checked<Ronwood>) -> Result<(), String> {
        compare([(PLAIN, &plain.checksums[..]), (name, &self.checked.checksums)])?;
        let [a, b] = [plain, &self.checked].map(|checked| checked.game.minds.runtime.state_hash());
        if a != b {
            return Err(format!(
                "the state hashes differ: {PLAIN} has {a:#x} and {name} has {b:#x}"
            ));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn game(frames: usize) -> Checked<Ronwood> {
        Checked::new(Game::new(500, Ronwood::with_bulk_calls), frames)
    }

    #[test]
    fn frames_that_are_run_again_equal_plain_ones() {
        let plain = game(120 + 10 * DEPTH);
        for saves_again in [false, true] {
            let mut rewinder = Rewinder::new(game(120), saves_again);
            for _ in 0..10 {
                rewinder.run_twice();
            }
            assert_eq!(rewinder.check(AGAIN, &plain), Ok(()));
        }
    }

    #[test]
    fn going_back_to_the_wrong_frame_fails_the_run() {
        let mut rewinder = Rewinder::new(game(0), false);
        rewinder.run(true);
        rewinder.ring.swap(0, 1);
        rewinder.go_back();
        rewinder.run(false);
        assert!(rewinder.check(AGAIN, &game(DEPTH)).unwrap_err().contains("differ on tick 0"));
    }
}
