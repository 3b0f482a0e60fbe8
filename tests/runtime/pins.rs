//! What stored files depend on, and so no release may change. Every number here is that of the
//! first release.

use std::fs;
use std::path::{Path, PathBuf};

use ronwood::{Output, Runtime, Signatures, Spawn, Tasks, Tree};
use serde_json::Value as Json;

use crate::kennel::{DT, Yard, tasks};

/// FNV-1a.
fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

fn files_in(folder: &str) -> Vec<PathBuf> {
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    files.sort();
    files
}

/// The nodes in the order of their ids, each with its hashes, and the hashes of the whole tree.
fn fingerprint(snapshot: &Json) -> String {
    snapshot["trees"][0]["outline"].to_string().replace('"', "")
}

#[test]
fn the_files_of_version_1_are_never_changed() {
    let bytes = files_in("tests/formats/v1").into_iter().flat_map(|file| fs::read(file).unwrap());
    assert_eq!(digest(&bytes.collect::<Vec<_>>()), 8_096_977_651_788_608_079);
}

#[test]
fn a_tree_with_every_node_has_the_ids_and_the_fingerprint_that_its_snapshot_holds() {
    let stored = serde_json::from_slice(&fs::read("tests/formats/v1/snapshot.json").unwrap());
    let yard = Yard::of(Tree::load("tests/formats/v1/dog.ron", tasks().signatures()).unwrap());
    let today = serde_json::to_value(yard.runtime.snapshot().unwrap()).unwrap();
    assert_eq!(fingerprint(&today), fingerprint(&stored.unwrap()));
}

#[test]
fn the_random_conformance_trees_keep_their_ids_and_fingerprints() {
    let signatures = Signatures::load("tests/conformance/random/tasks.ron").unwrap();
    let mut tasks = Tasks::<crate::kennel::Kennel>::new();
    for task in signatures.iter().cloned() {
        match task.is_instant() {
            true => tasks.instant(task, |_, _| true),
            false => tasks.lasting(task, crate::kennel::Nap),
        };
    }
    let is_tree = |file: &&Path| {
        let stem = file.file_stem().unwrap().to_string_lossy();
        stem.starts_with("random_") && !stem.ends_with(".test")
    };
    let files = files_in("tests/conformance/random");
    let all = files.iter().map(PathBuf::as_path).filter(is_tree).map(|file| {
        let mut runtime = Runtime::new(tasks.clone());
        runtime.spawn(&Tree::load(file, &signatures).unwrap(), Spawn::new()).unwrap();
        fingerprint(&serde_json::to_value(runtime.snapshot().unwrap()).unwrap())
    });
    let all: Vec<_> = all.collect();
    assert_eq!((all.len(), digest(all.concat().as_bytes())), (60, 13_888_445_973_341_184_310));
}

#[test]
fn every_kind_of_random_draw_stays_the_same() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"scent": Float}, root: Sequence([
            RandomSelector([Emit("a"), Emit("b"), Sequence([Emit("c"), Failure])], [1, 2, 3]),
            Selector([Sequence([Chance(0.5), Emit("!")]), Success]),
            Sniff(1, "scent"),
            Emit("=", "floor(scent * 100)"),
            Wait(0.3, 0.3),
        ]))"#,
    );
    let mut drawn = String::new();
    for _ in 0..30 {
        yard.runtime.tick(DT, &mut yard.game).unwrap();
        for output in yard.runtime.drain() {
            let Output::Emit { name, value, .. } = output else { panic!("{output:?}") };
            drawn += &if value.is_set() { format!("{name}{value}") } else { name.to_string() };
        }
        drawn.push('.');
    }
    assert_eq!(drawn, "cb=74...b!=6...cb!=1.....cb!=90..cb=28.......a=88.......b=50..ca=68.");
}
