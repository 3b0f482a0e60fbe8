//! Whether an explanation gives the reason that decided, and not merely something true.

use ronwood::Replay;
use ronwood_tools::explain::Explainer;

use crate::kennel::Yard;

/// The headlines of a replay of `play`, and then why the other nodes are not running.
fn told(text: &str, play: impl FnOnce(&mut Yard)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (trace, mut yard) = (folder.path().join("a.trace.ron"), Yard::new(text));
    yard.runtime.record(yard.dog, &trace).unwrap();
    play(&mut yard);
    drop(yard);
    let (mut explainer, mut lines) = (Explainer::default(), Vec::new());
    explainer
        .replay(&Replay::new(trace).recorded(), &mut |it| lines.extend(it.headlines()))
        .unwrap();
    lines.extend(explainer.idle_lines());
    lines.join("\n")
}

#[track_caller]
fn says(told: &str, sentence: &str) {
    assert!(told.contains(sentence), "{told}");
}

#[test]
fn an_option_of_a_utility_starts_for_its_score_and_not_for_its_condition() {
    let text = r#"Tree(blackboard: {"ok": Bool(true)}, root: Utility([
        (0.0002, When("ok", Branch("a"))), (0.0004, When("ok", Branch("b"))),
    ]), branches: {"a": Idle, "b": Idle})"#;
    let told = told(text, |yard| drop(yard.tick(1)));
    says(&told, "`b` started at 0.1 s: `b` had the best score, 0.0004");
    says(&told, "`a` scores 0.0002, against 0.0004 for `b`");
}

const GATED: &str = r#"Tree(blackboard: {"p": Bool, "q": Bool(true), "spare": Int}, root: Priority([
    When("p && q", Branch("a")), Selector([Failure, Idle]),
]), branches: {"a": Idle})"#;

#[test]
fn a_key_that_changed_and_changed_back_unseen_did_not_open_a_gate() {
    for (ticks_between, opener) in [(0, "p"), (1, "q")] {
        let told = told(GATED, |yard| {
            yard.tick(2);
            yard.set("p", true);
            yard.set("q", false);
            yard.tick(ticks_between);
            yard.set("q", true);
            yard.tick(1);
        });
        says(&told, &format!("`{opener}` became true, which opened `a`"));
    }
}

#[test]
fn a_write_after_the_last_tick_keeps_the_history() {
    let told = told(GATED, |yard| {
        yard.tick(6);
        yard.set("spare", 1);
    });
    says(&told, "failed at 0.1 s (it always fails)");
}

#[test]
fn a_rollback_is_told_and_so_is_what_it_hides() {
    let told = told(GATED, |yard| {
        yard.tick(3);
        let checkpoint = yard.runtime.checkpoint().unwrap();
        yard.set("p", true);
        yard.tick(3);
        yard.runtime.rollback(&checkpoint).unwrap();
        yard.tick(2);
    });
    says(&told, "which opened `a`\nthe game was rolled back, and it goes on from tick 3 (0.3 s)\n");
    says(&told, "not running: the reason lies before the game was rolled back");
}

#[test]
fn a_condition_on_a_list_is_told_as_it_was_written() {
    let cond = "rotate_y(rank(filter(spots, s, s.y < 2), s, s.x)[0], 90).z > 0";
    let text = format!(
        r#"Tree(blackboard: {{"spots": List(Vec3, [(1, 0, 0)]), "lost": Vec3}}, root: Selector([
            Check("{cond}"),
            Check("len(filter([vec3(1 / 0, 0, 0)], s, s == lost)) > 0"),
            Idle,
        ]))"#
    );
    let told = told(&text, |yard| drop(yard.tick(1)));
    says(&told, &format!("`{cond}` was false"));
    assert!(!told.contains("`lost` was unset"), "{told}");
}
