//! The sentences about pauses, exits, timers and the leaves that go with them.

use ronwood_tools::explain::{KeyWriter, Stance, Topic};

use crate::RecordedAgent;

const PAUSE: &str = r#"Pause("a", Branch("q"), Branch("p"))"#;

#[test]
fn a_pause_says_why_it_began_and_why_its_task_stopped_and_started_again() {
    let mut stage = RecordedAgent::new(PAUSE, &["Sequence([Dig])", "Wait(0.1)"]);
    stage.idles("q", "it runs only in a pause, and `a` is false");
    let paused = "`p` has been paused since 0.2 s (`a` became true)";
    stage.set("a", true).waits("Pause", Stance::Paused, paused).waits(
        "Dig",
        Stance::SetAside,
        paused,
    );
    stage.did("q", "started: `a` became true, which paused `p`");
    stage.did(
        "Dig",
        "set aside: `a` became true, which paused `p`; a pause halts the tasks under it",
    );
    stage
        .ticks(1)
        .idles("q", "`q` succeeded at 0.3 s (the time was up); it runs once in each pause");
    stage.set("a", false).told("`p` resumed at 0.4 s: `a` became false");
    stage.did("Dig", "restarted: `a` became false, which resumed `p`; a pause had halted the task");
    assert!(stage.reader.waits.is_empty());
}

#[test]
fn a_child_that_is_paused_from_the_start_starts_for_the_resumption() {
    RecordedAgent::new(&PAUSE.replace("\"a\"", "\"!a\""), &["Idle"; 2])
        .idles("p", "`p` has been paused since 0.1 s (`a` was false)")
        .set("a", true)
        .did("q", "halted: `a` became true, which resumed `p`")
        .did("p", "started: `a` became true, which resumed `p`");
}

#[test]
fn a_pause_that_a_rollback_returns_to_still_names_its_condition() {
    let mut stage = RecordedAgent::new(PAUSE, &["Dig", "Idle"]);
    let checkpoint = stage.set("a", true).runtime.checkpoint().unwrap();
    stage.set("a", false).runtime.rollback(&checkpoint).unwrap();
    stage.follow();
    let paused = "`p` has been paused since before the game was rolled back, and `a` is true";
    stage.waits("p", Stance::SetAside, paused);
    stage
        .set("a", false)
        .did("p", "restarted: `a` became false, which resumed `p`; a pause had halted the task");
}

#[test]
fn a_timeout_does_not_count_the_pause() {
    RecordedAgent::new(PAUSE, &["Timeout(0.3, Dig)", "Idle"])
        .set("a", true)
        .ticks(4)
        .set("a", false)
        .ticks(2)
        .did("p", "failed: the `Timeout` ran out after 0.3 s, not counting 0.5 s of pause");
}

#[test]
fn the_state_is_what_runs_and_not_what_is_set_aside() {
    let mut stage = RecordedAgent::new(&format!("Priority([Failure, {PAUSE}])"), &["Idle"; 2]);
    stage.set("a", true);
    assert!(stage.reader.notes.iter().any(|it| it.topic == Topic::State && it.text == "q"));
}

const SITTING: [&str; 3] = ["Idle", "Idle", "Wait(0.2)"];
const OUTRO: &str = r#"Outro(Branch("q"), Branch("r"))"#;

