//! A finding is an ordinary case, from which no step can go.

use std::fs;

use rayon::prelude::*;
use ronwood::ErrorKind;
use ronwood::testing::run;
use ronwood::tools::{KnownTasks, TestFile};
use ronwood_tools::explore::Explorer;

use crate::Project;
use crate::planted::FAULTS;

#[test]
fn a_saved_case_needs_every_step_and_fails_until_the_tree_is_fixed() {
    let is_found = |(seed, fault): (usize, &'static crate::planted::Fault)| {
        let planted = fault.plant();
        let file = TestFile::load(&planted.tests(), &KnownTasks::default()).unwrap();
        let explorer = Explorer { runs: Some(160), seed: seed as u64, ..Explorer::default() };
        let search = explorer.search(&file, |search| search.broken() > 0).unwrap();
        let failure = search.failures(&|| false).unwrap().pop()?;
        let (found, saved) = (failure.found.unwrap(), planted.path("combat/found.test.ron"));
        for at in (0..found.steps.len()).filter(|&at| !found.steps[at].starts_with("Expect")) {
            let mut shorter = found.clone();
            shorter.steps.remove(at);
            let failure = file.with_case(&shorter).unwrap().run_watched(0, &mut |_, _| {});
            assert!(failure.unwrap().is_none(), "{}: step {at} of {found:?} can go", fault.what);
        }
        fs::write(&saved, file.text_with_cases(&saved, &[&found])).unwrap();
        assert_eq!(run(&saved).expect_err(fault.what).kind(), ErrorKind::Mismatch);
        planted.fix();
        run(&saved).expect(fault.what);
        Some(())
    };
    assert!(FAULTS.par_iter().enumerate().filter_map(is_found).count() >= 20);
}

#[test]
fn free_tasks_answer_in_any_way_and_with_any_outputs() {
    let tree = r#"blackboard: {"bad": Bool, "n": Int, "word": Text}, root: Sequence([
        Invert(Walk), Ask("n"), Check("n == 4711"), Peek("word"), Set("bad", "word == 'sesame'"), Idle,
    ])"#;
    let mut steps = Project::new(tree, r#"properties: {"p": Always("!bad")}"#).steps();
    steps.retain(|c| c != '"');
    for step in ["Stub(Walk, Failure)", "Stub(Ask, Success, {answer: 4711})", "{seen: sesame}"] {
        assert!(steps.contains(step), "{steps}");
    }
}

