//! Trees that are reloaded during a run.

use std::time::Duration;

use ronwood::{Entity, Tree};
use ronwood_arena::EventKind::{Claim, Order, Problem, Release, State};
use ronwood_arena::Verdict;

use crate::play::{Play, hall_with};

fn tree(keys: &str, rest: &str) -> String {
    format!("Tree(blackboard: {{{keys}}}, {rest})")
}

/// `ann` runs the tree and sees the player. It is one second into the run.
fn playing(keys: &str, rest: &str, scene: &str) -> Play {
    let scene = format!(
        r#"mode: TeamFrags, seconds: 5, respawn_delay: 1, {scene} actors: [
        Bot(tree: "bot.ron", name: "ann", at: (2, 0, 2), cone: 360, keys: {{"note": 3}}),
        Player(at: (4, 0, 2))]"#
    );
    let mut play = hall_with(&scene, &[("bot.ron", &tree(keys, rest))]);
    play.until(1.0);
    play
}

fn edit(play: &mut Play, keys: &str, rest: &str) {
    let old = play.simulation.tree(0).unwrap().clone();
    let (runtime, world) = play.simulation.runtime_and_world();
    let new = Tree::parse(&tree(keys, rest), runtime.signatures()).unwrap();
    runtime.reload(&old, &new, world).unwrap();
}

#[test]
fn expectations_read_their_keys_wherever_an_edit_has_put_them() {
    let scene = r#"script: [At(3, "ann", Set("note", 9))],
        expect: [Always("ann", "note > 2"), Always("ann", "note < 5")],"#;
    let mut play = playing(r#""note": Int"#, "root: Idle", scene);
    edit(&mut play, r#""first": Text, "second": Int, "note": Int"#, "root: Idle");
    play.finish();
    let [Verdict::Held(None), Verdict::Broken(breach)] = play.simulation.verdicts() else {
        panic!("{:?}", play.simulation.verdicts());
    };
    assert_eq!(breach.time, Duration::from_secs(3));
    assert_eq!(breach.actors[0].values, [("note".into(), 9.into())]);
}

#[test]
fn an_expectation_that_no_longer_fits_is_neither_held_nor_broken() {
    let scene = r#"expect: [Always("ann", "calm"), Within(1, "ann", "calm")],"#;
    let mut play = playing(r#""note": Int, "calm": Bool(true)"#, "root: Idle", scene);
    edit(&mut play, r#""note": Int"#, "root: Idle");
    play.finish();
    let [Verdict::Dropped(why), Verdict::Held(None)] = play.simulation.verdicts() else {
        panic!("{:?}", play.simulation.verdicts());
    };
    assert!(why.contains("`calm`"), "{why}");
    let problem = format!(r#"1.05 match Always("ann", "calm") is checked no longer, as {why}"#);
    assert_eq!(play.told(Problem), [problem]);
}

#[test]
fn senses_come_and_go_with_their_keys() {
    let mut play = playing(r#""note": Int, "here": Vec3, "ammo": Int"#, "root: Idle", "");
    edit(&mut play, r#""note": Int, "ammo": Text, "sees_player": Bool"#, "root: Idle");
    assert!(play.until(2.0).key::<bool>("ann", "sees_player"));
    let problem =
        "1.05 match in the arena, the key `ammo` is of type Int, not Text, so it is left alone";
    assert_eq!(play.told(Problem), [problem]);
    edit(&mut play, r#""note": Int, "perceived": List(Entity)"#, "root: Idle");
    let player = play.actor("player").entity;
    assert_eq!(play.until(3.0).key::<Vec<Entity>>("ann", "perceived"), [player]);
}

#[test]
fn what_the_scene_can_no_longer_give_is_a_problem_and_the_run_goes_on() {
    let scene = r#"script: [At(2, "ann", Set("note", 1)), At(2.5, "ann", Send("Go")),
        At(3, "ann", Suicide)],"#;
    let mut play =
        playing(r#""note": Int"#, r#"events: {"Go": On(run: Emit("Gone"))}, root: Idle"#, scene);
    edit(&mut play, r#""other": Int"#, "root: Idle");
    assert_eq!(play.finish().1, 5.0);
    let problems = play.history("ann", Problem);
    assert_eq!(problems.iter().map(|it| it.0).collect::<Vec<_>>(), [2.0, 2.5, 3.0], "{problems:?}");
    assert!(play.told(Order).is_empty() && play.actor("ann").is_alive);
}

#[test]
fn the_timeline_shows_no_change_of_a_state_or_a_claim_that_has_only_moved() {
    let keys = r#""note": Int, "mood": Enum(["Calm", "Cross"])"#;
    let mut play = playing(keys, r#"root: Sequence([Claim("seat", [1], Idle)])"#, "");
    let keys = r#""pace": Enum(["Slow"]), "note": Int, "mood": Enum(["Calm", "Sad", "Cross"])"#;
    edit(&mut play, keys, r#"root: Sequence([Set("note", 1), Claim("seat", [1], Idle)])"#);
    play.finish();
    assert_eq!(play.told(State), ["0.05 ann Calm", "1.05 ann Slow"]);
    assert_eq!((play.told(Claim).len(), play.told(Release).len()), (1, 0));
    let times = play.simulation.state_times();
    let times: Vec<_> = times.iter().map(|it| (&*it.state, it.time.as_secs())).collect();
    assert_eq!(times, [("Slow", 4), ("Calm", 5), ("Sad", 0), ("Cross", 0)]);
}