#[test]
fn an_interruption_that_comes_late_names_the_exit_and_the_decision() {
    let root = format!(r#"Priority([When("a", Branch("p")), {OUTRO}])"#);
    let mut stage = RecordedAgent::new(&root, &SITTING);
    stage.idles("r", "it runs only when `q` ends or is wound down");
    let waits = "the `Priority` at line 4 has been winding down since 0.2 s \
        (`a` became true, which opened `p`), and waits for `r` to end";
    stage.set("a", true).idles("p", waits).waits("Outro", Stance::WindingDown, waits);
    stage.did("r", "started: it is the exit of its `Outro`, which runs because `a` became true, which opened `p`");
    let late = "`a` became true, which opened `p` (decided at 0.2 s); an exit had to end first";
    stage.ticks(2).did("Outro", &format!("halted: {late}")).did("p", &format!("started: {late}"));
}

#[test]
fn what_a_node_chooses_after_a_wind_down_is_told_as_of_then() {
    RecordedAgent::new(&format!(r#"When("!a", {OUTRO})"#), &SITTING)
        .set("a", true)
        .set("a", false)
        .ticks(1)
        .did("Outro", "started: `a` was false; an exit had delayed `q` since 0.2 s")
        .set("a", true)
        .ticks(2)
        .did("When", "failed: `a` became true at 0.5 s; an exit had delayed `q` since 0.5 s");
}

#[test]
fn an_outro_ends_with_the_result_that_its_child_had_earlier() {
    RecordedAgent::new(OUTRO, &["Idle", "Wait(0.1)", "AlwaysFail(Yield)"])
        .ticks(2)
        .did("Yield", "succeeded: its second tick had come")
        .did("Outro", "succeeded: its exit ended, after `q` succeeded at 0.2 s (the time was up)");
}

#[test]
fn an_outro_says_why_it_had_no_exit() {
    RecordedAgent::new(&format!("Timeout(0.1, {OUTRO})"), &SITTING)
        .ticks(1)
        .did("Outro", "halted: the `Timeout` ran out after 0.1 s; such a halt waits for no exit");
}

#[test]
fn a_commit_says_why_it_did_not_hold() {
    let root = format!(r#"Priority([When("b", Branch("r")), {PAUSE}])"#);
    RecordedAgent::new(&root, &["Commit(Idle)", "Idle", "Idle"]).set("a", true).set("b", true).did(
        "p",
        "halted: `b` became true, which opened `r`; a `Commit` holds nothing while it is set aside",
    );
    RecordedAgent::new(r#"When("!a", Branch("p"))"#, &["Commit(Idle)"])
        .set("a", true)
        .did("p", "halted: `a` became true, which closed `p`; a `Commit` holds off only a `Priority` or a `Utility`");
}

#[test]
fn a_cooldown_says_why_no_cooling_followed() {
    let none = "no cooling followed, because";
    RecordedAgent::new("Cooldown(seconds: 5, on_failure: false, child: Go((1, 0, 1)))", &[])
        .did("Cooldown", &format!("failed: `Go` failed; {none} `on_failure` was false"));
    RecordedAgent::new("Cooldown(5, Go((1, 0, 1)))", &[]).did("Cooldown", "failed: `Go` failed");
    RecordedAgent::new(r#"Cooldown(5, Check("a"))"#, &[]).did(
        "Cooldown",
        &format!("failed: `a` was false; {none} its child failed at once and started no task"),
    );
    RecordedAgent::new("Race([Cooldown(5, Idle, false), Success])", &[])
        .did("Cooldown", &format!("halted: `Success` succeeded, which settled the `Race` at line 4; {none} `on_halt` was false"));
}

#[test]
fn a_drift_a_roll_and_an_each_are_named_as_the_writers_of_their_keys() {
    let root = r#"Drift("x", 5, 0, 1, Sequence([Each([4], "n", Roll("n", 7, 7)), Idle]))"#;
    let mut stage = RecordedAgent::new(root, &[]);
    stage.did("Roll", "succeeded: it drew 7 for `n`").did("Each", "succeeded: no round was left");
    let wrote = |stage: &RecordedAgent, key, node, value: &str| {
        let topic = Topic::Key(stage.key(key), KeyWriter::Node(stage.node(node)));
        stage.reader.notes.iter().any(|it| it.topic == topic && it.text == value)
    };
    assert!(wrote(&stage, "n", "Each", "4") && wrote(&stage, "n", "Roll", "7"));
    assert!(wrote(stage.ticks(1), "x", "Drift", "0.5"));
    RecordedAgent::new(r#"Roll("n", "n + 3", 1)"#, &[])
        .did("Roll", "failed: its `min` of 3 was above its `max` of 1");
}
