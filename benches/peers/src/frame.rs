//! `frame`: the guards' whole frame through single calls, through bulk calls and by hand, and what
//! a checkpoint or a hash adds to it.

use std::mem::replace;
use std::time::Instant;

use ronwood::map::Map;

use crate::checksums::{Checked, compare};
use crate::contenders::guard::ByHand;
use crate::report::{Figures, Outcome, Target};
use crate::timing::{interleave_turns, time_once};
use crate::workloads::frame::{Game, Minds, Part, Ronwood, SETTLED};

const GUARDS: usize = 10_000;
/// The frames that one figure is the mean of.
const FRAMES: usize = 200;
/// The frames between uses of an old checkpoint, and those before a first hash.
const LONG_AGO: usize = 600;
const RING: usize = 8;

const SINGLE: [&str; 4] =
    ["single calls", "single calls: set", "single calls: tick", "single calls: get"];
const BULK: [&str; 4] =
    ["bulk calls", "bulk calls: set_each", "bulk calls: tick", "bulk calls: changes"];
const BY_HAND: [&str; 4] = ["by hand", "by hand: senses", "by hand: tick", "by hand: states"];
const CHECKPOINT: [&str; 2] = ["checkpoint_into, ring of 8", "bulk calls and checkpoint_into"];
const OLD_CHECKPOINT: &str = "checkpoint_into, 600 frames old";
const HASH: [&str; 2] = ["state_hash, every frame", "bulk calls and state_hash"];
const FIRST_HASH: &str = "state_hash, the first";

pub fn frame() -> Result<Outcome, String> {
    let mut single = settled(Ronwood::with_single_calls);
    let mut by_hand = settled(ByHand::new);
    let [mut bulk, mut saved, mut seldom_saved, mut hashed] =
        [(); 4].map(|()| settled(Ronwood::with_bulk_calls));
    let mut ring = [(); RING].map(|()| saved.game.minds.runtime.checkpoint().unwrap());
    let mut old = seldom_saved.game.minds.runtime.checkpoint().unwrap();
    hashed.game.minds.runtime.state_hash();

    let figures = interleave_turns(&mut [
        &mut || whole_and_parts(SINGLE, &mut single),
        &mut || whole_and_parts(BULK, &mut bulk),
        &mut || whole_and_parts(BY_HAND, &mut by_hand),
        &mut || {
            after_each_frame(CHECKPOINT, &mut saved, |minds, frame| {
                minds.runtime.checkpoint_into(&mut ring[frame % RING]).unwrap()
            })
        },
        &mut || {
            seldom_saved.frames(LONG_AGO);
            let runtime = &seldom_saved.game.minds.runtime;
            let time = time_once(|| runtime.checkpoint_into(&mut old).unwrap());
            vec![(OLD_CHECKPOINT, time / GUARDS as f64)]
        },
        &mut || after_each_frame(HASH, &mut hashed, |minds, _| minds.runtime.state_hash()),
        &mut || {
            let game = Game::new(GUARDS, Ronwood::with_bulk_calls).after(LONG_AGO);
            vec![(FIRST_HASH, time_once(|| game.minds.runtime.state_hash()) / GUARDS as f64)]
        },
    ]);

    by_hand.frames(seldom_saved.checksums.len().saturating_sub(by_hand.checksums.len()));
    compare([
        (BY_HAND[0], &by_hand.checksums[..]),
        (SINGLE[0], &single.checksums),
        (BULK[0], &bulk.checksums),
        (CHECKPOINT[0], &saved.checksums),
        (OLD_CHECKPOINT, &seldom_saved.checksums),
        (HASH[0], &hashed.checksums),
    ])?;
    Ok(Outcome { unit: "ns for each guard", targets: targets(&figures), figures })
}

fn targets(figures: &Figures) -> Vec<Target> {
    let ratio = |above, below| figures.ratio(above, below).unwrap();
    vec![Target::at_most("times the time of the guard by hand", ratio(BULK[0], BY_HAND[0]), 3.0)]
}

fn settled<M: Minds>(minds: fn(usize, &Map) -> M) -> Checked<M> {
    Checked::new(Game::new(GUARDS, minds), SETTLED)
}

