//! Whether a replay passes or diverges, where that is not plain from the ticks alone.

use std::fs;
use std::time::Duration;

use ronwood::{ErrorKind, Tree, Value, replay};
use tempfile::TempDir;

use crate::kennel::{Yard, tasks};
use crate::rolling_back::{AGENT_SNAPSHOT, CHECKPOINT, SNAPSHOT};

/// A tree, and a trace of it.
struct Recorded {
    folder: TempDir,
    text: String,
}

impl Recorded {
    /// `before` is played before the recording begins.
    fn after(text: &str, before: impl FnOnce(&mut Yard), play: impl FnOnce(&mut Yard)) -> Self {
        let recorded = Self { folder: tempfile::tempdir().unwrap(), text: text.into() };
        let mut yard = recorded.yard();
        before(&mut yard);
        yard.runtime.record(yard.dog, recorded.folder.path().join("a.trace.ron")).unwrap();
        play(&mut yard);
        recorded
    }

    fn new(text: &str, play: impl FnOnce(&mut Yard)) -> Self {
        Self::after(text, |_| {}, play)
    }

    fn yard(&self) -> Yard {
        self.write("a.ron", &self.text);
        Yard::of(Tree::load(self.folder.path().join("a.ron"), tasks().signatures()).unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    fn trace(&self) -> String {
        fs::read_to_string(self.folder.path().join("a.trace.ron")).unwrap()
    }

    /// Makes the trace what the first release would have written.
    fn in_version_1(self) -> Self {
        let old = |line: &str| match line.split_once("jump: ") {
            Some((head, rest)) => {
                format!("{head}agent: {}\n", rest.split_once("agent: ").unwrap().1)
            }
            None => format!("{line}\n")
                .replace("version: 2", "version: 1")
                .replace(", Root(Success)", ""),
        };
        self.write("a.trace.ron", &self.trace().lines().map(old).collect::<String>());
        self
    }

    /// "ok", or the tick of the divergence and what was done there.
    #[track_caller]
    fn verdict(&self, old: &str, new: &str) -> String {
        assert!(self.text.contains(old));
        self.write("a.ron", &self.text.replace(old, new));
        let Err(error) = replay(self.folder.path().join("a.trace.ron")) else { return "ok".into() };
        assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}");
        let after = |label, end| {
            error.message().split_once(label).unwrap().1.split(end).next().unwrap().trim()
        };
        format!("{}: {}", after("at tick ", ' '), after("actual:", '\n'))
    }
}

const NAP: &str =
    r#"Tree(blackboard: {"nap": Float(1.0)}, root: Sequence([Wait("nap"), Emit("Up"), Idle]))"#;

#[test]
fn going_back_in_time_keeps_an_edited_timer() {
    for (save, due) in [(CHECKPOINT, 11), (SNAPSHOT, 11), (AGENT_SNAPSHOT, 13)] {
        let recorded = Recorded::new(NAP, |yard| {
            yard.tick(4);
            let go_back = save(yard);
            yard.tick(2);
            go_back(yard);
            yard.tick(20);
        });
        assert_eq!(recorded.verdict("1.0", "1.5"), format!("{due}: nothing more in this tick"));
        assert_eq!(recorded.verdict("1.0", "0.8"), format!("{}: emit Up", due - 2));
        assert_eq!(recorded.verdict(r#"Wait("nap")"#, "Sequence([Wait(0.5), Wait(0.5)])"), "ok");
    }
}

fn roll_back_on_each_frame(yard: &mut Yard, frames: usize) {
    for _ in 0..frames {
        let go_back = CHECKPOINT(yard);
        yard.tick(1);
        go_back(yard);
        yard.tick(1);
    }
}

#[test]
fn a_rollback_on_each_frame_does_not_restart_an_edited_wait_in_either_version() {
    let record = || {
        Recorded::new(&NAP.replace(r#"Wait("nap")"#, "Wait(9)"), |yard| {
            roll_back_on_each_frame(yard, 40)
        })
    };
    for recorded in [record(), record().in_version_1()] {
        assert_eq!(recorded.verdict("Wait(9)", "Wait(0.5)"), "6: emit Up");
        assert_eq!(recorded.verdict("Wait(9)", "Wait(8)"), "ok");
    }
}

#[test]
fn a_dump_whose_start_has_been_dropped_still_goes_back_to_its_own_states() {
    let text =
        r#"Tree(blackboard: {"go": Bool}, root: When("go", Sequence([Wait(9), Emit("Up")])))"#;
    let recorded = Recorded { folder: tempfile::tempdir().unwrap(), text: text.into() };
    let mut yard = recorded.yard();
    yard.runtime.record_last(yard.dog, Duration::from_secs(2)).unwrap();
    for _ in 0..100 {
        yard.runtime.set(yard.dog, "go", true).unwrap();
        yard.runtime.set(yard.dog, "go", false).unwrap();
        yard.tick(1);
    }
    yard.set("go", true);
    roll_back_on_each_frame(&mut yard, 10);
    yard.runtime.dump(yard.dog, recorded.folder.path().join("a.trace.ron")).unwrap();
    assert!(!recorded.trace().contains("State(tick: 0,"));
    assert_eq!(recorded.verdict("Wait(9)", "Wait(0.5)"), "106: emit Up");
}

#[test]
fn a_reload_that_keeps_everything_keeps_an_edited_timer() {
    let recorded = Recorded::new(NAP, |yard| {
        yard.tick(4);
        yard.reload(&NAP.replace("Idle", "Wait(99)"));
        yard.tick(20);
    });
    assert_eq!(recorded.verdict("1.0", "1.5"), "11: nothing more in this tick");
}

#[test]
fn a_reload_to_todays_tree_does_not_hide_that_it_was_another_before() {
    let recorded = Recorded::new(NAP, |yard| {
        yard.tick(4);
        yard.reload(&NAP.replace("1.0", "0.6"));
        yard.tick(20);
    });
    assert_eq!(recorded.verdict("1.0", "0.6"), "7: emit Up");
}

#[test]
fn a_replay_says_where_an_edited_tree_had_to_take_up_a_recorded_state() {
    let mut other = Yard::new(NAP);
    other.tick(6);
    let recorded = Recorded::new(NAP, |yard| {
        yard.tick(2);
        yard.runtime.restore(&other.runtime.snapshot().unwrap(), &[other.tree.clone()]).unwrap();
    });
    let taken_up_at = |nap| {
        assert_eq!(recorded.verdict("1.0", nap), "ok");
        replay(recorded.folder.path().join("a.trace.ron")).unwrap().taken_up_at()
    };
    assert_eq!([taken_up_at("1.0"), taken_up_at("1.5")], [None, Some(6)]);
}

#[test]
fn a_reset_leaves_an_edited_tree_its_own_random_numbers() {
    let text = r#"Tree(blackboard: {"first": Bool}, root: If("first", Idle, Sequence([Wait(2, 2), Emit("Up"), Idle])))"#;
    let recorded = Recorded::new(text, |yard| {
        yard.set("first", true);
        yard.tick(2);
        yard.runtime.reset(yard.dog, &mut yard.game).unwrap();
        yard.tick(50);
    });
    assert_eq!(recorded.verdict(r#""first", Idle"#, r#""first", Sequence([Idle])"#), "ok");
    assert_ne!(
        recorded.verdict(r#""first", Idle"#, r#""first", Sequence([Chance(1), Idle])"#),
        "ok"
    );
}

#[test]
fn a_key_that_a_reset_writes_and_then_clears_is_not_compared() {
    let text =
        r#"Tree(blackboard: {"n": Int}, root: Finally(Idle, Sequence([Set("n", 1), Bark])))"#;
    let recorded = Recorded::new(text, |yard| {
        yard.tick(2);
        yard.runtime.reset(yard.dog, &mut yard.game).unwrap();
    });
    assert_eq!(recorded.verdict(r#""n", 1"#, r#""n", 2"#), "ok");
    assert_eq!(recorded.verdict("Bark", "Bark(2)"), "2: start Bark(volume: 2.0)");
}

#[test]
fn the_roots_result_is_compared_where_the_trace_has_it() {
    let recorded = Recorded::new("Tree(root: Success)", |yard| drop(yard.tick(50)));
    assert_eq!(recorded.trace().lines().count(), 7);
    assert_eq!(recorded.verdict("Success", "Failure"), "1: the root fails");
    assert_eq!(recorded.verdict("Success", "Idle"), "1: the root runs on");
    assert_eq!(recorded.verdict("Success", "Invert(Failure)"), "ok");
    let idle = Recorded::new("Tree(root: Idle)", |yard| drop(yard.tick(50)));
    assert_eq!(idle.verdict("Idle", "Wait(2)"), "21: the root succeeds");
    let old = Recorded::new("Tree(root: Bark)", |yard| drop(yard.tick(3))).in_version_1();
    assert!(!old.trace().contains("Root"));
    assert_eq!(old.verdict("Bark", "Sequence([Bark])"), "ok");
}

const ORDERS: &str = r#"Tree(
    blackboard: {"busy": Bool, "spare": Int, "size": Int},
    events: {"Order": On(payload: Bool, run: Emit("Busy"))},
    root: When("size >= 0", Idle),
)"#;

#[test]
fn an_input_that_no_longer_fits_diverges_only_if_a_node_reads_it() {
    let inputs = |yard: &mut Yard| {
        yard.runtime.send(yard.dog, "Order", true).unwrap();
        yard.set("spare", 1);
        yard.set("size", 1);
    };
    let during = Recorded::new(ORDERS, |yard| {
        inputs(yard);
        yard.tick(2);
    });
    for recorded in [during, Recorded::after(ORDERS, inputs, |yard| drop(yard.tick(2)))] {
        assert_eq!(recorded.verdict("payload: Bool, ", ""), "ok");
        assert_eq!(recorded.verdict("payload: Bool", "payload: Text"), "ok");
        assert_eq!(recorded.verdict(r#""spare": Int"#, r#""spare": Text"#), "ok");
        let reads = r#"payload: Int, run: Sequence([Check("event >= 0"), Emit("Busy")])"#;
        assert_ne!(recorded.verdict(r#"payload: Bool, run: Emit("Busy")"#, reads), "ok");
        let text = recorded.text.replace("size >= 0", "!size");
        assert_ne!(
            Recorded { text, ..recorded }.verdict(r#""size": Int"#, r#""size": Bool"#),
            "ok"
        );
    }
}

#[test]
fn todays_signatures_are_used() {
    let recorded = Recorded::new("Tree(root: Sequence([Bark, Idle]))", |yard| drop(yard.tick(2)));
    let with_ports = |ports: &str, node: &str| {
        recorded.write(
            "tasks.ron",
            &format!(r#"Tasks({{"Bark": Task(instant: true, ports: [{ports}])}})"#),
        );
        recorded.verdict("Bark", node)
    };
    assert_eq!(with_ports(r#"In("volume", Float(5))"#, "Bark"), "1: start Bark(volume: 5.0)");
    let more = r#"In("volume", Float(1)), In("at", Optional(Text)), In("times", Int(2))"#;
    assert_eq!(with_ports(more, r#"Selector([Bark, Bark(1, "cat")])"#), "ok");
    assert_eq!(with_ports(more, "Bark(times: 3)"), "1: start Bark(times: 3, volume: 1.0)");
    assert_eq!(with_ports("", "Bark"), "ok");
    assert_eq!(with_ports(r#"In("loudness", Float(1))"#, "Bark"), "ok");
    assert_eq!(with_ports(r#"In("pitch", Float(9))"#, "Bark"), "1: start Bark(pitch: 9.0)");
}

#[test]
fn a_task_that_runs_as_the_trace_begins_may_gain_a_port_but_not_be_edited_away() {
    let text = "Tree(root: Sequence([Fetch((1, 0, 0)), Idle]))";
    let recorded = Recorded::after(text, |yard| drop(yard.tick(2)), |yard| drop(yard.tick(5)));
    assert!(recorded.verdict("Fetch((1, 0, 0)), ", "").starts_with("2: the edit halts Fetch"));
    let ports = r#"In("at", Vec3), Out("found", Optional(Entity)), In("pace", Float(2))"#;
    recorded.write("tasks.ron", &format!(r#"Tasks({{"Fetch": Task(ports: [{ports}])}})"#));
    assert_eq!(recorded.verdict("Idle", "Wait(1)"), "ok");
}

#[test]
fn a_list_that_is_edited_takes_room_in_proportion_to_the_edits() {
    let text = r#"Tree(blackboard: {"n": Int, "path": List(Int, [-1])}, root: Sequence([
        Set("n", "n + 1"), Push("path", "n"), Push("path", "-n"), Remove("path", "n / 2 - n"),
    ]))"#;
    let record = |ticks| {
        Recorded::new(text, |yard| {
            yard.runtime.observe(yard.dog, ticks == 500).unwrap();
            yard.tick(ticks);
            assert!(matches!(yard.get("path"), Value::List(path) if path.len() > ticks));
        })
    };
    let (short, long) = (record(250), record(500));
    assert!(long.trace().len() < 2 * short.trace().len() + 1000);
    assert_eq!(short.verdict("n + 1", "1 + n"), "ok");
    assert!(
        short.verdict(r#""-n""#, r#""if(n == 3, 0, -n)""#).starts_with("3: `path` is [1, 2, 3, 0]")
    );
}
