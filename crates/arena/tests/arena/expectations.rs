//! A scene's `expect`.

use std::time::Duration;

use ronwood_arena::{Simulation, Verdict};

use crate::mistakes::{check_with_actors, errors, line};
use crate::play::{Play, hall};

const BOTS: &str = r#"mode: TeamFrags, seconds: 5, respawn_delay: 1, actors: [
    Bot("probe.ron", (2, 0, 2), "ann"), Bot("probe.ron", (3, 0, 2), "bob"),
    Bot("probe.ron", (4, 0, 2), "cy"), Player(team: "bots", at: (5, 0, 2)),
    Player(name: "far", at: (55, 0, 5))]"#;

fn scene(script: &str, expect: &str) -> Play {
    hall(&format!("{BOTS}, script: [{script}], expect: [{expect}]"))
}

/// The verdict on the only expectation, at the end.
fn verdict_of(mut simulation: Simulation) -> String {
    while simulation.outcome().is_none() {
        simulation.step().unwrap();
    }
    match &simulation.verdicts()[0] {
        Verdict::Open => "open".into(),
        Verdict::Dropped(why) => format!("dropped: {why}"),
        Verdict::Held(None) => "held".into(),
        Verdict::Held(Some(warning)) => format!("held: {warning}"),
        Verdict::Broken(breach) => {
            let mut text = format!("{}: {}", breach.time.as_secs_f32(), breach.happened);
            for it in &breach.actors {
                text += &format!("; {} {}", simulation.scene().name(it.actor), it.reading.name());
                text.extend(it.values.iter().map(|(key, value)| format!(" {key}={value}")));
            }
            text
        }
    }
}

fn verdict(script: &str, expect: &str) -> String {
    verdict_of(scene(script, expect).simulation)
}

