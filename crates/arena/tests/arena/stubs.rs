//! The game's tasks in a scene, and `stubs`.

use ronwood::{Entity, Replay};
use ronwood_arena::EventKind;

use crate::mistakes::{errors, line};
use crate::play::{Play, load};
use crate::traces::record;

const TASKS: &str = r#"Tasks({
    "Forge": Task(ports: [In("heat", Int), Out("buyer", Entity)]),
    "Count": Task(instant: true),
    "Rest": Task(),
})"#;

fn tree(root: &str) -> String {
    format!(
        r#"Tree(blackboard: {{"heat": Int(1), "buyer": Entity, "pace": Float(1)}},
            root: Sequence([Selector([Sequence([{root}, Emit("done")]), Emit("failed")]), Idle]))"#
    )
}

fn scene(fields: &str) -> String {
    format!(
        "Scene(mode: TeamFrags, seconds: 5, respawn_delay: 1, \
         actors: [Bot(\"smith.ron\", (0, 0, 0)), Player(\"ann\", (90, 0, 0))],\n{fields})"
    )
}

fn smithy(root: &str, fields: &str) -> Play {
    let files = [("tasks.ron", TASKS), ("smith.ron", &tree(root))];
    Play::new(&load(&scene(fields), &files).unwrap(), 0)
}

fn emits(root: &str, fields: &str) -> Vec<String> {
    smithy(root, fields).until(5.0).told(EventKind::Emit)
}

const FORGE: &str = r#"Forge("heat", "buyer")"#;

#[test]
fn a_stub_answers_after_its_time_and_names_an_actor_for_an_entity() {
    let stubs =
        r#"stubs: [Stub(task: "Forge", status: Success, after: 2, outputs: {"buyer": "ann"})]"#;
    let mut play = smithy(FORGE, stubs);
    assert_eq!(play.until(5.0).told(EventKind::Emit), ["2.05 smith done"]);
    assert_eq!(play.key::<Entity>("smith", "buyer"), play.actor("ann").entity);
    assert_eq!(play.simulation.unstubbed().count(), 0);
    assert_eq!(emits("Count", r#"stubs: [Stub("Count", Failure)]"#), ["0.05 smith failed"]);
}

#[test]
fn a_run_in_a_new_life_waits_its_whole_time() {
    let fields = r#"stubs: [Stub("Rest", Success, {}, 2)], script: [At(1, "smith", Suicide)]"#;
    assert_eq!(emits("Rest", fields), ["4 smith done"]);
}

#[test]
fn without_a_stub_an_instant_task_succeeds_a_lasting_one_runs_and_both_are_listed() {
    let mut play = smithy(&format!(r#"Count, Count, Emit("counted"), Rest, {FORGE}"#), "");
    assert_eq!(play.until(5.0).told(EventKind::Emit), ["0.05 smith counted"]);
    let listed: Vec<_> = play.simulation.unstubbed().collect();
    assert_eq!(listed, [("Count", 2), ("Forge", 0), ("Rest", 1)]);
}

#[test]
fn a_stub_takes_over_once_the_inputs_fit_and_the_run_before_that_is_listed() {
    let fields = r#"stubs: [Stub(task: "Forge", status: Failure, when: {"heat": 9})],
        script: [At(3, "smith", Set("heat", 9))]"#;
    let mut play = smithy(FORGE, fields);
    assert_eq!(play.until(5.0).told(EventKind::Emit), ["3 smith failed"]);
    assert_eq!(play.simulation.unstubbed().collect::<Vec<_>>(), [("Forge", 1)]);
}

const WALK: &str = r#"MoveTo((2, 0, 0), "pace", 0)"#;
const PAUSED_WALK: &str = r#"stubs: [Stub(task: "MoveTo", status: Running, when: {"speed": 7})],
    script: [At(1, "smith", Set("pace", 7)), At(3, "smith", Set("pace", 1))]"#;

#[test]
fn a_standard_task_runs_for_real_only_while_no_stub_fits() {
    let mut play = smithy(WALK, PAUSED_WALK);
    let halted_at = play.until(1.0).actor("smith").position;
    assert!(halted_at[0] > 0.9);
    assert_eq!(play.until(3.0).actor("smith").position, halted_at);
    assert_eq!(play.until(5.0).actor("smith").position, [2.0, 0.0]);
    assert_eq!(play.told(EventKind::Emit).len(), 1);
    assert_eq!(play.simulation.unstubbed().count(), 0);
}

#[test]
fn the_traces_of_stubbed_runs_replay() {
    let forge = r#"stubs: [Stub("Forge", Success, {"buyer": "ann"}, 1)],
        script: [At(0.5, "smith", Suicide)]"#;
    for (root, fields) in [(&*format!("Count, {FORGE}, Rest"), forge), (WALK, PAUSED_WALK)] {
        let (mut play, folder) = (smithy(root, fields), tempfile::tempdir().unwrap());
        let trace = record(&mut play, 5.0, folder.path()).remove(0);
        assert!(Replay::new(trace).recorded().run().unwrap().ticks() > 50);
    }
}

#[test]
fn a_games_task_hides_a_standard_one_only_where_the_scene_needs_the_games() {
    let tasks = r#"Tasks({"LookAround": Task(), "Rest": Task()})"#;
    let listed = |root: &str, tasks| {
        let scene = load(&scene(""), &[("tasks.ron", tasks), ("smith.ron", &tree(root))]).unwrap();
        let play = Play::new(&scene, 0);
        play.simulation.unstubbed().map(|(task, _)| task).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(listed("LookAround, Rest", tasks), "LookAround Rest");
    assert_eq!(listed("LookAround", tasks), "");
    assert_eq!(listed("LookAround", "Tasks(broken"), "");
}

#[test]
fn each_mistake_in_a_stub_has_its_place() {
    for (stub, message) in [
        (r#"Stub(^"Forje", Success)"#, "did you mean `Forge`?"),
        (r#"Stub("Forge", ^Sucess)"#, "did you mean `Success`?"),
        (r#"Stub("Forge", Success, {^"byer": "ann"})"#, "did you mean `buyer`?"),
        (r#"Stub("Forge", Success, {"buyer": ^"anne"})"#, "did you mean `ann`?"),
        (r#"Stub(task: "Count", status: Success, after: ^1)"#, "is instant"),
        (&(r#"Stub("Forge", Success),"#.repeat(1000) + "^Idle"), "limit of 1000 stubs"),
    ] {
        let fields = format!("stubs: [{stub}]");
        let files = [("tasks.ron", TASKS), ("smith.ron", &tree(FORGE))];
        let found = errors(&scene(&fields.replace('^', "")), &files);
        let place = format!("scene.ron:2:{}: ", fields.find('^').unwrap() + 1);
        let is_right = |only: &String| only.starts_with(&place) && only.contains(message);
        assert!(matches!(&found[..], [only] if is_right(only)), "{place}{message}: {found:?}");
    }
}

#[test]
fn a_stub_that_no_tree_needs_is_a_warning_and_a_broken_tree_adds_no_mistake() {
    let stubs = r#"stubs: [Stub("Rest", Success)]"#;
    let found: Vec<_> =
        smithy(FORGE, stubs).simulation.scene().warnings().iter().map(line).collect();
    assert!(
        found.contains(&"scene.ron:2:14: no tree in this scene uses `Rest`".into()),
        "{found:?}"
    );
    let found = errors(&scene(stubs), &[("tasks.ron", "Tasks(1)"), ("smith.ron", &tree("Rest"))]);
    assert!(matches!(&found[..], [only] if only.starts_with("tasks.ron")), "{found:?}");
}
