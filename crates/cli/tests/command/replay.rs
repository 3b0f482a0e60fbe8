use std::time::Duration;

use ronwood::{Runtime, Signature, Spawn, Tasks, Tree};

use crate::{Project, tests};

const BARKER: &str = r#"Tree(
    blackboard: {"cat": Bool},
    root: Priority([When("cat", Sequence([Wait(1), Bark, Idle])), Idle]),
)"#;

/// A game with a task of its own records 30 ticks, and shows the dog a cat before the sixth.
pub fn recorded() -> Project {
    let project = Project::with(&[("dog.ron", BARKER), ("traces/notes.ron", "Notes()")]);
    let mut tasks = Tasks::<()>::new();
    tasks.instant(Signature::new("Bark"), |_, ()| true);
    let tree = Tree::load(project.path("dog.ron"), tasks.signatures()).unwrap();
    let mut runtime = Runtime::new(tasks);
    let dog = runtime.spawn(&tree, Spawn::new()).unwrap();
    runtime.record(dog, project.path("traces/dog.trace.ron")).unwrap();
    for tick in 1..=30 {
        runtime.set(dog, "cat", tick > 5).unwrap();
        runtime.tick(Duration::from_millis(100), &mut ()).unwrap();
    }
    runtime.stop_recording(dog).unwrap();
    project
}

#[test]
fn a_games_trace_replays_with_the_command_alone() {
    let project = recorded();
    project.exits(0, "replay .").says("ok    traces/dog.trace.ron (30 ticks, to 3.00 s)");
    project.exits(0, "test .").says("ok: 1 passed");
    project.exits(0, "check traces/dog.trace.ron");
    ronwood::testing::run(project.path("traces")).unwrap();
}

#[test]
fn a_changed_tree_diverges_at_the_right_tick_in_replay_and_in_test() {
    let project = recorded();
    project.write("dog.ron", BARKER.replace("Wait(1)", "Wait(0.5)"));
    project.exits(1, "replay .").says("tick 11").says("dog.ron:3:").says("0 agreed, 1 failed");
    project.exits(1, "test .").says("tick 11").says("0 passed, 1 failed");
    let error = ronwood::testing::run(project.path("traces")).unwrap_err();
    assert!(error.to_string().contains("tick 11"), "{error}");
    project.exits(0, "replay . --recorded");
}

#[test]
fn a_missing_tree_is_an_error_unless_another_or_the_recorded_one_is_asked_for() {
    let project = recorded();
    std::fs::rename(project.path("dog.ron"), project.path("hound.ron")).unwrap();
    project.exits(1, "replay traces").says("dog.ron is missing");
    project.exits(0, "replay traces --tree hound.ron");
    project.exits(0, "replay traces --recorded");
    project.exits(2, "replay traces --recorded --tree hound.ron");
}

#[test]
fn a_task_that_the_tree_has_gained_comes_from_a_tasks_file() {
    let project = recorded();
    project.write("dog.ron", BARKER.replace("Idle]),\n", "Idle, Dig]),\n"));
    project.write("game.ron", r#"Tasks({"Dig": Task()})"#);
    for command in ["replay", "test"] {
        project.exits(1, &format!("{command} .")).says("`Dig`");
        project.exits(0, &format!("{command} . --tasks game.ron"));
    }
}

#[test]
fn a_trace_that_was_cut_short_passes_only_as_partial() {
    let project = recorded();
    let trace = project.read("traces/dog.trace.ron");
    project.write("traces/dog.trace.ron", &trace[..trace.rfind("End(").unwrap() - 5]);
    project.exits(1, "replay .").says("cut short");
    project.exits(1, "test .").says("cut short");
    project.exits(0, "replay . --partial").says("cut short");
}

#[test]
fn a_folder_without_traces_and_a_file_that_is_no_trace_are_errors() {
    let project = Project::with(&[("dog.ron", BARKER)]);
    project.exits(1, "replay .").says("found no trace");
    project.exits(1, "replay dog.ron").says("dog.ron");
}

#[test]
fn coverage_is_merged_over_traces_and_tests() {
    let project = recorded();
    project.write("tasks.ron", r#"Tasks({"Bark": Task(instant: true)})"#);
    project.write("dog.test.ron", tests("dog.ron", "Tick(1), ExpectRoot(Running)"));
    project.exits(1, "test dog.test.ron --fail-under 100").says("3 of 7 nodes");
    project.exits(0, "test . --fail-under 100 --lcov out.info").says("7 of 7 nodes");
    assert!(project.read("out.info").contains("BRDA:3,0,0,2\n"));
}

#[test]
fn a_replay_tells_of_a_pause_and_does_not_call_what_is_set_aside_running() {
    let tree = |pause: &str| {
        format!(
            "Tree(blackboard: {{\"go\": Bool}}, root:\nPause(\"go\", {pause},\nSequence([Set(\"go\", true), Idle])))"
        )
    };
    let scene = r#"Scene(seconds: 1, actors: [Bot(name: "a", tree: "t.ron", at: (0, 0, 0))])"#;
    let project = Project::with(&[("t.ron", &tree(r#"Emit("hi")"#)), ("scene.ron", scene)]);
    project.exits(0, "sim scene.ron --record traces");
    let said = project.exits(0, "replay traces --explain");
    said.says("t.ron:2:1: the `Pause` at line 2 has been paused since 0.1 s (`go` became true)");
    project.write("t.ron", tree("Success"));
    let said = project.exits(1, "replay traces");
    said.says("running:     Pause at t.ron:2:1\n  waiting:     Pause at t.ron:2:1 has set its child aside");
}
