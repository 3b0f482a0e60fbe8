use std::collections::BTreeSet;

use ronwood_arena::EventKind::{Claim, Frag, Heard, Release, Shot, State};

use super::{distance_to, is_about, plays, state};
use crate::play::Play;

const SQUAD: [&str; 6] =
    ["sergeant", "rifleman-1", "rifleman-2", "rifleman-3", "rifleman-4", "scout"];
/// When the script has the sergeant shot.
const WOUNDED: f64 = 26.0;

/// Plays to the step in which the first of the squad sees the raider.
fn until_sighting(play: &mut Play) {
    while !SQUAD.iter().any(|name| play.key(name, "sees_player")) {
        assert_eq!(SQUAD.map(|name| state(play, name)), ["Hold"; 6]);
        assert!(play.step());
    }
}

#[test]
fn one_sighting_alerts_all() {
    for mut play in plays("squad") {
        until_sighting(&mut play);
        play.step();
        play.step();
        let seeing: Vec<_> = SQUAD.iter().filter(|name| play.key(name, "sees_player")).collect();
        assert_eq!(seeing, [&"scout"]);
        assert_eq!(SQUAD.map(|name| state(&play, name)), ["TakeCover"; 6]);
    }
}

#[test]
fn each_takes_the_nearest_cover_that_is_left_and_goes_there() {
    for mut play in plays("squad") {
        until_sighting(&mut play);
        let mut free: Vec<[f32; 3]> = play.key("scout", "covers");
        // The scout asks a tick before the others.
        let expected = [5, 0, 1, 2, 3, 4].map(|member| {
            let far = |cover: &[f32; 3]| distance_to(&play, SQUAD[member], *cover);
            free.sort_by(|a, b| far(a).total_cmp(&far(b)));
            (SQUAD[member], free.remove(0))
        });
        play.until(WOUNDED - 1.0);
        for (name, cover) in expected {
            assert!(distance_to(&play, name, cover) < 0.3, "{name} is not at {cover:?}");
        }
    }
}

#[test]
fn two_fire_at_a_time_and_the_turns_go_round() {
    for mut play in plays("squad") {
        let mut most = 0;
        while play.step() {
            let firing: Vec<_> = (0..6).filter(|&it| state(&play, SQUAD[it]) == "Fire").collect();
            most = most.max(firing.len());
            let shots = play.simulation.events().iter().filter(|event| event.kind == Shot);
            let mut shooters = shots.filter_map(|shot| shot.actor).filter(|&actor| actor < 6);
            assert!(shooters.all(|actor| firing.contains(&actor)), "at {}", play.now());
        }
        assert_eq!(most, 2);

        // Once the new scout is in cover, any six turns in a row go to six members.
        let back = play.history("scout", State).into_iter().rfind(|it| it.1 == "TakeCover");
        let is_late = |time: f64| time > back.unwrap().0 + 7.0 && time < WOUNDED;
        let turns = play.events.iter().filter(|event| {
            event.kind == Claim
                && event.detail.starts_with("turn")
                && is_late(event.time.as_secs_f64())
        });
        let turns: Vec<_> = turns.map(|event| event.actor).collect();
        assert!(turns.len() >= 6, "{turns:?}");
        assert!(turns.windows(6).all(|six| BTreeSet::from_iter(six).len() == 6), "{turns:?}");
    }
}

#[test]
fn a_death_frees_a_turn_and_a_cover() {
    for mut play in plays("squad") {
        play.until(15.0);
        let [(died, "scout")] = play.history("raider", Frag)[..] else { panic!("one frag") };
        let [(_, cover), (_, turn), (back, next_cover), ..] = play.history("scout", Claim)[..]
        else {
            panic!("three claims")
        };
        assert_eq!(play.history("scout", Release), [(died, cover), (died, turn)]);
        assert!(SQUAD.iter().any(|name| play.history(name, Claim).contains(&(died, turn))));
        // There are six covers, so the new scout can have no other.
        assert!(back > died + 4.0 && next_cover == cover, "{next_cover} at {back}");
    }
}

#[test]
fn the_leaders_retreat_pulls_all_back() {
    for mut play in plays("squad") {
        play.until(WOUNDED + 11.0);
        let (called, last_state) = *play.history("sergeant", State).last().unwrap();
        assert!(called >= WOUNDED && last_state == "Retreat");
        for name in &SQUAD[1..] {
            let mut heard = play.history(name, Heard);
            heard.retain(|&(_, event)| event != "Contact");
            let [(told, "Retreat")] = heard[..] else { panic!("{name}") };
            assert!(is_about(told - called, 0.05));
            assert_eq!(play.history(name, State).last(), Some(&(told, "Retreat")));
        }
        let rally = play.key("scout", "rally");
        assert!(SQUAD.iter().all(|name| distance_to(&play, name, rally) < 3.3));
        play.finish();
        assert_eq!(SQUAD.map(|name| state(&play, name)), ["Hold"; 6]);
    }
}