fn note(time: f32, who: &str, note: i32) -> String {
    format!(r#"At({time}, "{who}", Set("note", {note})),"#)
}

#[test]
fn always_breaks_in_the_first_step_in_which_it_fails_for_anyone() {
    let script = note(1.0, "bob", 7) + &note(1.05, "bob", 0) + &note(2.0, "ann", 9);
    assert_eq!(verdict(&script, r#"Always("bots", "note < 10")"#), "held");
    assert_eq!(
        verdict(&script, r#"Always("bots", "note < 5 || note + count(Alarm) == 0")"#),
        "1: it does not hold for bob; bob false note=7 count(Alarm)=0"
    );
    assert_eq!(
        verdict("", r#"Always("ann", "last_seen.x < 50")"#),
        "0.05: it does not hold for ann; ann undefined last_seen=unset"
    );
}

#[test]
fn within_needs_each_actor_at_some_step_by_its_time() {
    let script =
        note(1.0, "ann", 1) + &note(1.5, "ann", 0) + &note(2.0, "bob", 1) + &note(3.0, "cy", 1);
    let within = |time| verdict(&script, &format!(r#"Within({time}, "bots", "note == 1")"#));
    assert_eq!(within(3.0), "held");
    assert_eq!(within(2.99), "2.95: the time is up, and it has not held for cy; cy false note=0");
    assert!(within(1.0).starts_with("1: the time is up, and it has not held for bob and cy;"));
}

#[test]
fn within_breaks_when_the_match_ends_before_its_time() {
    assert_eq!(
        verdict("", r#"Within(9, "ann", "note == 1")"#),
        "5: the run has ended, and it has not held for ann; ann false note=0"
    );
}

#[test]
fn at_most_counts_those_of_one_step() {
    let in_turn = note(1.0, "ann", 1) + &note(2.0, "ann", 0) + &note(2.0, "bob", 1);
    let expect = r#"AtMost(1, "bots", "note == 1")"#;
    assert_eq!(verdict(&in_turn, expect), "held");
    assert_eq!(
        verdict(&(in_turn + &note(3.0, "cy", 1)), expect),
        "3: it holds for bob and cy; bob true note=1; cy true note=1"
    );
    assert_eq!(verdict("", expect), "held: the condition never held for anyone");
    assert_eq!(verdict("", r#"AtMost(0, "bots", "note == 1")"#), "held");
}

#[test]
fn an_outcome_is_that_of_the_last_match() {
    assert_eq!(verdict("", r#"Outcome("draw")"#), "held");
    assert_eq!(verdict("", r#"Outcome("bots wins")"#), "5: the outcome is `draw`");
    let vote = r#"At(1, "bots", Vote(Mode(Stealth)))"#;
    assert_eq!(verdict(vote, r#"Outcome("not caught")"#), "held");
}

#[test]
fn the_dead_are_not_checked_until_they_are_back() {
    let script = note(0.0, "ann", 1) + r#"At(1, "ann", Suicide),"#;
    assert_eq!(verdict(&script, r#"Always("ann", "health > 0")"#), "held");
    assert!(verdict(&script, r#"Always("ann", "note == 1")"#).starts_with("2: it does not hold"));
    assert_eq!(verdict(&script, r#"Within(2, "ann", "note == 0")"#), "held");
    assert_eq!(
        verdict(&script, r#"Within(1.5, "ann", "note == 0")"#),
        "1.5: the time is up, and it has not held for ann; ann dead"
    );
}

#[test]
fn an_actor_that_is_never_alive_is_not_passed_in_silence() {
    let script = r#"At(0, "ann", Kick)"#;
    let never = "it was never checked for ann, alive after no step";
    assert_eq!(verdict(script, r#"Always("bots", "note == 0")"#), format!("held: {never}"));
    for expect in [r#"Always("ann", "note == 0")"#, r#"AtMost(0, "ann", "note == 1")"#] {
        assert_eq!(verdict(script, expect), format!("5: {never}; ann kicked"));
    }
    assert_eq!(verdict(r#"At(0, "ann", Spawn)"#, r#"Always("ann", "note == 0")"#), "held");
}

#[test]
fn a_run_that_the_caller_cuts_short_leaves_open_what_it_cannot_tell() {
    let lasting = |seconds, expect| {
        verdict_of(scene("", expect).simulation.lasting(Duration::from_secs(seconds)))
    };
    assert_eq!(lasting(2, r#"Outcome("bots wins")"#), "open");
    assert_eq!(lasting(2, r#"Within(3, "ann", "note == 1")"#), "open");
    assert_eq!(lasting(2, r#"Always("ann", "note == 0")"#), "held");
    assert!(lasting(2, r#"Within(2, "ann", "note == 1")"#).starts_with("2: the time is up"));
    assert_eq!(lasting(5, r#"Outcome("bots wins")"#), "5: the outcome is `draw`");

    let escape = hall(
        r#"actors: [Player(at: (2, 0, 2))], entities: [Exit((2, 0, 2))], expect: [Outcome("caught")]"#,
    );
    let one_step = escape.simulation.lasting(Duration::from_millis(50));
    assert_eq!(verdict_of(one_step), "0.05: the outcome is `escaped`");
}

#[test]
fn expectations_change_nothing_in_a_run() {
    let hash = |mut play: Play| (play.until(9.0).simulation.hash(), play.events);
    assert_eq!(hash(scene("", r#"Always("bots", "note == 1")"#)), hash(hall(BOTS)));
}

#[test]
fn a_condition_is_read_against_each_tree_of_its_actors() {
    let other =
        r#"Tree(blackboard: {"mood": Enum(["Cross", "Glad"]), "note": Float(2.5)}, root: Idle)"#;
    let text = |cond| {
        format!(
            r#"Scene(seconds: 1, actors: [Bot("probe.ron", (0, 0, 0)), Bot("other.ron", (1, 0, 0))],
expect: [Always("bots", "{cond}")])"#
        )
    };
    let files = [("other.ron", other)];
    let loaded = crate::play::load(&text("mood != Cross || note < 1"), &files).unwrap();
    assert_eq!(
        verdict_of(Play::new(&loaded, 0).simulation),
        "0.05: it does not hold for other; other false mood=Cross note=2.5"
    );
    let found = errors(&text("health > 0"), &files);
    let wanted = "scene.ron:2:26: unknown key `health` in the tree of `other` (the condition must";
    assert!(matches!(&found[..], [only] if only.starts_with(wanted)), "{found:?}");
    let found = errors(&text("noet > 0"), &files);
    assert_eq!(found, ["scene.ron:2:26: unknown key `noet` (did you mean `note`?)"]);
}

#[test]
fn each_mistake_in_an_expectation_has_its_place() {
    for (expect, message) in [
        (r#"^Allways("probe", "true")"#, "did you mean `Always`?"),
        (r#"Always(^"prob", "true")"#, "did you mean `probe`?"),
        (r#"Always(^"player", "true")"#, "`player` names no actor with a tree"),
        (r#"Always("probe", "mood == ^Cros")"#, "did you mean `Cross`?"),
        (r#"Always("probe", "^note")"#, "Bool"),
        (r#"^Always("probe")"#, "cond"),
        (r#"Within(^0, "probe", "true")"#, "the first step ends at 0.05 s"),
        (r#"Within(^1e9, "probe", "true")"#, "above the limit"),
        (r#"AtMost(^-1, "probe", "true")"#, "at least 0"),
        (r#"Outcome(^"cought")"#, "did you mean `caught`?"),
        (r#"Outcome(^"draw")"#, "expected one of `caught`, `escaped`, `not caught`"),
        (r#"Outcome("caught"), ^Outcome("escaped")"#, "second `Outcome`"),
    ] {
        check_with_actors(&format!("expect: [{expect}]"), message);
    }
    let many = r#"Always("probe", "true"),"#.repeat(1000);
    check_with_actors(&format!("expect: [{many} ^Idle]"), "limit of 1000 expectations");
}

#[test]
fn what_cannot_break_is_a_warning() {
    for (expect, warning) in [("", "expects nothing"), (r#"AtMost(3, "bots", "true")"#, "only 3")] {
        let found: Vec<_> =
            scene("", expect).simulation.scene().warnings().iter().map(line).collect();
        assert!(found.iter().any(|found| found.contains(warning)), "{found:?}");
    }
}
