//! Interleaved runs, and their medians.

use std::hint::black_box;
use std::time::Instant;

use crate::report::Figures;

const ROUNDS: usize = 7;

/// Gives each runner a turn in every round, so that a slow spell of the machine falls on all
/// alike, and answers with each one's median.
pub fn interleave<R>(runners: &mut [R], mut turn: impl FnMut(&mut R) -> f64) -> Vec<f64> {
    rounds(|| runners.iter_mut().map(&mut turn).collect())
}

/// One runner's turn, which gives the same named figures in every round.
pub type Turn<'a> = &'a mut dyn FnMut() -> Vec<(&'static str, f64)>;

/// As [`interleave`], for runners of different kinds.
pub fn interleave_turns(turns: &mut [Turn<'_>]) -> Figures {
    let mut names = Vec::new();
    let medians = rounds(|| {
        let values;
        (names, values) = turns.iter_mut().flat_map(|turn| turn()).unzip();
        values
    });
    Figures::new(names, medians)
}

/// The median of each of a round's figures.
fn rounds(mut round: impl FnMut() -> Vec<f64>) -> Vec<f64> {
    let mut rounds = Vec::new();
    // Counting allocations would slow down the runtimes that make many.
    allocation_counter::opt_out(|| rounds.extend((0..ROUNDS).map(|_| round())));
    let median = |figure: usize| {
        let mut samples: Vec<_> = rounds.iter().map(|round| round[figure]).collect();
        samples.sort_by(f64::total_cmp);
        samples[ROUNDS / 2]
    };
    (0..rounds[0].len()).map(median).collect()
}

/// The time of one call, in nanoseconds.
pub fn time_once<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_nanos() as f64
}

/// The mean time of a tick, in nanoseconds. A few untimed ticks come first, because the runner
/// before this one has emptied the caches.
pub fn time(ticks: usize, mut tick: impl FnMut()) -> f64 {
    (0..3).for_each(|_| tick());
    time_once(|| (0..ticks).for_each(|_| tick())) / ticks as f64
}

#[test]
fn runners_take_turns_and_get_their_medians() {
    let mut samples =
        [9.0, 1.0, 2.0, 1.0, 700.0, 1.0, 4.0, 8.0, 3.0, 8.0, 1.0, 8.0, 5.0, 8.0].into_iter();
    assert_eq!(interleave(&mut [(), ()], |()| samples.next().unwrap()), [4.0, 8.0]);
}
