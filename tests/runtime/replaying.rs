use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use ronwood::{ErrorKind, Replay, Tree, replay};
use tempfile::TempDir;

use crate::kennel::{Yard, tasks};

pub const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool, "patience": Float(1.0), "bone": Vec3, "scent": Float, "barks": Int},
    events: {"Thrown": On(payload: Vec3, run: Set("bone", "event"))},
    root: Priority([
        When("cat", Sequence([Wait("patience"), Bark(2), Set("barks", "barks + 1"), Idle])),
        When("has(bone)", Sequence([Fetch("bone"), Sniff(1, "scent"), Emit("Found", "scent"), Clear("bone")])),
        Idle,
    ]),
)"#;

/// A folder with `dog.ron`, and a yard that runs it.
pub struct Studio {
    pub folder: TempDir,
    pub yard: Yard,
}

impl Studio {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("ré play").tempdir().unwrap();
        fs::write(folder.path().join("dog.ron"), DOG).unwrap();
        let yard =
            Yard::of(Tree::load(folder.path().join("dog.ron"), tasks().signatures()).unwrap());
        Self { folder, yard }
    }

    pub fn trace(&self) -> PathBuf {
        self.folder.path().join("traces/dog.trace.ron")
    }

    /// Forty ticks. The cat comes before tick 16, so the bark is on tick 26.
    pub fn play(&mut self) {
        let yard = &mut self.yard;
        yard.tick(5);
        yard.runtime.send(yard.dog, "Thrown", [0.1, 0.0, 7.038531e-26]).unwrap();
        yard.tick(5);
        yard.runtime.finish(*yard.game.tickets.last().unwrap(), true).unwrap();
        yard.tick(5);
        yard.set("cat", true);
        yard.tick(20);
        yard.set("cat", false);
        yard.tick(5);
    }

    pub fn recorded() -> Self {
        let mut studio = Self::new();
        studio.yard.runtime.record(studio.yard.dog, studio.trace()).unwrap();
        studio.play();
        studio.yard.runtime.stop_recording(studio.yard.dog).unwrap();
        studio
    }

    fn edit(&self, old: &str, new: &str) {
        assert!(DOG.contains(old));
        fs::write(self.folder.path().join("dog.ron"), DOG.replace(old, new)).unwrap();
    }

    fn divergence(&self) -> String {
        let error = replay(self.trace()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}");
        error.message().replace(self.folder.path().to_str().unwrap(), "")
    }
}

#[test]
fn a_recording_replays_without_the_game() {
    let replayed = replay(Studio::recorded().trace()).unwrap();
    assert_eq!(
        (replayed.ticks(), replayed.time(), replayed.is_complete()),
        (40, Duration::from_secs(4), true)
    );
}

#[test]
fn a_refactor_passes() {
    let studio = Studio::recorded();
    let part = r#"Tree(params: [In("wait", Float), InOut("count", Int)], blackboard: {"private": Int},
        root: Sequence([Wait("wait"), Log("woof"), Set("private", 1), Bark(2), Set("count", "count + private"), Idle]))"#;
    fs::write(studio.folder.path().join("cat.ron"), part).unwrap();
    studio.edit(
        r#"Sequence([Wait("patience"), Bark(2), Set("barks", "barks + 1"), Idle])"#,
        r#"/* moved */ Subtree("cat.ron", {"wait": "patience", "count": "barks"})"#,
    );
    assert_eq!(replay(studio.trace()).unwrap().ticks(), 40);
}

#[test]
fn a_longer_wait_diverges_where_the_task_should_have_started() {
    let studio = Studio::recorded();
    studio.edit("Float(1.0)", "Float(1.5)");
    insta::assert_snapshot!(studio.divergence());
    assert_eq!(Replay::new(studio.trace()).recorded().run().unwrap().ticks(), 40);
}

#[test]
fn a_shorter_wait_diverges_on_a_tick_that_was_slept_through() {
    let studio = Studio::recorded();
    studio.edit("Float(1.0)", "Float(0.3)");
    let report = studio.divergence();
    assert!(
        report.contains("tick 19 (1.900 s)")
            && report.contains("node:        Bark at /dog.ron:5:49"),
        "{report}"
    );
}

