//! What each step does.

use crate::{Folder, case, file, passes, says};

/// Counts its ticks in `n`.
const COUNTER: &str = r#"Set("n", "n + 1")"#;

#[test]
fn set_takes_an_expression_over_the_blackboard_as_it_is() {
    passes(
        "Idle",
        r#"Set("n", 4), Set("n", "n * 2"), Set("x", "n"), Set("mood", "Cross"),
        Set("name", "'Rex'"), Set("spot", (1, 0, 2)),
        Expect("n == 8 && x == 8.0 && mood == Cross && name == 'Rex' && spot.z == 2")"#,
    );
}

#[test]
fn clear_gives_the_types_start_value_and_not_the_declared_one() {
    passes(
        "Idle",
        r#"Set("spot", (1, 0, 2)), Clear("spot"), Clear("x"), Expect("!has(spot) && x == 0")"#,
    );
}

#[test]
fn steps_take_their_arguments_by_name_too() {
    passes(
        r#"Sequence([Dig(found: "n"), Emit("Dug", "n"), Branch("rest")])"#,
        r#"Set(key: "on", value: true), Clear(key: "on"), Send(event: "Thrown", payload: (1, 0, 0)),
        Stub(task: "Nap", status: Running), Tick(count: 1), Run(seconds: 0.2),
        ExpectRunning(task: "Dig", arguments: {"depth": 1}), ExpectNoStart(task: "Nap"),
        Finish(task: "Dig", status: Success, outputs: {"found": 3}),
        RunUntil(cond: "n == 3", within: 1), Expect(cond: "has(spot)"), ExpectRoot(status: Running),
        ExpectCalls(calls: ["start Dig", "success Dig", "start Nap"]), ExpectActive(branch: "doze"),
        ExpectEmit(name: "Dug", value: 3), ExpectFor(cond: "n == 3", seconds: 1)"#,
    );
}

#[test]
fn an_event_waits_for_the_next_tick() {
    passes(
        "Idle",
        r#"Send("Ping"), Send("Ping"), Expect("n == 0"), Tick(1), Expect("count(Ping) == 2")"#,
    );
}

#[test]
fn a_string_for_text_is_the_text_itself_unless_it_is_in_single_quotes() {
    passes(
        r#"Sequence([Sniff("name"), Dig(with: "a spade", found: "n")])"#,
        r#"Stub("Sniff", Success, {"smell": "cat"}), Tick(1), Expect("name == 'cat'"),
        ExpectRunning("Dig", {"with": "a spade"}), ExpectRunning("Dig", {"with": "'a spade'"}),
        Send("Called", "mood"), Tick(1), Expect("name == 'mood'"),
        Send("Called", "'Rex'"), Tick(1), Expect("name == 'Rex'"),
        Send("Called", Expr("if(on, 'a', 'b')")), Tick(1), Expect("name == 'b'")"#,
    );
}

#[test]
fn without_a_stub_an_instant_task_succeeds_and_a_lasting_one_runs() {
    passes(
        r#"Sequence([Sniff("name"), Nap])"#,
        r#"Tick(50), ExpectCalls(["start Sniff", "success Sniff", "start Nap"]), ExpectCalls([])"#,
    );
}

#[test]
fn a_stub_reaches_a_task_that_is_running_and_holds_for_later_runs() {
    passes(
        "Nap",
        r#"Tick(3), Stub("Nap", Failure), Tick(2),
        ExpectCalls(["start Nap", "failure Nap", "start Nap", "failure Nap"])"#,
    );
}

#[test]
fn a_stubs_outputs_are_written_only_on_success() {
    passes(
        r#"When("!on", Dig(found: "n"))"#,
        r#"Stub("Dig", Failure, {"found": 1}), Tick(1), Stub("Dig", Running, {"found": 2}), Tick(1),
        Stub("Dig", Success, {"found": 3}), Set("on", true), Tick(1), Expect("n == 0"),
        Set("on", false), Tick(1), Expect("n == 3")"#,
    );
}

