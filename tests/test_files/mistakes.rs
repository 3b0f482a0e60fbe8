//! Test files that do not load.

use ronwood::ErrorKind;

use crate::{Folder, case, file, says};

#[test]
fn each_mistake_in_a_step_is_an_error_at_its_place() {
    let mistakes = [
        ("Tik(1)", 1, "unknown step `Tik`"),
        ("Tick(-1)", 6, "cannot be negative"),
        ("Tick(10000001)", 6, "limit of 10000000 ticks"),
        ("Run(-1)", 5, "cannot be negative"),
        ("Run(NaN)", 5, "finite"),
        (r#"RunUntil("on")"#, 1, "missing `within`"),
        (r#"Clear("spto")"#, 7, "did you mean `spot`?"),
        (r#"Set("n", true)"#, 10, "Int"),
        (r#"Send("Pong")"#, 6, "did you mean `Ping`?"),
        (r#"Send("Thrown")"#, 6, "needs a payload of type Vec3"),
        (r#"Send("Ping", 1)"#, 14, "has no payload"),
        (r#"Stub("Dug", Success)"#, 6, "did you mean `Dig`?"),
        (r#"Stub("Dig", Sucess)"#, 13, "did you mean `Success`?"),
        (r#"Stub("Sniff", Running)"#, 15, "`Sniff` is instant"),
        (r#"Stub("Dig", Success, {"depth": 1})"#, 23, "unknown `Dig` output `depth`"),
        (r#"Stub("Dig", Success, None, -1)"#, 28, "cannot be negative"),
        (r#"Stub("Dig", Running, None, 1)"#, 28, "never answers"),
        (r#"Stub("Sniff", Success, None, 1)"#, 30, "`Sniff` is instant"),
        (r#"Stub("Dig", Success, {}, 0, {"found": 1})"#, 30, "unknown `Dig` input `found`"),
        (r#"ExpectEmits(["Woof"])"#, 14, "unknown emit `Woof`"),
        (r#"Finish("Dig", Running)"#, 15, "expected `Success` or `Failure`"),
        (r#"Finish("Sniff", Success)"#, 8, "`Sniff` is instant"),
        (r#"ExpectCalls(["strat Dig"])"#, 14, "did you mean `start`?"),
        (r#"ExpectCalls(["Dig"])"#, 14, "then a task's name"),
        (r#"ExpectCalls(["start Dug"])"#, 14, "did you mean `Dig`?"),
        (r#"ExpectRunning("Dig", {"found": 1})"#, 23, "unknown `Dig` input `found`"),
        (r#"ExpectNoStart("Npa")"#, 15, "did you mean `Nap`?"),
        (r#"ExpectActive("rset")"#, 14, "did you mean `rest`?"),
    ];
    let steps: Vec<_> = mistakes.iter().map(|mistake| mistake.0).collect();
    let error = case(r#"Branch("rest")"#, &steps.join(",\n")).run().unwrap_err();
    let found = error.diagnostics().iter().filter(|found| found.path().ends_with("dog.test.ron"));
    let found: Vec<_> = found.collect();
    assert_eq!(found.len(), mistakes.len(), "{error}");
    for (line, (found, (_, column, text))) in (2..).zip(found.into_iter().zip(mistakes)) {
        assert_eq!((found.line(), found.column()), (line, column), "{found}");
        assert!(found.to_string().contains(text), "no `{text}` in {found}");
    }
}

#[test]
fn a_case_with_no_expectation_is_an_error() {
    says(&case("Idle", "Tick(1), Run(1)"), &["the case `it` has no expectation"]);
}

#[test]
fn a_run_that_finds_no_case_is_an_error() {
    says(&file("Idle", "cases: {}"), &["found no test case"]);
    says(&Folder::with(&[]), &["found no test case"]);
}

#[test]
fn two_cases_cannot_share_a_name() {
    let case = "Case(steps: [Expect(true)])";
    says(&file("Idle", &format!(r#"cases: {{"a": {case}, "a": {case}}}"#)), &["declared twice"]);
}

#[test]
fn a_missing_tree_or_map_is_reported_where_it_is_named() {
    let folder = Folder::with(&[("a.test.ron", r#"(tree: "a.ron", map: "a.xml", cases: {})"#)]);
    says(&folder, &["cannot read a.ron", "a.test.ron:1:8", "cannot read a.xml", "a.test.ron:1:22"]);
}

#[test]
fn a_mistake_in_the_tree_is_shown_in_the_tree() {
    let folder = case("Idel", "Expect(true)");
    assert_eq!(folder.run().unwrap_err().kind(), ErrorKind::Invalid);
    says(&folder, &["dog.ron:1:12", "`Idle`"]);
}

#[test]
fn with_names_only_params() {
    says(&file("Idle", r#"with: {"n": 1}, cases: {}"#), &["unknown param `n`"]);
}

#[test]
fn version_one_is_read_and_a_newer_one_is_refused() {
    let cases = r#"cases: {"it": Case(steps: [Expect(true)])}"#;
    file("Idle", &format!("version: 1, {cases}")).run().unwrap();
    says(&file("Idle", &format!("version: 2, {cases}")), &["this file is version 2"]);
}
