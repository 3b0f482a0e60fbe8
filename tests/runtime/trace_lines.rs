//! Traces written line by line, with what no recorder would write.

use ronwood::{Error, ErrorKind, Replay, Replayed};

use crate::cost::assert_linear;
use crate::many;

const IDLE: &str = "Tree(root: Idle)";

fn source(name: &str, text: &str) -> String {
    format!("Source({name:?}, {text:?})\n")
}

fn state(keys: &str, nodes: &str) -> String {
    format!(
        "State(tick: 0, ns: 0, agent: (entity: (1), runs: 0, random: (1, 1), status: None, \
         keys: [{keys}], private: [], counts: [], events: [], tags: [], nodes: [{nodes}]))\n"
    )
}

/// Replays the lines of a trace of the tree at `path`.
pub fn replay(path: &str, lines: &[String]) -> Result<Replayed, Error> {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("t.trace.ron");
    let text = format!("Trace(version: 1, tree: {path:?})\nTasks({{}})\n{}", lines.concat());
    std::fs::write(&trace, text).unwrap();
    Replay::new(trace).recorded().partial().run()
}

#[test]
fn the_path_of_the_tree_has_a_limit() {
    let path = format!("{}/t.ron", "a".repeat(5000));
    let error = replay(&path, &[source("t.ron", IDLE), state("", "")]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.message().ends_with("path is longer than the limit of 4096 bytes"), "{error}");
}

#[test]
fn one_source_does_not_stand_in_for_many_files() {
    let calls = many(100, |i| format!("Subtree(\"{i}/big.ron\")"));
    let big = format!("{IDLE}{}", " ".repeat(10_000));
    let root = source("t.ron", &format!("Tree(root: Race([{calls}]))"));
    let error = replay("t.ron", &[root, source("big.ron", &big), state("", "")]).unwrap_err();
    assert!(error.message().contains("no `Source` line of its own"), "{error}");
}

#[test]
fn each_of_many_subtrees_of_one_name_gets_its_own_source_at_a_linear_cost() {
    assert_linear(250, |count, meter| {
        let calls = many(count, |i| format!("Subtree(\"/old/{i}/s.ron\")"));
        let mut lines = vec![source("t.ron", &format!("Tree(root: Sequence([{calls}]))"))];
        let called = |i| source(&format!("{i}/s.ron"), &format!("Tree(root: Emit(\"e\", {i}))"));
        lines.extend((0..count).map(called));
        let emits = many(count, |i| format!("Emit(\"e\", Int({i}))"));
        lines.extend([state("", ""), format!("Tick(tick: 1, ns: 1, did: [{emits}])\n")]);
        assert_eq!(meter.measure(|| replay("t.ron", &lines)).unwrap().ticks(), 1);
    });
}

#[test]
fn a_key_that_a_tick_lists_many_times_is_compared_by_its_last_value_at_a_linear_cost() {
    assert_linear(500, |count, meter| {
        let tree = source("t.ron", r#"Tree(blackboard: {"l": List(Int)}, root: Idle)"#);
        let list = format!("\"l\", List([{}])", many(count, |i| format!("Int({i})")));
        let stale = "Key(\"l\", Unset), ".repeat(count);
        let mut with = |last: &str| {
            let tick = format!("Tick(tick: 1, ns: 1, did: [{stale}{last}])\n");
            let lines = [tree.clone(), state(&format!("({list})"), ""), tick];
            meter.measure(|| replay("t.ron", &lines))
        };
        assert_eq!(with(&format!("Key({list})")).unwrap().ticks(), 1);
        assert_eq!(with("").unwrap_err().kind(), ErrorKind::Mismatch);
    });
}

#[test]
fn a_state_that_holds_a_node_twice_is_damaged() {
    let node = "(node: 0, flags: 1, cursor: 0, timer: 0, words: [], values: [], state: None, \
                results: []),";
    let with = |times| replay("t.ron", &[source("t.ron", IDLE), state("", &node.repeat(times))]);
    with(1).unwrap();
    assert!(with(2).unwrap_err().message().ends_with("the nodes of its `State` are out of order"));
}

#[test]
fn a_mistake_in_the_long_line_of_tasks_has_its_column() {
    let folder = tempfile::tempdir().unwrap();
    let trace = folder.path().join("t.trace.ron");
    std::fs::write(&trace, "Trace(version: 1, tree: \"t.ron\")\nTasks({\u{a0}})\n").unwrap();
    let error = Replay::new(trace).recorded().run().unwrap_err();
    assert!(error.message().ends_with("at column 8: this is a non-breaking space"), "{error}");
}
