//! Files of every released format version still open, and mean what they meant.

use std::fs;

use ronwood::map::Map;
use ronwood::{Runtime, Signatures, Snapshot, Tree, replay, testing};

use crate::kennel::{Yard, tasks};

#[test]
fn version_1_of_trees_tasks_and_tests() {
    let tasks = Signatures::load("tests/formats/v1/tasks.ron").unwrap();
    assert_eq!(tasks.get("Greet").unwrap().ports()[0].default_key(), Some("friend"));
    assert_eq!(Tree::load("tests/formats/v1/dog.ron", &tasks).unwrap().keys().count(), 9);
    testing::run("tests/formats/v1/dog.test.ron").unwrap();
}

#[test]
fn version_1_of_maps() {
    let map = Map::load("tests/formats/v1/yard.xml").unwrap();
    assert_eq!(map.track("fence").unwrap().waypoints(), [[10.0, 0.0, 4.0], [18.0, 0.0, 4.0]]);
    assert_eq!(map.track("default").unwrap().waypoints(), [[25.0, 0.0, 15.0]]);
}

#[test]
fn version_1_of_traces() {
    assert_eq!(replay("tests/formats/v1/dog.trace.ron").unwrap().ticks(), 32);
}

#[test]
fn version_2_of_traces() {
    assert_eq!(replay("tests/formats/v2/pack.trace.ron").unwrap().ticks(), 81);
}

/// The snapshot in that folder restores whole, and its agents then make the calls that they made when it was taken.
fn assert_snapshot_runs_on(folder: &str, tree: &str) {
    let read = |name: &str| fs::read(format!("tests/formats/{folder}/snapshot.{name}")).unwrap();
    let text: Snapshot = serde_json::from_slice(&read("json")).unwrap();
    assert_eq!(text, postcard::from_bytes(&read("postcard")).unwrap());

    let tree = Tree::load(format!("tests/formats/{folder}/{tree}"), tasks().signatures()).unwrap();
    let mut yard = Yard { runtime: Runtime::new(tasks()), ..Yard::of(tree.clone()) };
    for kept in yard.runtime.restore(&text, &[tree]).unwrap() {
        assert!(kept.stopped().is_empty() && kept.lost_keys().is_empty(), "{kept}");
    }
    assert_eq!(
        yard.tick(20),
        String::from_utf8(read("calls")).unwrap().lines().collect::<Vec<_>>()
    );
}

#[test]
fn version_1_of_snapshots() {
    assert_snapshot_runs_on("v1", "dog.ron");
}

#[test]
fn version_2_of_snapshots() {
    assert_snapshot_runs_on("v2", "pack.ron");
}
