use std::fs;

use ronwood_arena::{EventKind, Scene};

use super::plays;
use crate::play::{Play, repository};

fn suspicion_at(play: &mut Play, seconds: f64) -> f32 {
    play.until(seconds).key("sentry", "suspicion")
}

#[test]
fn suspicion_rises_faster_from_near_and_falls_with_time() {
    for mut play in plays("sentry") {
        let mut change =
            |from: f64| -suspicion_at(&mut play, from) + suspicion_at(&mut play, from + 0.5);
        let changes = [change(6.0), change(23.5), change(33.0)];
        // For half a second: 17 m away, 5 m away, and out of sight.
        let expected = [0.25 * (1.0 - 17.0 / 20.0), 0.25 * (1.0 - 5.0 / 20.0), -0.05];
        assert!(changes.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{changes:?}");
        assert_eq!(play.told(EventKind::Alarm).len(), 1);
    }
}

/// The scene at 10 and at 144 ticks a second, after an edit of its text.
fn at_both_rates(seed: u64, edit: impl Fn(String) -> String) -> [Play; 2] {
    let path = repository().join("examples/scenes/sentry.ron");
    let text = edit(fs::read_to_string(&path).unwrap());
    ["step: 0.1,", "step: 0.006944445,"].map(|step| {
        Play::new(&Scene::parse(&path, &text.replace("step: 0.1,", step)).unwrap(), seed)
    })
}

#[test]
fn suspicion_is_the_same_at_10_and_at_144_ticks_a_second() {
    for seed in 0..6 {
        // The spy stands still, and the watch begins and ends at times at which both have a tick.
        let mut plays = at_both_rates(seed, |text| {
            let script = r#"script: [
                At(0, "sentry", Set("rise", 0)), At(3, "sentry", Set("rise", 0.5)), At(8, "spy", Kick),
            ])"#;
            let (actors, _) = text.split_once("script:").unwrap();
            actors.replace("(72, 0, 30)", "(79, 0, 30)") + script
        });
        let mut highest = 0.0_f32;
        for second in 1..15 {
            let [slow, fast] = plays.each_mut().map(|play| suspicion_at(play, second.into()));
            assert!((slow - fast).abs() < 1e-5, "seed {seed} at {second} s: {slow} and {fast}");
            highest = highest.max(slow);
        }
        assert!(highest > 0.3 && highest < 1.0, "{highest}");
        assert_eq!(plays.map(|play| play.simulation.ticks()), [140, 14 * 144]);
    }
}

#[test]
fn with_a_spy_who_walks_they_differ_only_by_how_late_a_slow_tick_sees_him() {
    for seed in 0..3 {
        let mut plays = at_both_rates(seed, |text| text);
        for second in 1..40 {
            let [slow, fast] = plays.each_mut().map(|play| suspicion_at(play, second.into()));
            // A tenth of a second at the highest rate.
            assert!((slow - fast).abs() < 0.05, "seed {seed} at {second} s: {slow} and {fast}");
        }
    }
}
