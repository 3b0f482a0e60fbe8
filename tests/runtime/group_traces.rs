//! The trace of one agent of a group replays alone.

use std::fs;
use std::path::PathBuf;

use ronwood::{ErrorKind, Tree, replay};
use tempfile::TempDir;

use crate::kennel::tasks;
use crate::pack::Pack;

const HUNTER: &str = r#"Tree(
    shared: {"prey": Int},
    blackboard: {"post": Int},
    events: {"Howl": On(payload: Int, run: Bark("event"))},
    root: When("prey < 9", Forever(Claim(pool: "post", from: [1, 2], item: "post", child: Sequence([
        Tell("Howl", "post"), Wait(0.3), Set("prey", "post"),
    ])))),
)"#;

struct Hunt(TempDir);

impl Hunt {
    fn recorded() -> Self {
        let hunt = Self(tempfile::tempdir().unwrap());
        hunt.edit("", "");
        let mut pack = Pack::of(
            Tree::load(hunt.0.path().join("hunter.ron"), tasks().signatures()).unwrap(),
            &[0; 3],
        );
        (0..3).for_each(|dog| pack.runtime.record(pack.dogs[dog], hunt.trace(dog)).unwrap());
        pack.tick(12);
        let (checkpoint, saved) = (
            pack.runtime.checkpoint().unwrap(),
            pack.runtime.snapshot_agent(pack.dogs[0]).unwrap(),
        );
        pack.tick(5);
        pack.runtime.restore_agent(pack.dogs[0], &saved).unwrap();
        pack.tick(5);
        pack.runtime.rollback(&checkpoint).unwrap();
        pack.runtime.set_group(pack.dogs[2], 1).unwrap();
        pack.tick(5);
        pack.runtime.set_shared(0, "prey", 9).unwrap();
        pack.tick(2);
        hunt
    }

    fn trace(&self, dog: usize) -> PathBuf {
        self.0.path().join(format!("{dog}.trace.ron"))
    }

    fn edit(&self, old: &str, new: &str) {
        assert!(HUNTER.contains(old));
        fs::write(self.0.path().join("hunter.ron"), HUNTER.replacen(old, new, 1)).unwrap();
    }
}

#[test]
fn each_member_replays_also_after_a_refactor() {
    let hunt = Hunt::recorded();
    for (old, new) in [("", ""), ("Wait(0.3)", "Sequence([Success, Wait(0.3)])")] {
        hunt.edit(old, new);
        (0..3).for_each(|dog| assert_eq!(replay(hunt.trace(dog)).unwrap().ticks(), 29));
    }
}

#[test]
fn another_ask_release_or_tell_diverges() {
    let hunt = Hunt::recorded();
    let edits = [
        (r#"pool: "post""#, r#"pool: "perch""#, r#"queue in the pool "perch""#),
        ("item:", "everyone: true, item:", r#"queue in everyone's pool "post""#),
        ("[1, 2]", "[1, 2, 3]", r#"wait in the pool "post" for one of [1, 2, 3]"#),
        ("Wait(0.3)", "Wait(0.2)", r#"release 1 in the pool "post""#),
        (r#""Howl", "post""#, r#""Howl", 5"#, "tell Howl with 5"),
    ];
    for (old, new, actual) in edits {
        hunt.edit(old, new);
        let error = replay(hunt.trace(0)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mismatch, "{error}");
        assert!(error.message().contains(&format!("actual:      {actual}")), "{error}");
    }
}
