//! Wind-downs, where they meet sleeping, saving and reloading.

use crate::kennel::{NOTHING, Yard};

const SITTER: &str = r#"Tree(
    blackboard: {"called": Bool},
    root: Priority([When("called", Nap), Finally(Outro(Idle, Fetch((1, 0, 0))), Bark)]),
)"#;

fn leaving() -> Yard {
    let mut yard = Yard::new(SITTER);
    yard.tick(1);
    yard.set("called", true);
    assert_eq!(yard.tick(3), ["fetch [1.0, 0.0, 0.0]"]);
    yard
}

#[track_caller]
fn assert_leaves(yard: &mut Yard) {
    yard.runtime.finish(yard.game.tickets[0], true).unwrap();
    assert_eq!(yard.tick(1), ["bark 1", "nap 0ns"]);
}

#[test]
fn an_agent_that_waits_for_an_exit_sleeps() {
    let mut yard = leaving();
    yard.set("called", false);
    yard.set("called", true);
    assert_eq!(yard.runtime.awake(), 0);
    assert_leaves(&mut yard);
}

#[test]
fn it_goes_on_after_a_restore_and_a_reload() {
    let mut yard = leaving();
    yard.runtime.restore(&yard.runtime.snapshot().unwrap(), &[]).unwrap();
    yard.reload(&SITTER.replace("[When", "[Failure, When"));
    assert_eq!(yard.tick(3), NOTHING);
    assert_leaves(&mut yard);
}

#[test]
fn it_ends_when_a_reload_takes_the_exit_away() {
    let mut yard = leaving();
    yard.reload(&SITTER.replace("Outro(Idle, Fetch((1, 0, 0)))", "Idle"));
    assert_eq!(yard.tick(1), ["halt fetch", "bark 1", "nap 0ns"]);
}

#[test]
fn a_reset_cuts_the_exit_short() {
    let mut yard = leaving();
    yard.runtime.reset(yard.dog, &mut yard.game).unwrap();
    assert_eq!(yard.tick(2), ["halt fetch", "bark 1"]);
}
