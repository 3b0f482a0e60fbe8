//! `inputs` and `properties`, as `testing::run` reads and tries them.

use crate::{case, file, passes, says};

#[test]
fn a_property_that_holds_counts_as_a_case() {
    let fields = r#"inputs: {"on": Any, "Ping": Any}, properties: {"p": Always("n >= 0")}"#;
    file("Idle", fields).run().unwrap();
}

#[test]
fn a_broken_property_fails_the_run_with_a_case() {
    let fields = r#"inputs: {"on": Any, "Ping": Any},
        properties: {"few pings": Always("n < 2"), "sound": Always("n >= 0")}"#;
    let steps = "Send(\"Ping\"),\n        Send(\"Ping\"),\n        ExpectFor(\"n < 2\", 0.1),";
    let parts =
        ["1 passed, 1 failed", "property `few pings` is broken", "dog.test.ron:2:35", steps];
    says(&file("Idle", fields), &parts);
}

#[test]
fn an_undefined_always_is_broken() {
    says(&file("Idle", r#"properties: {"p": Always("spot.x == 0")}"#), &["it is undefined"]);
}

const SLOW: &str = r#"When("on", Sequence([Set("n", 0), Wait(1), Set("n", 1), Idle]))"#;

#[test]
fn a_wait_of_exactly_within_is_in_time() {
    let fields = |within| {
        format!(
            r#"inputs: {{"on": Any}}, properties: {{"p": Eventually("on", "n == 1", {within})}}"#
        )
    };
    file(SLOW, &fields(1.0)).run().unwrap();
    says(&file(SLOW, &fields(0.9)), &["n == 1, within 0.9 s while on", "Tick(10),"]);
}

#[test]
fn expect_eventually_watches_the_rest_of_the_case() {
    let start = r#"ExpectEventually("on", "n == 1", 0.5), Tick(20), Set("on", true), Tick(5)"#;
    passes(SLOW, &format!(r#"{start}, Set("on", false), Tick(1), Set("on", true), Tick(5)"#));
    says(
        &case(SLOW, &format!(r#"{start}, Send("Ping"), Set("n", -1), Tick(1)"#)),
        &["tick:          26"],
    );
}

#[test]
fn a_files_dt_serves_its_cases_too() {
    let steps = r#"steps: [Set("on", true), Tick(3), Expect("n == 1")]"#;
    file(SLOW, &format!(r#"dt: 0.5, cases: {{"a": Case({steps})}}"#)).run().unwrap();
    says(&file(SLOW, &format!(r#"dt: 0.5, cases: {{"a": Case(dt: 0.1, {steps})}}"#)), &["n = 0"]);
}

#[test]
fn a_setup_that_fails_is_reported_without_any_case() {
    let fields = r#"setup: [Expect("on")], properties: {"p": Always(true)}"#;
    says(&file("Idle", fields), &["the case `setup` failed", "on = false"]);
}

#[test]
fn setup_cannot_watch_what_the_search_does_not() {
    let fields = r#"setup: [ExpectEventually(true, "on", 1)], properties: {"p": Always(true)}"#;
    says(&file("Idle", fields), &["cannot have `ExpectEventually` in `setup`"]);
}

#[test]
fn each_mistake_is_an_error_at_its_place() {
    let input = |entry| format!("inputs: {{\n{entry}}}");
    let property = |rule| format!("properties: {{\"p\":\n{rule}}}");
    for (fields, column, text) in [
        (input(r#""Pong": Any"#), 1, "did you mean `Ping`?"),
        (input(r#""on": All"#), 7, "unknown kind of input `All`"),
        (input(r#""on": Any(1)"#), 11, "too many arguments"),
        (input(r#""on": Range(0, 1)"#), 7, "`on` is Bool"),
        (input(r#""n": Range(2, 1)"#), 6, "this range is empty"),
        (input(r#""n": Range(0, 1.5)"#), 15, "Int"),
        (input(r#""n": Range(0)"#), 6, "missing `max`"),
        (input(r#""x": Range(0, "n")"#), 15, "must be a constant"),
        (input(r#""spot": Range((0, 1, 0), (1, 0, 1))"#), 9, "this range is empty"),
        (input(r#""n": OneOf([])"#), 12, "at least one value"),
        (input(r#""mood": OneOf(["Clam"])"#), 17, "`Calm`"),
        (input(r#""Ping": OneOf([1])"#), 9, "has no payload"),
        (input(r#""Thrown": OneOf([None])"#), 18, "a defined value"),
        (input(r#""on": Any, "on": Any"#), 12, "declared twice"),
        (property(r#"Never("on")"#), 1, "unknown property `Never`"),
        (property(r#"Always("no")"#), 9, "unknown key `no`"),
        (property(r#"Always("n")"#), 9, "Bool"),
        (property(r#"Eventually("on", "on")"#), 1, "missing `within`"),
        (property(r#"Eventually("on", "on", -1)"#), 24, "cannot be negative"),
        (property(r#"Eventually("on", "on", 1e9)"#), 24, "limit of 500000 ticks"),
        ("cases: {}, dt:\n0".into(), 1, "from 0.001 to 86400 s"),
    ] {
        let error = file(r#"Branch("rest")"#, &fields).run().unwrap_err();
        let mut found = error.diagnostics().iter().filter(|it| it.path().ends_with("dog.test.ron"));
        let found = found.next().unwrap_or_else(|| panic!("{fields}: {error}"));
        assert_eq!((found.line(), found.column()), (2, column), "{found}");
        assert!(found.to_string().contains(text), "no `{text}` in {found}");
    }
    says(&file("Idle", ""), &["missing `cases`"]);
}