#[test]
fn a_free_task_writes_those_variants_that_its_port_knows() {
    let tree = r#"blackboard: {"mood": Enum(["Calm", "Glad", "Sad"])}, root: Feel("mood")"#;
    let steps = Project::new(tree, r#"properties: {"p": Always("mood != Sad")}"#).steps();
    assert!(steps.starts_with(r#"Stub("Feel", Success, {"mood": "Sad"})"#), "{steps}");
}

#[test]
fn two_runs_of_one_task_can_end_differently() {
    let tree = r#"blackboard: {"bad": Bool},
        root: Race([Walk(1), Sequence([Walk(2), Set("bad", true), Idle])])"#;
    let steps = Project::new(tree, r#"properties: {"p": Always("!bad")}"#).steps();
    assert!(steps.contains(r#"when: {"to": 2}"#), "{steps}");
}

#[test]
fn the_search_keeps_to_the_stubs_of_setup_and_to_the_inputs() {
    let tree = r#"blackboard: {"n": Int(3), "x": Float(1), "at": Vec3(0, 0, 0), "other": Bool, "failed": List(Int)},
        root: Sequence([Selector([Walk("n"), Push("failed", "n")]), Selector([Ask("n"), Push("failed", 0)]), Wait(1)])"#;
    let tests = r#"setup: [Stub(task: "Walk", status: Success, after: 0.5, when: {"to": 3}), Stub("Ask", Success)],
        inputs: {"n": Range(2, 4), "x": OneOf([1, 2.5]), "at": Range((0, 0, -1), (5, 0, 1))},
        properties: {
            "stubs": Always("!contains(failed, 3) && !contains(failed, 0)"),
            "inputs": Always("n >= 2 && n <= 4 && (x == 1 || x == 2.5) && !other"),
            "box": Always("at.x >= 0 && at.x <= 5 && at.y == 0 && abs(at.z) <= 1"),
            "free call": Always("!contains(failed, 4)"),
            "ends": Always("n != 2 || at.x != 5"),
        }"#;
    let failures = Project::new(tree, tests).explore(800).failures;
    let broken: Vec<_> = failures.into_iter().map(|it| it.found.unwrap().property).collect();
    assert_eq!(broken, ["free call", "ends"]);
}

#[test]
fn values_of_every_type_are_written_so_that_they_read_back() {
    let text = r#""'it's\" \\ \n{é}'""#;
    let quoted = format!("\"'{}'\"", &text[1..text.len() - 1]);
    for (ty, value) in [
        ("Text", &*quoted),
        ("List(Text)", &format!("[{text}, \"\"]")),
        (r#"Enum(["A", "two words"])"#, r#""two words""#),
        (r#"List(Enum(["A", "B"]))"#, r#"["B", "A"]"#),
        ("Int", "-9223372036854775808"),
        ("Float", "1e-40"),
        ("Vec3", "(-3e38, 0.1, 100)"),
        ("Entity", "Entity(18446744073709551615)"),
    ] {
        let tree = format!(
            r#"blackboard: {{"a": {ty}, "b": {ty}, "c": {ty}}},
            events: {{"Give": On(payload: {ty}, run: Set("b", "event"))}}, root: Idle"#
        );
        let differs = if ["Vec3", "Entity"].contains(&ty) { "has(a)" } else { "a != c" };
        let tests = format!(
            r#"inputs: {{"a": OneOf([{value}]), "Give": OneOf([{value}])}},
            properties: {{"p": Always("if({differs} && a == b, false, true)")}}"#
        );
        assert_eq!(Project::new(&tree, &tests).steps().matches("), ").count().min(2), 2, "{ty}");
    }
}

#[test]
fn an_eventually_that_inputs_keep_broken_is_saved_with_them() {
    let tree = |restart: &str| {
        format!(
            r#"blackboard: {{"alert": Bool}}, events: {{"Sound": On(run: Set("alert", true))}},
            root: When("alert", Watch({restart}, Sequence([Wait(2), Set("alert", false)])))"#
        )
    };
    let tests = r#"dt: 0.5, inputs: {"Sound": Any},
        properties: {"calms": Eventually(whenever: true, then: "!alert", within: 3)}"#;
    let project = Project::new(&tree(r#""count(Sound)""#), tests);
    let (found, saved) = (project.explore(300), project.0.path().join("found.test.ron"));
    found.save(&project.1, &saved).unwrap();
    let text = fs::read_to_string(&saved).unwrap();
    assert!(text.contains("Case(dt: 0.5, steps") && text.matches("Send(").count() == 2, "{text}");
    assert!(run(&saved).unwrap_err().to_string().contains("!alert, within 3 s while true"));
    fs::write(project.0.path().join("it.ron"), format!("Tree({})", tree("true"))).unwrap();
    run(&saved).unwrap();
}

#[test]
fn what_setup_occupies_stays_occupied() {
    let tree = r#"blackboard: {"on": Bool, "seat": Int},
        root: When("on", Claim(pool: "seats", from: [1, 2], item: "seat", child: Idle))"#;
    let tests = r#"setup: [Occupy("seats", 1)], inputs: {"on": Any},
        properties: {"taken": Always("seat != 1"), "free": Always("seat != 2")}"#;
    let failures = Project::new(tree, tests).explore(300).failures;
    assert_eq!(
        failures.into_iter().map(|it| it.found.unwrap().property).collect::<Vec<_>>(),
        ["free"]
    );
}