fn for_each_guard<const N: usize>(
    names: [&'static str; N],
    sums: [f64; N],
) -> Vec<(&'static str, f64)> {
    names.into_iter().zip(sums.map(|sum| sum / (FRAMES * GUARDS) as f64)).collect()
}

/// The parts are timed on other frames than the whole, to keep the clock's own time out of that.
fn whole_and_parts<M: Minds>(
    names: [&'static str; 4],
    checked: &mut Checked<M>,
) -> Vec<(&'static str, f64)> {
    checked.frames(RING);
    let (whole, mut parts) = (checked.frames(FRAMES), [0.0; 5]);
    for _ in 0..FRAMES {
        checked.step(|game| {
            let mut last = Instant::now();
            game.frame_with(|part| {
                let now = Instant::now();
                parts[part as usize] += (now - replace(&mut last, now)).as_nanos() as f64;
            });
        });
    }
    let [sense, tick, read] =
        [Part::Sense, Part::Tick, Part::Read].map(|part| parts[part as usize]);
    for_each_guard(names, [whole, sense, tick, read])
}

/// The time of `call`, and of it and the frame together, which shows any work that it moves there.
fn after_each_frame<T>(
    names: [&'static str; 2],
    checked: &mut Checked<Ronwood>,
    mut call: impl FnMut(&Ronwood, usize) -> T,
) -> Vec<(&'static str, f64)> {
    let mut run = |count| {
        (0..count).fold([0.0; 2], |[alone, together], _| {
            let frame = checked.frames(1);
            let time = time_once(|| call(&checked.game.minds, checked.checksums.len()));
            [alone + time, together + frame + time]
        })
    };
    run(RING);
    for_each_guard(names, run(FRAMES))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::workloads::frame::{News, State};
    use crate::workloads::museum::Frame;

    /// The fewest among whom there are sounds.
    const FEW: usize = 500;

    fn checksums<M: Minds>(minds: fn(usize, &Map) -> M, frames: usize) -> Vec<u64> {
        Checked::new(Game::new(FEW, minds), frames).checksums
    }

    #[test]
    fn the_guard_by_hand_does_what_the_tree_does_in_all_seven_states() {
        let mut by_hand = Checked::new(Game::new(FEW, ByHand::new), 0);
        let mut states = BTreeSet::new();
        for _ in 0..3000 {
            by_hand.frames(1);
            states.extend(by_hand.game.states.iter().copied());
        }
        assert_eq!(states.len(), 7);
        let bulk = checksums(Ronwood::with_bulk_calls, 3000);
        let single = checksums(Ronwood::with_single_calls, 600);
        let runs = [("by hand", &by_hand.checksums[..]), ("bulk", &bulk), ("single", &single)];
        assert_eq!(compare(runs), Ok(()));
    }

    /// The guard by hand, but it is not told the news of frame 30.
    struct Forgetful(ByHand, u32);

    impl Minds for Forgetful {
        fn sense(&mut self, sees: &[bool]) {
            self.0.sense(sees);
        }

        fn inform(&mut self, news: &News) {
            if self.1 != 30 {
                self.0.inform(news);
            }
            self.1 += 1;
        }

        fn tick(&mut self, frame: &mut Frame<'_>) {
            self.0.tick(frame);
        }

        fn read(&mut self, states: &mut [State]) {
            self.0.read(states);
        }
    }

    #[test]
    fn a_guard_that_misses_one_frame_of_news_fails_the_run() {
        let bulk = checksums(Ronwood::with_bulk_calls, 40);
        let forgetful = checksums(|count, map| Forgetful(ByHand::new(count, map), 0), 40);
        let error = compare([("bulk", &bulk[..]), ("forgetful", &forgetful)]).unwrap_err();
        assert!(error.contains("differ on tick 30") && error.contains("forgetful"), "{error}");
    }

    #[test]
    fn a_steady_frame_allocates_nothing() {
        for minds in [Ronwood::with_single_calls, Ronwood::with_bulk_calls] {
            // An agent's first event allocates its queue. By then every guard has heard a sound.
            let mut game = Game::new(FEW, minds).after(2 * SETTLED);
            let heap = allocation_counter::measure(|| (0..600).for_each(|_| game.frame()));
            assert_eq!(heap.count_total, 0);
        }
    }
}
