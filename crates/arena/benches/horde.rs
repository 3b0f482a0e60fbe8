//! How fast examples/scenes/horde.ron runs, and how that grows with the horde.
//!
//! `cargo bench -p ronwood-arena` fails if that scene misses a target.

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use ronwood_arena::{Scene, Simulation};

const ROUNDS: usize = 3;
const LEAST_SPEED: f64 = 10.0;
const MOST_GROWTH: f64 = 15.0;

/// How many times faster than real time each scene runs. They take turns, so that
/// whatever else the machine is doing slows them alike.
fn speeds(scenes: &[Scene; 2]) -> Result<[f64; 2], ronwood::Error> {
    let (mut played, mut taken) = ([0.0; 2], [0.0; 2]);
    for _ in 0..ROUNDS {
        let mut runs = [Simulation::new(&scenes[0], 0)?, Simulation::new(&scenes[1], 0)?];
        while runs.iter().any(|run| run.outcome().is_none()) {
            for (run, taken) in runs.iter_mut().zip(&mut taken) {
                let start = Instant::now();
                // A second of play, which is long enough to make up for a cold cache.
                (0..20).try_for_each(|_| run.step().map(drop))?;
                *taken += start.elapsed().as_secs_f64();
            }
        }
        played.iter_mut().zip(&runs).for_each(|(time, run)| *time += run.now().as_secs_f64());
    }
    Ok([0, 1].map(|scene| played[scene] / taken[scene]))
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/scenes/horde.ron");
    let text = std::fs::read_to_string(&path)?;
    // The targets are for the game alone.
    let text =
        text.split_once("expect:").ok_or("the scene no longer has `expect`")?.0.to_owned() + ")";
    // The costly case, which has no target: the defenders never fall, and the larger horde spends
    // twice the share of its time in the fight.
    let siege = text.replace("strike: (damage: 5)", "strike: (damage: 0)");
    assert_ne!(siege, text, "the scene no longer has the zombies' damage");

    let mut is_met = true;
    for (name, text, has_targets) in
        [("horde.ron", text, true), ("with harmless zombies", siege, false)]
    {
        let large = Scene::parse(&path, &text.replace("count: 500", "count: 5000"))?;
        assert!(large.actors() > 5000, "the scene no longer says `count: 500`");
        let [small, large] = speeds(&[Scene::parse(&path, &text)?, large])?;
        let growth = small / large;
        println!(
            "{name}: 500 zombies run at {small:.0} times real time and 5,000 at {large:.1}, \
             so a second of play costs {growth:.1} times as much"
        );
        is_met &= !has_targets || (small >= LEAST_SPEED && growth <= MOST_GROWTH);
    }
    let missed =
        format!("the targets are {LEAST_SPEED} times real time and a growth of {MOST_GROWTH}");
    if is_met { Ok(()) } else { Err(missed.into()) }
}
