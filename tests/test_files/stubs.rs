//! Which stub answers a call, and when.

use ronwood::Signatures;
use ronwood::tools::{Reader, Report, Source, Stubs, Syntax};

use crate::passes;

const DIG: &str = r#"Dig(depth: "x", found: "n")"#;

#[test]
fn each_run_answers_after_its_own_time() {
    passes(
        DIG,
        r#"Stub(task: "Dig", status: Success, outputs: {"found": 4}, after: 1),
        Tick(10), ExpectCalls(["start Dig"]), Expect("n == 0"),
        Tick(1), ExpectCalls(["success Dig"]), Expect("n == 4"),
        Tick(10), ExpectCalls(["start Dig"]), Tick(1), ExpectCalls(["success Dig"])"#,
    );
}

#[test]
fn after_counts_from_the_start_of_a_run_that_was_under_way() {
    passes(
        DIG,
        r#"Tick(6), Stub(task: "Dig", status: Failure, after: 1),
        Tick(4), ExpectRoot(Running), Tick(1), ExpectRoot(Failure)"#,
    );
}

#[test]
fn a_halted_run_takes_its_time_with_it() {
    passes(
        r#"When("!on", Nap)"#,
        r#"Stub(task: "Nap", status: Success, after: 1), Tick(9), Set("on", true), Tick(1),
        Set("on", false), Tick(10), ExpectRoot(Running), Tick(1), ExpectRoot(Success)"#,
    );
}

#[test]
fn the_latest_stub_that_fits_answers() {
    passes(
        DIG,
        r#"Stub(task: "Dig", status: Failure, when: {"depth": 2, "with": "paws"}),
        Stub(task: "Dig", status: Failure, when: {"depth": 0.1, "with": "spade"}),
        Tick(1), ExpectRoot(Running), Set("x", 2), Tick(1), ExpectRoot(Failure),
        Stub("Dig", Success), Tick(1), ExpectRoot(Success),
        Stub(task: "Dig", status: Running, when: {"depth": 3}), Tick(1), ExpectRoot(Success),
        Set("x", 3), Tick(1), ExpectRoot(Running),
        Finish("Dig", Failure), Tick(1), ExpectRoot(Failure)"#,
    );
}

#[test]
fn stubs_are_read_without_a_tree_if_their_values_are_constant() {
    let read = |text: &str| {
        let (source, mut report) = (Source::new("scene.ron", text), Report::default());
        let list = Syntax::parse(&source).unwrap();
        let stubs =
            Stubs::read(&mut Reader::new(&source, &mut report), &list, &Signatures::standard());
        report.finish().map(|_| stubs.unwrap()).map_err(|error| error.to_string())
    };
    let stubs =
        read(r#"[Stub(task: "MoveTo", status: Success, when: {"speed": "1 + 1"})]"#).unwrap();
    assert!(stubs.mentions("MoveTo") && !stubs.mentions("Shoot"));
    for (value, error) in [("pace", "unknown key `pace`"), ("self", "must be a constant")] {
        let text = format!(r#"[Stub("MoveTo", Success, None, 2, {{"target": "{value}"}})]"#);
        assert!(read(&text).unwrap_err().contains(error));
    }
}
