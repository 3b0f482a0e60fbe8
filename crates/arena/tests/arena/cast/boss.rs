use std::collections::{BTreeMap, BTreeSet};

use ronwood_arena::EventKind::{Emit, State};

use super::{is_about, plays, state};
use crate::play::Play;

/// When each move began, and its name.
fn moves(play: &Play) -> Vec<(f64, &str)> {
    let emitted = play.history("ogre", Emit).into_iter();
    emitted.map(|(time, detail)| (time, detail.split('"').nth(1).unwrap())).collect()
}

#[test]
fn it_goes_through_three_phases_by_health_each_with_its_own_moves() {
    let mut made = BTreeMap::<String, BTreeSet<String>>::new();
    for mut play in plays("boss") {
        let mut phases = vec![("Calm".to_owned(), 900.0)];
        while play.step() {
            let phase: String = play.key("ogre", "phase");
            if state(&play, "ogre") == "WindUp" {
                made.entry(phase.clone()).or_default().insert(play.key("ogre", "last_move"));
            }
            if phase != phases.last().unwrap().0 {
                phases.push((phase, play.key::<f32>("ogre", "health")));
            }
        }
        // It loses 10 a second, and a move under way delays the change by 5 s at most.
        let [_, (second, angry), (third, frenzied)] = &phases[..] else { panic!("{phases:?}") };
        assert!(second == "Angry" && (550.0..=600.0).contains(angry), "{phases:?}");
        assert!(third == "Frenzied" && (250.0..=300.0).contains(frenzied), "{phases:?}");
    }
    let made = made
        .into_iter()
        .map(|(phase, moves)| format!("{phase} {}", Vec::from_iter(moves).join(" ")));
    assert_eq!(
        Vec::from_iter(made),
        ["Angry slam swipe volley", "Calm slam swipe", "Frenzied flurry volley"]
    );
}

#[test]
fn every_wind_up_and_recovery_finishes_even_when_a_phase_is_due() {
    let mut delayed = 0;
    for mut play in plays("boss") {
        while play.step() {
            let is_due = play.key::<String>("ogre", "phase") == "Calm"
                && play.key::<f32>("ogre", "health") <= 600.0;
            delayed += usize::from(is_due && state(&play, "ogre") == "WindUp");
        }
        let (states, moves) = (play.history("ogre", State), moves(&play));
        assert!(moves.len() > 15);
        // The last may be cut short by its death.
        for &(began, name) in &moves[..moves.len() - 1] {
            let (wind_up, recovery) = match name {
                "swipe" => (0.5, 0.5),
                "slam" => (1.5, 1.5),
                "volley" => (1.0, 1.0),
                _ => (0.5, 2.0),
            };
            let later =
                &states[states.iter().position(|it| *it == (began, "WindUp")).unwrap() + 1..];
            assert!(is_about(later[0].0 - began, wind_up), "{name} at {began}");
            // A blow that misses at once shows no Strike. The next state comes a tick after the end.
            let later = &later[usize::from(later[0].1 == "Strike")..];
            assert_eq!(later[0].1, "Recover", "{name} at {began}");
            assert!(is_about(later[1].0 - later[0].0, recovery + 0.05), "{name} at {began}");
        }
    }
    assert!(delayed > 0);
}

#[test]
fn it_makes_a_move_twice_running_but_never_three_times() {
    for mut play in plays("boss") {
        play.finish();
        let longest = moves(&play).chunk_by(|a, b| a.1 == b.1).map(<[_]>::len).max();
        assert_eq!(longest, Some(2));
    }
}
