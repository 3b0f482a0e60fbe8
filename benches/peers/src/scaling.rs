//! Ronwood against itself, on the guards.

use crate::report::{Figures, Outcome, Target};
use crate::timing::{interleave, time};
use crate::workloads::guards::Guards;

pub fn guards() -> Result<Outcome, String> {
    let mut games = [1_000, 10_000, 100_000, 1_000_000].map(|count| Guards::new(count).settled());
    let medians = interleave(&mut games, |game| {
        let ticks = (500_000 / game.agents.len()).max(10);
        let awake = (0..ticks).map(|_| game.census()).sum::<usize>() as f64 / ticks as f64;
        time(ticks, || game.step()) / awake
    });
    let growth = medians[3] / medians[0];
    Ok(Outcome {
        unit: "ns for each awake guard",
        figures: Figures::new(["1000", "10000", "100000", "1000000"], medians),
        targets: vec![Target::at_most("times as much among 1,000,000 as among 1,000", growth, 2.0)],
    })
}

pub fn threads() -> Result<Outcome, String> {
    let games = [1, 2, 7].map(|frames| Guards::new(10_000).working_on(frames));
    let (figures, medians) = alike(["1 frame", "2 frames", "7 frames"], games, 30)?;
    let gain = Target::at_least("times as fast on two threads", medians[0] / medians[1], 1.7);
    Ok(Outcome { unit: "µs for each tick", figures, targets: vec![gain] })
}

pub fn recording() -> Result<Outcome, String> {
    let games = [Guards::new(10_000), Guards::new(10_000).recorded()];
    // A sample spans whole windows of the recorders, so their periodic work is in every one.
    let (figures, medians) = alike(["unrecorded", "recorded"], games, 200)?;
    let cost =
        Target::at_most("times the time of an unrecorded tick", medians[1] / medians[0], 2.0);
    Ok(Outcome { unit: "µs for each tick", figures, targets: vec![cost] })
}

/// Times games that must end in the same state.
fn alike<const N: usize>(
    names: [&'static str; N],
    games: [Guards; N],
    ticks: usize,
) -> Result<(Figures, Vec<f64>), String> {
    let mut games = games.map(Guards::settled);
    let medians = interleave(&mut games, |game| time(ticks, || game.step()) / 1000.0);
    let hashes = games.map(|game| game.runtime.state_hash());
    if hashes.iter().any(|&hash| hash != hashes[0]) {
        return Err(format!("the state hashes of {names:?} differ: {hashes:x?}"));
    }
    Ok((Figures::new(names, medians.clone()), medians))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use ronwood::Text;

    use super::*;

    #[test]
    fn games_that_end_differently_fail_the_run() {
        let games = [Guards::new(100), Guards::new(100).working_on(1)];
        assert!(alike(["straight", "detours"], games, 1).err().unwrap().contains("differ"));
    }

    #[test]
    fn most_guards_sleep_and_between_them_they_show_every_state() {
        let mut game = Guards::new(2000).settled();
        let awake = game.census();
        assert!((20..500).contains(&awake), "{awake}");
        let state = |&agent| game.runtime.get::<Text>(agent, "state").unwrap().to_string();
        assert_eq!(game.agents.iter().map(state).collect::<BTreeSet<_>>().len(), 7);
    }
}
