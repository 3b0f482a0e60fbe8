//! The steps that play the rest of an agent's group.

use crate::{case, passes, says};

const SITTER: &str = r#"Claim("seat", [1, 2], Nap, "x")"#;

#[test]
fn an_element_is_granted_as_the_next_tick_begins() {
    passes(SITTER, r#"Tick(1), Occupy("seat", 1), Tick(1), Expect("x == 2")"#);
    let everyones = r#"Claim(pool: "name", from: ["'Rex'"], child: Nap, everyone: true)"#;
    passes(
        everyones,
        r#"Occupy("name", "Rex"), Tick(3), ExpectNoStart("Nap"), Vacate("name", "Rex"), Tick(1), ExpectRunning("Nap")"#,
    );
}

#[test]
fn a_step_that_cannot_be_played_fails() {
    says(&case(SITTER, r#"Tick(2), Occupy("seat", 1), Expect("true")"#), &["the agent holds it"]);
    says(&case(SITTER, r#"Tick(2), Vacate("seat", 1), Expect("true")"#), &["no `Occupy` holds it"]);
}

#[test]
fn a_wrong_pool_or_element_is_a_mistake_in_the_file() {
    says(&case(SITTER, r#"Occupy("seet", 1), Expect("true")"#), &["unknown pool `seet`", "`seat`"]);
    says(&case(SITTER, r#"Occupy("seat", true), Expect("true")"#), &["expected Float"]);
}

#[test]
fn a_tell_is_expected_like_an_emit_but_is_not_one() {
    let teller = r#"Sequence([Tell("Sulk", "mood"), Emit("Hi"), Idle])"#;
    passes(teller, r#"Tick(1), ExpectTell("Sulk"), ExpectTell(event: "Sulk", payload: "Calm")"#);
    says(
        &case(teller, r#"Tick(1), ExpectTell("Sulk", "Cross")"#),
        &[r#"Tell("Sulk", Calm) on tick 1"#],
    );
    says(&case(teller, r#"Tick(1), ExpectTell("Hi")"#), &["no such tell"]);
    says(&case(teller, r#"Tick(1), ExpectEmit("Sulk")"#), &["no such emit"]);
}