#[test]
fn arguments_emits_keys_and_halts_are_all_compared() {
    let studio = Studio::recorded();
    for (old, new, actual) in [
        ("Bark(2)", "Bark(3)", "start Bark(volume: 3.0)"),
        (r#""Found", "scent""#, r#""Found", "-1.0""#, "emit Found with -1.0"),
        ("barks + 1", "barks + 2", "`barks` is 2"),
        (r#"Set("barks", "barks + 1"), "#, "", "`barks` is 0"),
        (r#"Fetch("bone")"#, r#"Timeout(0.2, Fetch("bone"))"#, "halt Fetch"),
        (r#""cat": Bool"#, r#""cat": Bool(true)"#, "nothing more in this tick"),
    ] {
        studio.edit(old, new);
        let report = studio.divergence();
        assert!(report.contains(&format!("actual:      {actual}\n")), "{report}");
    }
}

#[test]
fn a_missing_tree_is_an_error_that_names_the_ways_out() {
    let studio = Studio::recorded();
    let moved = studio.folder.path().join("hound.ron");
    fs::rename(studio.folder.path().join("dog.ron"), &moved).unwrap();
    assert!(
        replay(studio.trace())
            .unwrap_err()
            .message()
            .contains("dog.ron is missing: name it with `--tree FILE`")
    );
    assert!(Replay::new(studio.trace()).tree(moved).run().is_ok());
    assert!(Replay::new(studio.trace()).recorded().run().is_ok());
}

#[test]
fn a_tree_may_gain_a_task_that_the_trace_never_knew() {
    let studio = Studio::recorded();
    studio.edit("        Idle,\n", "        When(\"barks > 9\", Howl), Idle,\n");
    assert_eq!(replay(studio.trace()).unwrap_err().kind(), ErrorKind::Invalid);
    fs::write(studio.folder.path().join("tasks.ron"), r#"Tasks({"Howl": Task()})"#).unwrap();
    assert!(replay(studio.trace()).is_ok());
}

#[test]
fn the_flight_recorder_keeps_the_last_seconds_and_no_more() {
    let mut studio = Studio::new();
    let dog = studio.yard.dog;
    assert_eq!(studio.yard.runtime.dump(dog, studio.trace()).unwrap_err().kind(), ErrorKind::Usage);
    studio.yard.runtime.record_last(dog, Duration::from_secs(5)).unwrap();
    for round in 0..30 {
        studio.play();
        studio.yard.runtime.dump(dog, studio.trace()).unwrap();
        let ticks = replay(studio.trace()).unwrap().ticks();
        assert!(round == 0 || (50..=130).contains(&ticks), "{ticks} ticks in round {round}");
    }
    studio.edit("Float(1.0)", "Float(1.5)");
    assert!(studio.divergence().contains("recorded:    start Bark"));
}

#[test]
fn a_recording_goes_on_through_a_reset_a_rollback_and_a_reload() {
    let mut studio = Studio::new();
    studio.yard.runtime.record(studio.yard.dog, studio.trace()).unwrap();
    let checkpoint = studio.yard.runtime.checkpoint().unwrap();
    studio.play();
    studio.yard.runtime.reset(studio.yard.dog, &mut studio.yard.game).unwrap();
    studio.play();
    studio.yard.runtime.rollback(&checkpoint).unwrap();
    studio.play();
    studio.yard.reload(&DOG.replace("Bark(2)", "Bark(3)"));
    studio.play();
    studio.yard.runtime.despawn(studio.yard.dog, &mut studio.yard.game).unwrap();
    assert_eq!(Replay::new(studio.trace()).recorded().run().unwrap().ticks(), 160);
    assert!(studio.divergence().contains("recorded:    start Bark(volume: 3.0)"));
}

#[test]
fn a_trace_replays_from_any_reader() {
    let studio = Studio::recorded();
    let bytes = fs::read(studio.trace()).unwrap();
    fs::remove_file(studio.trace()).unwrap();
    let from = |bytes: &[u8]| Replay::from_reader(studio.trace(), bytes).unwrap();
    assert_eq!(from(&bytes).run().unwrap().ticks(), 40);
    assert_eq!(from(&bytes).loaded_tree(&crate::kennel::tree(DOG)).run().unwrap().ticks(), 40);

    let louder = crate::kennel::tree(&DOG.replace("Bark(2)", "Bark(3)"));
    let error = from(&bytes).loaded_tree(&louder).run().unwrap_err();
    assert!(
        error.message().contains("dog.trace.ron:") && error.kind() == ErrorKind::Mismatch,
        "{error}"
    );
    assert_eq!(from(&bytes[..bytes.len() - 20]).run().unwrap_err().kind(), ErrorKind::Format);
    let folder = fs::File::open(studio.folder.path()).unwrap();
    assert_eq!(Replay::from_reader("folder", folder).unwrap_err().kind(), ErrorKind::Io);
}
