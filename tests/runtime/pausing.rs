//! `Pause`, where it meets sleeping, tickets, saving and reloading.

use std::time::Duration;

use ronwood::ErrorKind;

use crate::kennel::{NOTHING, Yard};

const WORKER: &str = r#"Tree(
    blackboard: {"rain": Bool},
    root: Pause("rain", Branch("shelter"), Branch("work")),
    branches: {"shelter": Idle, "work": Parallel([Fetch((1, 0, 0)), Sequence([Wait(1), Bark])])},
)"#;

/// Paused, with 0.7 s left of its `Wait`.
fn paused() -> Yard {
    let mut yard = Yard::new(WORKER);
    yard.tick(3);
    yard.set("rain", true);
    assert_eq!(yard.tick(50), ["halt fetch"]);
    yard
}

#[track_caller]
fn assert_resumes(yard: &mut Yard) {
    yard.set("rain", false);
    assert_eq!(yard.tick(7), ["fetch [1.0, 0.0, 0.0]"]);
    assert_eq!(yard.tick(1), ["bark 1"]);
}

#[test]
fn a_paused_agent_sleeps_and_shows_only_the_branch_that_it_runs() {
    let mut yard = paused();
    assert_eq!(yard.runtime.awake(), 0);
    assert_eq!(yard.runtime.active_branches(yard.dog).unwrap(), ["shelter"]);
    assert_resumes(&mut yard);
}

#[test]
fn the_ticket_of_a_halted_task_stays_stale() {
    let mut yard = paused();
    let old = yard.game.tickets[0];
    assert_eq!(yard.runtime.finish(old, true).unwrap_err().kind(), ErrorKind::Stale);
    assert_resumes(&mut yard);
    assert!(!yard.runtime.is_running(old) && yard.runtime.is_running(yard.game.tickets[1]));
}

#[test]
fn a_task_is_not_halted_again_by_a_despawn_or_a_reload() {
    let mut yard = paused();
    yard.runtime.despawn(yard.dog, &mut yard.game).unwrap();
    assert_eq!(yard.tick(0), NOTHING);

    let mut yard = paused();
    assert_eq!(yard.reload(&WORKER.replace("(1, 0, 0)", "(2, 0, 0)")).stopped(), ["Fetch"]);
    assert_eq!(yard.tick(3), NOTHING);
}

#[test]
fn a_timer_keeps_what_it_had_left_through_a_reload() {
    let mut yard = paused();
    yard.reload(
        &WORKER.replace(r#"Pause("rain""#, r#"Pause("!!rain""#).replace(": Idle", ": Wait(1)"),
    );
    assert_eq!(yard.tick(20), NOTHING);
    assert_resumes(&mut yard);
}

#[test]
fn a_timer_keeps_what_it_had_left_on_an_earlier_or_a_later_clock() {
    let saved = paused();
    let saved = saved.runtime.snapshot_agent(saved.dog).unwrap();
    for seconds in [0, 1000] {
        let mut yard = Yard::new(WORKER);
        yard.runtime.advance(Duration::from_secs(seconds)).unwrap();
        yard.runtime.restore_agent(yard.dog, &saved).unwrap();
        assert_resumes(&mut yard);
    }
}

#[test]
fn nested_pauses_take_their_time_out_once() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"a": Bool, "b": Bool}, root: Pause("a", Idle, Pause("b", Idle, Sequence([Wait(1), Bark]))))"#,
    );
    yard.tick(4);
    for (key, value) in [("b", true), ("a", true), ("b", false), ("a", false)] {
        yard.set(key, value);
        assert_eq!(yard.tick(6), NOTHING);
    }
    assert_eq!(yard.tick(1), ["bark 1"]);
}

#[test]
fn a_call_in_the_tick_after_meanwhile_ended_the_pause_is_answered() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"called": Bool}, root: Pause("called", Sequence([Bark, Clear("called")]), Nap))"#,
    );
    for _ in 0..3 {
        yard.set("called", true);
        assert_eq!(yard.tick(1), ["bark 1"]);
    }
    assert_eq!(yard.tick(1), ["nap 0ns"]);
}