#[test]
fn finish_ends_every_run_under_way_on_the_next_tick_and_no_later_one() {
    passes(
        "Sequence([Parallel([Nap, Nap]), Nap])",
        r#"Tick(1), ExpectCalls(["start Nap", "start Nap"]), Finish("Nap", Success), ExpectCalls([]),
        Tick(5), ExpectCalls(["success Nap", "success Nap", "start Nap"])"#,
    );
}

#[test]
fn a_halt_wins_over_a_finish_and_uses_it_up() {
    passes(
        r#"Watch("on", Nap)"#,
        r#"Tick(1), Finish("Nap", Success), Set("on", true), Tick(3),
        ExpectCalls(["start Nap", "halt Nap", "start Nap"])"#,
    );
}

#[test]
fn a_task_that_needs_no_game_runs_for_real_until_it_is_stubbed() {
    passes(
        "SetTaskToWait",
        r#"Tick(1), Expect("current_action == Wait"),
        ExpectCalls(["start SetTaskToWait", "success SetTaskToWait"]),
        Set("current_action", "Charge"), Stub("SetTaskToWait", Success), Tick(1),
        Expect("current_action == Charge"),
        Stub("SetTaskToWait", Failure), Tick(1), ExpectRoot(Failure)"#,
    );
}

#[test]
fn with_a_map_the_tasks_that_ask_about_it_or_about_life_run_for_real() {
    let tree = r#"Tree(
        blackboard: {
            "spot": Vec3, "perceived": List(Entity), "current_target": Entity,
            "can_see_target": Bool, "current_action": Enum(["Wait"]),
        },
        root: Sequence([RandomRebirth("spot"), CheckPerceivedEnemies]),
    )"#;
    let tests = |map: &str| {
        format!(
            r#"Tests(tree: "t.ron", {map} cases: {{"it": Case(steps: [
                Set("perceived", [Entity(1), Entity(2)]), Kill(Entity(1)), Tick(1),
                Expect("spot.x == 5 && len(perceived) == 1 && current_target == first(perceived)"),
            ])}})"#
        )
    };
    let folder = |tests: &str| {
        let map = r#"<Logic><Rebirth pos="5 0 0"/></Logic>"#;
        Folder::with(&[("t.ron", tree), ("m.xml", map), ("t.test.ron", tests)])
    };
    folder(&tests(r#"map: "m.xml","#)).run().unwrap();
    says(&folder(&tests("")), &["spot = unset", "perceived = [Entity(1), Entity(2)]"]);
}

#[test]
fn run_ticks_until_the_time_is_reached_within_a_tenth_of_a_millisecond() {
    let runs = [
        ("0.1", "1", 10),
        ("0.033333", "1", 30),
        ("0.1", "0.25", 3),
        ("0.1", "0", 0),
        ("0.1", "0.10009", 1),
        ("0.1", "0.1002", 2),
        ("\"1.0 / 30\"", "2", 60),
        ("8640.01", "86400.1", 10),
    ];
    for (dt, seconds, ticks) in runs {
        let steps = format!("Run({seconds}), Expect(\"n == {ticks}\")");
        file(COUNTER, &format!("cases: {{\"it\": Case(dt: {dt}, steps: [{steps}])}}"))
            .run()
            .unwrap();
    }
}

#[test]
fn run_until_stops_as_soon_as_its_condition_holds() {
    passes(
        COUNTER,
        r#"RunUntil("n == 0", 1), Expect("n == 0"), RunUntil("n >= 3", 1e12), Expect("n == 3"),
        RunUntil("n == 13", 1)"#,
    );
}

#[test]
fn expect_running_sees_live_ports_and_forgives_rounding() {
    passes(
        r#"Parallel([Dig(depth: 9, found: "n"), Dig(depth: "x * 3", found: "n")])"#,
        r#"Tick(1), ExpectRunning("Dig", {"depth": 0.3}), ExpectRunning("Dig", {"depth": 9}),
        Set("x", 2), Tick(1), ExpectRunning("Dig", {"depth": "x + 4"})"#,
    );
}

#[test]
fn expect_emit_finds_any_emit_of_the_case_in_any_order() {
    let root = r#"Sequence([
        Emit("Mood", "mood"), Emit("Said", "'woof'"), Emit("Said", "'grr'"), Emit("Hi"), Emit("Hi"),
        Emit("Far", 2.0), Idle,
    ])"#;
    let steps = r#"Tick(9), ExpectEmit("Hi"), ExpectEmit("Said", "grr"), ExpectEmit("Far", 2),
        ExpectEmit("Said", "'woof'"), ExpectEmit("Mood", "Calm"), ExpectEmit("Mood")"#;
    passes(root, steps);
    says(&case(root, &format!(r#"{steps}, ExpectEmit("Far", 3)"#)), &["no such emit"]);
}

#[test]
fn expect_emits_wants_all_the_emits_since_the_last_one_in_order() {
    let root = r#"Sequence([Emit("Sit"), Emit("Beg", 2), Yield, Emit("Sit"), Idle])"#;
    let steps = r#"ExpectEmits([]), Tick(1), ExpectEmits(["Sit", "Beg"]), Tick(5),
        ExpectEmits(["Sit"]), ExpectEmits([])"#;
    passes(root, steps);
    for wrong in [r#"["Beg", "Sit"]"#, r#"["Sit"]"#, r#"["Sit", "Beg", "Sit"]"#, "[]"] {
        let steps = format!("Tick(1), ExpectEmits({wrong})");
        says(&case(root, &steps), &[r#"happened:      ["Sit", "Beg"]"#]);
    }
    says(&case(r#"Emit("Sit")"#, "Tick(100), ExpectEmits([])"), &["and 88 more"]);
}

#[test]
fn setup_runs_before_every_case_and_each_has_a_new_agent() {
    let case = r#"Case(steps: [Expect("n == 11"), Tick(1)])"#;
    let fields =
        format!(r#"setup: [Set("n", "n + 10"), Tick(1)], cases: {{"a": {case}, "b": {case}}}"#);
    file(COUNTER, &fields).run().unwrap();
}

#[test]
fn the_seed_decides_the_draws_and_is_zero_unless_given() {
    let root = r#"Sequence([Set("n", "n * 2"), Chance(0.5), Set("n", "n + 1")])"#;
    let draws = |seed: &str| {
        let steps = r#"steps: [Tick(30), Expect("n < 0")]"#;
        let report = file(root, &format!(r#"cases: {{"it": Case({seed} {steps})}}"#)).report();
        report.lines().find(|line| line.contains("with n = ")).unwrap().to_owned()
    };
    assert_eq!(draws(""), draws("seed: 0,"));
    assert_ne!(draws(""), draws("seed: 1,"));
}

#[test]
fn with_gives_a_subtrees_params_values_and_second_names() {
    let tree = r#"Tree(
        params: [In("from", Vec3), In("pace", Float(3.0)), In("cry", Text), InOut("tired", Bool)],
        root: Set("tired", "from.x > pace"),
    )"#;
    let tests = r#"Tests(
        tree: "flee.ron",
        with: {"from": "danger", "pace": 5, "cry": "help", "tired": "spent"},
        cases: {"it": Case(steps: [
            Expect("pace == 5 && cry == 'help' && !has(from)"),
            Set("danger", (4, 0, 0)), Tick(1), Expect("!spent"),
            Set("from", (6, 0, 0)), Tick(1), Expect("spent && tired && danger.x == 6"),
        ])},
    )"#;
    Folder::with(&[("flee.ron", tree), ("flee.test.ron", tests)]).run().unwrap();
}
