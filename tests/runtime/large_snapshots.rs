//! A restore costs in proportion to the snapshot.

use std::time::Duration;

use ronwood::{Output, Runtime, Snapshot, Spawn, Status, Tasks, Tree};
use serde_json::json;

use crate::cost::assert_linear;
use crate::many;

/// A runtime with one agent, after one tick.
pub fn running(tree: &Tree) -> Runtime<()> {
    let mut runtime = Runtime::new(Tasks::new());
    runtime.spawn(tree, Spawn::new()).unwrap();
    runtime.tick(Duration::from_millis(100), &mut ()).unwrap();
    runtime
}

#[test]
fn many_private_keys_come_back_to_their_own_subtrees_at_a_linear_cost() {
    assert_linear(250, |count, meter| {
        let last = count - 1;
        let keys = many(count, |i| format!("\"k{i}\": Int"));
        let sets = many(count, |i| format!("Set(\"k{i}\", \"base + {i}\")"));
        let called = format!(
            r#"Tree(params: [In("base", Int)], blackboard: {{{keys}}},
                root: Sequence([{sets}, Wait(0.1), Log("{{k0}} {{k{last}}}")]))"#
        );
        let main =
            r#"Tree(root: Parallel([Subtree("s", {"base": 1}), Subtree("s", {"base": 1000})]))"#;
        let read = |path: &std::path::Path| Ok(if path == "s" { &called } else { main }.into());
        let mut runtime = running(&Tree::load_from("t", &Default::default(), read).unwrap());
        meter.measure(|| runtime.restore(&runtime.snapshot().unwrap(), &[])).unwrap();
        runtime.tick(Duration::from_millis(100), &mut ()).unwrap();
        let line = |output| if let Output::Log { text, .. } = output { Some(text) } else { None };
        let expected = [1, 1000].map(|base| format!("{base} {}", base + last));
        assert_eq!(
            runtime.drain().filter_map(line).map(|text| text.to_string()).collect::<Vec<_>>(),
            expected
        );
    });
}

#[test]
fn many_computed_tags_all_cool_after_a_restore_of_linear_cost() {
    assert_linear(1000, |count, meter| {
        let text = r#"Tree(blackboard: {"t": Text}, root: Cooldown(0, Success, true, Expr("t")))"#;
        let mut runtime = running(&Tree::parse(text, &Default::default()).unwrap());
        let mut json = serde_json::to_value(runtime.snapshot().unwrap()).unwrap();
        let tags = (0..count).map(|tag| json!([tag.to_string(), 9_000_000_000_u64]));
        json["agents"][0]["state"]["tags"] = tags.collect();
        let mut snapshot: Snapshot = serde_json::from_value(json).unwrap();
        snapshot.reseal();
        let agent = meter.measure(|| runtime.restore(&snapshot, &[])).unwrap()[0].agent();
        let with = |tag: usize| {
            runtime.set(agent, "t", tag.to_string().as_str()).unwrap();
            runtime.tick(Duration::ZERO, &mut ()).unwrap();
            runtime.status(agent).unwrap().unwrap()
        };
        let expected = [Status::Failure, Status::Failure, Status::Success];
        assert_eq!([0, count - 1, count].map(with), expected);
    });
}

/// Restores an agent of each of many trees onto edits of them. `paths` gives a tree's path before
/// and after.
fn assert_edited_trees_restore_linearly(paths: fn(usize) -> [String; 2]) {
    assert_linear(200, |count, meter| {
        let trees = |version: usize| {
            let load = move |index| {
                let text = format!("Tree(root: Log(\"{index} v{version}\"))");
                let read = |_: &std::path::Path| Ok(text.clone().into());
                Tree::load_from(&paths(index)[version], &Default::default(), read).unwrap()
            };
            (0..count).map(load).collect::<Vec<_>>()
        };
        let mut old = Runtime::<()>::new(Tasks::new());
        trees(0).iter().for_each(|tree| _ = old.spawn(tree, Spawn::new()).unwrap());
        let (mut new, edited) = (Runtime::<()>::new(Tasks::new()), trees(1));
        meter.measure(|| new.restore(&old.snapshot().unwrap(), &edited)).unwrap();
        new.tick(Duration::ZERO, &mut ()).unwrap();
        let line = |output| if let Output::Log { text, .. } = output { Some(text) } else { None };
        let lines: Vec<_> = new.drain().filter_map(line).map(|text| text.to_string()).collect();
        assert_eq!(lines, (0..count).map(|index| format!("{index} v1")).collect::<Vec<_>>());
    });
}

#[test]
fn many_trees_are_found_by_their_paths_at_a_linear_cost() {
    assert_edited_trees_restore_linearly(|index| [0, 1].map(|_| format!("{index}/ai.ron")));
}

#[test]
fn many_trees_of_a_project_that_has_moved_are_found_at_a_linear_cost() {
    assert_edited_trees_restore_linearly(|index| {
        ["old", "new"].map(|root| format!("/{root}/{index}/ai.ron"))
    });
}
