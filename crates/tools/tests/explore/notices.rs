//! What is reported beside broken properties.

use ronwood::tools::NoticeKind::{self, Flicker, Problem, Restart, Unreached};

use crate::Project;

fn notices(root: &str) -> Vec<(NoticeKind, String)> {
    let tree = format!(
        r#"blackboard: {{"on": Bool, "n": Int, "tired": Bool, "x": Float}}, root: {root},
        branches: {{"rest": Sequence([Set("tired", false), Idle])}}"#
    );
    let found = Project::new(&tree, r#"inputs: {"on": Any, "n": Range(0, 9)}"#).explore(400);
    assert!(found.failures.is_empty());
    let line = |it: ronwood::tools::Notice| {
        (it.kind, format!("{}: {}", it.warning.message(), it.steps.join(", ")))
    };
    found.notices.into_iter().map(line).collect()
}

#[test]
fn only_the_top_of_what_no_run_reached_is_named() {
    let root =
        r#"Priority([When("n > 9", Sequence([Walk, Wait(1)])), When("n == 9", Walk), Idle])"#;
    assert_eq!(notices(root), [(Unreached, "no run reached `Sequence`: ".into())]);
}

#[test]
fn branches_that_hand_over_to_each_other_flicker() {
    let root = r#"Priority([
        When("tired", Branch("rest")), When("on", Sequence([Set("tired", true), Idle])), Idle,
    ])"#;
    let found = notices(root);
    let message = r#"`rest` flickers on and off under steady inputs: Set("on", true), Tick(21)"#;
    assert!(found.contains(&(Flicker, message.into())), "{found:?}");
}

#[test]
fn a_task_that_is_halted_on_every_tick_restarts() {
    let root = r#"When("n == 7", Drift("x", 1, 0, 1000, Watch("x", Walk)))"#;
    let message = r#"`Walk` restarts on every tick under steady inputs: Set("n", 7), Tick(11)"#;
    assert_eq!(notices(root), [(Restart, message.into())]);
}

#[test]
fn a_problem_is_reported_with_its_steps() {
    let found = notices(r#"When("on", Shift("n"))"#);
    assert!(
        matches!(&found[..], [(Problem, text)] if text.contains("must be from 1 to 5")),
        "{found:?}"
    );
}

#[test]
fn properties_do_not_pass_if_problems_kept_them_from_being_checked() {
    let tree = r#"blackboard: {"n": Int}, root: Shift("n")"#;
    let project = Project::new(tree, r#"properties: {"p": Always("n == 1")}"#);
    let report = ronwood::testing::run(project.0.path()).unwrap_err().to_string();
    assert!(
        report.contains("no property was checked") && report.contains("from 1 to 5"),
        "{report}"
    );
}

#[test]
fn right_trees_get_no_notice() {
    for root in [
        // These follow the inputs or the tasks' answers, however fast those come.
        r#"Priority([When("on", Walk), Watch("n", Walk("n"))])"#,
        r#"Forever(Parallel([Walk, Ask("n")]))"#,
        // These take turns on purpose.
        r#"Forever(Timeout(0.3, Walk))"#,
        r#"Priority([Cooldown(1, Wait(1)), Walk])"#,
        r#"Switch("tired", {true: Set("tired", false), false: Set("tired", true)})"#,
    ] {
        assert_eq!(notices(root), [], "{root}");
    }
}
