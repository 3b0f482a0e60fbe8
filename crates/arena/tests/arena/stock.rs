//! The scenes in examples/scenes.

use std::collections::BTreeSet;

use ronwood::map::{Map, Outline};
use ronwood_arena::{EventKind, Scene, Verdict};

use crate::play::{Play, distance, repository};

pub fn stock(name: &str) -> Scene {
    let scene = Scene::load(repository().join(format!("examples/scenes/{name}.ron"))).unwrap();
    assert!(scene.warnings().is_empty(), "{}", scene.warnings()[0]);
    scene
}

/// The states of one tree that were not seen in a match.
pub fn missed_states(play: &Play, tree: &str) -> Vec<String> {
    let states =
        play.simulation.state_times().into_iter().filter(|state| state.tree.ends_with(tree));
    let (missed, seen): (Vec<_>, Vec<_>) = states.partition(|state| state.time.is_zero());
    assert!(!seen.is_empty());
    missed.into_iter().map(|state| state.state).collect()
}

/// From the map's own outlines, so that it shares no mistake with the arena's geometry.
fn is_in_wall(map: &Map, [x, z]: [f32; 2]) -> bool {
    let holds = |outline: &Outline| {
        let sides = outline.points().iter().zip(outline.points().iter().cycle().skip(1));
        let crosses = |(a, b): &(&[f32; 2], &[f32; 2])| {
            (a[1] > z) != (b[1] > z) && x < a[0] + (b[0] - a[0]) * (z - a[1]) / (b[1] - a[1])
        };
        sides.filter(crosses).count() % 2 == 1
    };
    !map.floors().iter().any(holds) || map.blocked().iter().any(holds)
}

/// Plays on, and says who was first inside a wall, or within a metre of one place for 10 s. A
/// turret is meant to stand; no state of the other bots is.
fn first_fault(play: &mut Play, seconds: f64) -> Option<String> {
    let mut anchors = vec![([f32::MAX; 2], 0.0); play.simulation.scene().actors()];
    while play.step() && play.now() < seconds {
        let (now, map) = (play.now(), play.simulation.scene().map().unwrap());
        for (actor, anchor) in play.simulation.picture().actors.iter().zip(&mut anchors) {
            let may_stand = !actor.is_alive || actor.states.is_empty() || actor.name == "turret";
            if may_stand || distance(actor.position, anchor.0) > 1.0 {
                *anchor = (actor.position, now);
            }
            if is_in_wall(map, actor.position) || now - anchor.1 >= 10.0 {
                return Some(format!("at {now}: {actor:?}"));
            }
        }
    }
    None
}

/// Plays to the end. Each of the scene's expectations must hold, and without a warning.
fn check_expectations(name: &str, seed: u64) {
    let mut play = Play::new(&stock(name), seed);
    play.finish();
    let expectations = play.simulation.scene().expectations();
    assert!(!expectations.is_empty(), "{name}");
    for (expected, verdict) in expectations.iter().zip(play.simulation.verdicts()) {
        assert_eq!(*verdict, Verdict::Held(None), "{name}, seed {seed}: {}", expected.text);
    }
}

#[test]
fn the_short_scenes_meet_their_expectations() {
    for name in ["boss", "heist", "sentry", "squad", "village", "warehouse", "zombies"] {
        check_expectations(name, 0);
    }
}

#[test]
#[ignore = "slow: run with --release"]
fn every_scene_meets_its_expectations_on_three_seeds() {
    for file in std::fs::read_dir(repository().join("examples/scenes")).unwrap() {
        let path = file.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        (0..3).for_each(|seed| check_expectations(name, seed));
    }
}

