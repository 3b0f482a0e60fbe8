use crate::{DOG, Project, tests};

fn project() -> Project {
    Project::with(&[
        ("dog.ron", DOG),
        ("bad.test.ron", &tests("dog.ron", r#"Tick(2), Expect("cat")"#).replace("the case", "bad")),
        ("good.test.ron", &tests("dog.ron", "Tick(1), ExpectRoot(Running)")),
    ])
}

#[test]
fn a_failure_is_shown_as_the_library_shows_it() {
    let project = project();
    let report = ronwood::testing::run(project.path("bad.test.ron")).unwrap_err().to_string();
    let report = report.replace(&project.path("").display().to_string(), "");
    project
        .exits(1, "test .")
        .says("FAIL  bad.test.ron (1 of 1 case)\nok    good.test.ron (1 case)")
        .says(report.split_once("\n\n").unwrap().1)
        .says("bad.test.ron:2:10")
        .says("FAILED: 1 passed, 1 failed");
}

#[test]
fn a_filter_picks_cases_by_name() {
    project().exits(0, "test . --filter case").says("ok: 1 passed, 0 failed");
    project().exits(1, "test . --filter cat").says("found no test case whose name contains `cat`");
}

#[test]
fn a_file_that_does_not_load_fails_the_run_and_the_rest_still_run() {
    let project = project();
    project.write("bad.test.ron", "Tests(");
    project
        .exits(1, "test .")
        .says("bad.test.ron:1:")
        .says("1 passed, 0 failed, 1 file did not load");
}

#[test]
fn a_run_that_finds_no_case_fails() {
    Project::with(&[("dog.ron", DOG)]).exits(1, "test .").says("found no test case");
}

#[test]
fn tasks_can_be_given_by_an_option() {
    let project = Project::with(&[
        ("game.ron", r#"Tasks({"Dig": Task()})"#),
        ("t.ron", "Tree(root: Dig)"),
        ("t.test.ron", &tests("t.ron", r#"Tick(1), ExpectRunning("Dig")"#)),
    ]);
    project.exits(1, "test .").says("`Dig`");
    project.exits(0, "test . --tasks game.ron");
}

#[test]
fn a_failure_names_the_pause_the_exit_and_the_queue_that_hold_the_agent_up() {
    let tree = r#"Tree(blackboard: {"go": Bool}, root: Parallel([
Pause("go", Success, Wait(9)),
When("!go", Outro(Idle, Idle)),
Claim("seat", [1], Idle)]))"#;
    let steps = r#"Occupy("seat", 1), Tick(1), Set("go", true), Tick(1), Expect(false)"#;
    let waits = r#"  running:       Idle at t.ron:3:25
  waiting:       Pause at t.ron:2:1 has set its child aside
                 When at t.ron:3:1 is waiting for an exit
                 Claim at t.ron:4:1 is queued in the pool "seat" for [1]
"#;
    Project::with(&[("t.ron", tree), ("t.test.ron", &tests("t.ron", steps))])
        .exits(1, "test .")
        .says(waits);
}
