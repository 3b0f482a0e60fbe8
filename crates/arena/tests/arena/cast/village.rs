use ronwood_arena::EventKind::{Emit, State};

use super::{distance_to, is_about, plays, state};

const VILLAGERS: [&str; 4] = ["smith", "baker", "weaver", "tinker"];
/// When the script sends `Dusk`.
const DUSK: f64 = 37.0;

#[test]
fn a_greeting_pauses_a_walk_which_then_goes_on() {
    for mut play in plays("village") {
        let stopped = play.until(2.0).actor("baker").position;
        assert_eq!(play.until(5.0).actor("baker").position, stopped);
        assert_eq!(play.history("baker", Emit), [(2.0, "Hello Entity(5)"), (5.0, "Goodbye")]);
        play.until(9.0);
        let chores: Vec<[f32; 3]> = play.key("baker", "chores");
        assert!(state(&play, "baker") == "Work" && distance_to(&play, "baker", chores[0]) < 0.3);
    }
}

#[test]
fn a_greeting_pauses_work_which_then_lasts_as_long_as_was_left() {
    for mut play in plays("village") {
        play.until(15.0);
        let worked = |name| match play.history(name, State)[..] {
            [_, (began, "Work"), (ended, _), ..] => ended - began,
            ref states => panic!("{states:?}"),
        };
        // The talk takes three seconds, and the work goes on in the tick after it.
        assert!(is_about(worked("weaver"), 6.0) && is_about(worked("smith"), 6.0 + 3.05));
    }
}

#[test]
fn a_villager_stands_up_before_it_leaves_a_bench_unless_it_is_under_fire() {
    for mut play in plays("village") {
        play.finish();
        let (mut fled, mut rose) = (Vec::new(), Vec::new());
        for name in VILLAGERS {
            for states in play.history(name, State).windows(3) {
                match *states {
                    [(_, "Sit"), (_, "Flee"), _] => fled.push(name),
                    [(_, "Sit"), (began, "Stand"), (ended, next)] => {
                        assert!(is_about(ended - began, 1.0), "{name}: {states:?}");
                        rose.push((began, next.to_owned()));
                    }
                    _ => assert_ne!(states[0].1, "Sit", "{name}: {states:?}"),
                }
            }
            assert_eq!(state(&play, name), "Sleep");
        }
        assert_eq!(fled, ["tinker"]);
        assert!(rose.contains(&(DUSK, "GoHome".into())), "{rose:?}");
        assert!(rose.iter().any(|(_, next)| next == "Walk"), "{rose:?}");
    }
}

#[test]
fn two_never_share_a_bench_though_more_want_one() {
    for mut play in plays("village") {
        let benches: Vec<[f32; 3]> = play.key("smith", "benches");
        let (mut used, mut most_wanting) = ([0; 2], 0);
        while play.step() {
            let among = |states: &[&str]| {
                Vec::from_iter(
                    VILLAGERS.into_iter().filter(|it| states.contains(&&*state(&play, it))),
                )
            };
            let seated = among(&["Sit", "Stand"]);
            for (most, &bench) in used.iter_mut().zip(&benches) {
                *most = seated
                    .iter()
                    .filter(|it| distance_to(&play, it, bench) < 1.0)
                    .count()
                    .max(*most);
            }
            most_wanting = most_wanting.max(seated.len() + among(&["SeekBench"]).len());
        }
        assert!(used == [1, 1] && most_wanting > 2, "{used:?}, {most_wanting}");
    }
}