#[test]
fn the_check_for_faults_finds_a_wall_and_a_bot_that_stands() {
    let scene = stock("heist");
    let map = scene.map().unwrap();
    assert!(
        is_in_wall(map, [12.5, 2.0])
            && is_in_wall(map, [34.0, 19.0])
            && !is_in_wall(map, [12.5, 6.0])
    );
    let mut play = crate::play::hall(r#"actors: [Bot("probe.ron")]"#);
    assert!(first_fault(&mut play, 20.0).unwrap().starts_with("at 10.05"));
}

#[test]
fn the_guards_of_the_heist_show_every_state() {
    let mut play = Play::new(&stock("heist"), 0);
    assert_eq!(play.finish().0, "caught");
    assert_eq!(missed_states(&play, "guard.ron"), [""; 0]);
    assert_eq!(play.told(EventKind::Alarm).len(), 1);
}

#[test]
fn a_crate_from_a_tiled_template_hides_the_thief_until_the_walk() {
    let mut play = Play::new(&stock("warehouse"), 0);
    assert!(matches!(play.finish(), ("caught", at) if at > 22.0));
}

#[test]
fn the_zombies_show_every_action() {
    let mut play = Play::new(&stock("zombies"), 0);
    assert_eq!(play.finish().0, "horde wins");
    assert_eq!(missed_states(&play, "zombie.ron"), [""; 0]);
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    let run = |seed| {
        let mut play = Play::new(&stock("deathmatch"), seed);
        (play.until(15.0).simulation.hash(), play.events)
    };
    assert_eq!(run(5), run(5));
    assert_ne!(run(5).0, run(6).0);
}

#[test]
fn the_soldiers_show_every_state_and_fight_to_the_frag_limit() {
    let mut play = Play::new(&stock("deathmatch"), 0);
    assert_eq!(first_fault(&mut play, f64::MAX), None);
    assert!(play.finish().0.ends_with(" wins") && play.now() < 300.0);
    assert_eq!(
        [missed_states(&play, "soldier.ron"), missed_states(&play, "turret.ron")].concat(),
        [""; 0]
    );
}

#[test]
fn the_flag_bots_shoot_frag_take_return_and_capture() {
    use EventKind::*;
    let mut play = Play::new(&stock("ctf"), 0);
    assert_eq!(first_fault(&mut play, 120.0), None);
    let kinds: BTreeSet<_> = play.events.iter().map(|event| event.kind).collect();
    assert!(
        kinds.is_superset(&[Shot, Frag, Spawn, FlagTaken, FlagReturned, FlagCaptured].into()),
        "{kinds:?}"
    );
    assert_eq!(missed_states(&play, "ctf_bot.ron"), [""; 0]);
    assert!(kinds.is_disjoint(&[Problem, Refused].into()));
}

#[test]
#[ignore = "slow: run with --release"]
fn over_ten_seeds_flags_are_captured_both_teams_win_and_no_bot_is_stuck_or_in_a_wall() {
    let (scene, mut outcomes, mut with_captures) = (stock("ctf"), BTreeSet::new(), 0);
    for seed in 0..10 {
        let mut play = Play::new(&scene, seed);
        assert_eq!(first_fault(&mut play, f64::MAX), None, "seed {seed}");
        outcomes.insert(play.finish().0.to_owned());
        with_captures += usize::from(!play.told(EventKind::FlagCaptured).is_empty());
    }
    assert!(with_captures >= 8, "{with_captures}");
    assert!(outcomes.contains("red wins") && outcomes.contains("blue wins"), "{outcomes:?}");
}

#[test]
#[ignore = "slow: run with --release"]
fn five_hundred_zombies_reach_the_outpost_without_entering_a_wall() {
    let scene = stock("horde");
    let mut play = Play::new(&scene, 0);
    while play.step() {
        let actors = play.simulation.picture().actors;
        assert!(!actors.iter().any(|actor| is_in_wall(scene.map().unwrap(), actor.position)));
    }
    assert!(play.actor("zombie-500").team.is_some() && play.team("horde").frags > 0);
}

#[test]
fn the_manual_lists_every_kind_of_event() {
    let manual = std::fs::read_to_string(repository().join("docs/scenes.md")).unwrap();
    let (_, table) = manual.split_once("| `kind` | `detail` |").unwrap();
    for kind in EventKind::ALL {
        assert!(table.contains(&format!("`{}`", kind.name())), "{kind:?}");
    }
}
