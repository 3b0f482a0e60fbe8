//! Snapshots with a right checksum and contents that no runtime would write.

use ronwood::{Error, Snapshot, Tree};
use serde_json::{Value as Json, json};

use crate::large_snapshots::running;

/// Restores a snapshot that was changed and given a checksum to match.
fn forged(forge: impl FnOnce(&mut Json)) -> Result<(), Error> {
    let text = r#"Tree(events: {"Hit": On(run: Success)}, root: Sequence([Idle]))"#;
    let mut runtime = running(&Tree::parse(text, &Default::default()).unwrap());
    let mut json = serde_json::to_value(runtime.snapshot().unwrap()).unwrap();
    forge(&mut json);
    let mut snapshot: Snapshot = serde_json::from_value(json).unwrap();
    snapshot.reseal();
    runtime.restore(&snapshot, &[]).map(drop)
}

/// Adds `times` copies of a list's last element.
fn repeat_last(list: &mut Json, times: usize) {
    let list = list.as_array_mut().unwrap();
    list.resize(list.len() + times, list.last().unwrap().clone());
}

#[track_caller]
fn damaged(cause: &str, forge: impl FnOnce(&mut Json)) {
    assert_eq!(forged(forge).unwrap_err().message(), format!("the snapshot is damaged: {cause}"));
}

#[test]
fn what_no_save_repeats_is_refused() {
    forged(|_| {}).unwrap();
    damaged("it has more trees than agents", |save| repeat_last(&mut save["trees"], 1));
    damaged("the nodes of an agent are out of order", |save| {
        repeat_last(&mut save["agents"][0]["state"]["nodes"], 1);
    });
    damaged("a tree in it is none that could have loaded", |save| {
        repeat_last(&mut save["trees"][0]["outline"]["nodes"], 1);
        repeat_last(&mut save["trees"][0]["outline"]["events"], 1);
    });
}

#[test]
fn an_outline_is_no_larger_than_a_tree() {
    damaged("a tree in it is none that could have loaded", |save| {
        let nodes = &mut save["trees"][0]["outline"]["nodes"];
        repeat_last(nodes, 65_533);
        nodes[0]["children"] = json!(65_534);
    });
}
