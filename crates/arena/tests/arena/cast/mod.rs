//! What docs/characters.md says of the squad, the villager, the boss and the sentry, in their scenes.

mod boss;
mod sentry;
mod squad;
mod village;

use ronwood_arena::EventKind;

use crate::play::{Play, distance};
use crate::stock::{missed_states, stock};

/// A stock scene on each of several seeds, not yet begun.
fn plays(name: &str) -> impl Iterator<Item = Play> {
    let scene = stock(name);
    (0..6).map(move |seed| {
        println!("seed {seed}");
        Play::new(&scene, seed)
    })
}

fn state(play: &Play, name: &str) -> String {
    play.key(name, "state")
}

fn distance_to(play: &Play, name: &str, [x, _, z]: [f32; 3]) -> f32 {
    distance(play.actor(name).position, [x, z])
}

/// The times on the timeline are whole milliseconds.
fn is_about(seconds: f64, expected: f64) -> bool {
    (seconds - expected).abs() < 1e-4
}

#[test]
fn each_scene_shows_every_state_and_no_problem() {
    let scenes =
        [("squad", "squad"), ("village", "villager"), ("boss", "boss"), ("sentry", "sentry")];
    for (scene, tree) in scenes {
        let mut play = Play::new(&stock(scene), 0);
        play.finish();
        assert_eq!(missed_states(&play, &format!("{tree}.ron")), [""; 0]);
        assert_eq!(
            [EventKind::Problem, EventKind::Refused].map(|kind| play.told(kind)),
            [[""; 0]; 2]
        );
    }
}
