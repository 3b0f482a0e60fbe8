//! Faults that chance alone hardly ever meets.

use ronwood::tools::Strategy;

use crate::{Project, RUNS};

const NEVER_BAD: &str = r#"properties: {"fine": Always("!bad")}"#;

/// Guided search finds these steps on every seed, and a short random search nothing.
#[track_caller]
fn needs_guidance(project: &Project, steps: &[&str]) {
    for seed in 0..3 {
        assert_eq!(project.find(RUNS, seed, Strategy::Guided).unwrap(), steps, "seed {seed}");
    }
    assert_eq!(project.find(100, 0, Strategy::Random), None);
}

#[test]
fn five_inputs_in_the_right_order() {
    let tree = r#"blackboard: {"bad": Bool, "step": Int, "code": List(Int, [3, 17, 8, 12, 5])},
        events: {"Press": On(payload: Int, run: Set("step", "if(event == code[step], step + 1, 0)"))},
        root: Set("bad", "step == 5")"#;
    let project = Project::new(tree, &format!(r#"inputs: {{"Press": Range(0, 99)}}, {NEVER_BAD}"#));
    let presses = [3, 17, 8, 12, 5].map(|digit| format!(r#"Send("Press", {digit})"#));
    let steps: Vec<_> =
        presses.iter().map(|it| &**it).chain([r#"ExpectFor("!bad", 0.1)"#]).collect();
    needs_guidance(&project, &steps);
}

#[test]
fn five_of_twelve_events_in_order_where_any_other_starts_over() {
    let order = [7, 2, 9, 4, 11];
    let handler = |event| {
        let step = order.iter().position(|it| *it == event).unwrap_or(99);
        format!(r#""E{event}": On(run: Set("step", "if(step == {step}, step + 1, 0)")),"#)
    };
    let events: String = (0..12).map(handler).collect();
    let tree = format!(
        r#"blackboard: {{"bad": Bool, "step": Int}}, events: {{{events}}}, root: Set("bad", "step == 5")"#
    );
    let inputs: String = (0..12).map(|event| format!(r#""E{event}": Any,"#)).collect();
    let steps = Project::new(&tree, &format!("inputs: {{{inputs}}}, {NEVER_BAD}")).steps();
    assert!(steps.starts_with(&order.map(|it| format!("Send(\"E{it}\"), ")).concat()), "{steps}");
}

#[test]
fn one_exact_number_even_if_no_file_names_it() {
    for (ty, cond, number) in [
        ("Int", "x == 734921", "734921"),
        ("Int", "x * 3 + 11 == 2204774", "734921"),
        ("Int", "x * x == 1369000000", "37000"),
        ("Int", "x > 5000 && x < 5002", "5001"),
        ("Int", "x > 5000000 && x < 5001000 && x % 1000 == 777", "5000777"),
        ("Float", "x / 4 == 31.3125", "125.25"),
    ] {
        let tree = format!(r#"blackboard: {{"bad": Bool, "x": {ty}}}, root: Set("bad", "{cond}")"#);
        let tests = format!(r#"inputs: {{"x": Range(0, 100000000)}}, {NEVER_BAD}"#);
        let steps = [&format!(r#"Set("x", {number})"#), r#"ExpectFor("!bad", 0.1)"#];
        needs_guidance(&Project::new(&tree, &tests), &steps);
    }
}

/// `Poke` does harm only in the tick in which `timer` ends.
fn poked(timer: &str) -> Project {
    let tree = format!(
        r#"blackboard: {{"bad": Bool, "poked": Bool, "heat": Float}},
        events: {{"Poke": On(run: Set("poked", true))}},
        root: Parallel([
            Sequence([{timer}, Set("bad", "poked && count(Poke) == 1"), Idle]),
            Forever(Sequence([WaitUntil("poked"), Set("poked", false)])),
        ])"#
    );
    Project::new(&tree, &format!(r#"inputs: {{"Poke": Any}}, {NEVER_BAD}"#))
}

#[test]
fn an_input_in_the_very_tick_in_which_a_timer_ends() {
    let steps = |ticks| [ticks, r#"Send("Poke")"#, r#"ExpectFor("!bad", 0.1)"#];
    needs_guidance(&poked("Wait(737.3)"), &steps("Tick(7373)"));
    needs_guidance(&poked("AlwaysSucceed(Timeout(91.7, Idle))"), &steps("Tick(917)"));
    let drift = r#"Drift("heat", 0.125, 0, 4, WaitUntil("heat == 4"))"#;
    assert_eq!(poked(drift).steps(), steps("Tick(320)").join(", "));
}

#[test]
fn a_fault_after_hours_is_reached_by_skipping() {
    let tree = r#"blackboard: {"bad": Bool}, root: Sequence([Race([Wait(7200), Idle]), Set("bad", true)])"#;
    let found = Project::new(tree, NEVER_BAD).explore(50);
    assert_eq!(found.failures[0].tick, 72_001);
    assert!(found.ticks < 10_000, "{}", found.ticks);
}

#[test]
fn a_rare_draw_is_found_by_trying_seeds() {
    let tree = r#"blackboard: {"bad": Bool}, root: Sequence([Set("bad", true), If(true, Selector([Chance(0.05), Set("bad", false)])), Idle])"#;
    let found = Project::new(tree, NEVER_BAD).explore(2000).failures.remove(0).found.unwrap();
    assert!(found.indented("").starts_with("Case(seed: "), "{found:?}");
}
