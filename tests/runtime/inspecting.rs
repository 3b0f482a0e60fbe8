//! Looking at trees and agents, and observations as data.

use std::path::Path;

use ronwood::{Activity, ErrorKind, Observed, Reason, Spawn, Status, Tree, Value};

use crate::kennel::{Yard, tasks};

const MAIN: &str = r#"Tree(
    blackboard: {"greeted": Bool, "cat": Bool, "bone": Vec3},
    shared: {"hungry": Bool(true)},
    branches: {"fetch": Subtree("fetch.ron")},
    root: Priority([
        When("cat", Fetch("bone")),
        Pause("greeted", Nap, Claim("bowl", [4], Outro(Branch("fetch"), Wait(1)))),
    ]),
)"#;
const SUBTREE: &str = r#"Tree(blackboard: {"tries": Int(2)}, root: Fetch("vec3(tries, 0, 0)"))"#;

fn yard() -> Yard {
    let read = |path: &Path| Ok(if path == "fetch.ron" { SUBTREE } else { MAIN }.into());
    Yard::of(Tree::load_from("dog.ron", tasks().signatures(), read).unwrap())
}

fn running(yard: &Yard, wanted: Activity) -> Vec<&str> {
    let nodes = yard.runtime.inspect(yard.dog).unwrap().running();
    nodes.filter(|&(_, activity)| activity == wanted).map(|(node, _)| node.name()).collect()
}

#[test]
fn a_tree_lists_its_nodes_with_their_places() {
    let tree = yard().tree;
    let root = tree.node(0).unwrap();
    assert_eq!((root.to_string(), root.parent()), ("Priority at dog.ron:5:11".into(), None));
    assert_eq!(root.children().map(|it| it.name()).collect::<Vec<_>>(), ["When", "Pause"]);
    let inner = tree.nodes().find(|node| node.file() == "fetch.ron").unwrap();
    assert_eq!((inner.line_and_column(), inner.text()), ((1, 43), r#"Fetch("vec3(tries, 0, 0)")"#));
    assert!(inner.is_task() && !root.is_task());
    assert_eq!(inner.parent().unwrap().branches().collect::<Vec<_>>(), ["fetch"]);
    assert!(tree.nodes().enumerate().all(|(index, node)| node.index() == index));
    assert_eq!(tree.node(tree.nodes().len()), None);
}

#[test]
fn an_agent_shows_its_nodes_keys_tickets_and_claims() {
    let mut yard = yard();
    yard.tick(2);
    let hash = yard.runtime.state_hash();
    let dog = yard.runtime.inspect(yard.dog).unwrap();
    assert_eq!(
        running(&yard, Activity::Active),
        ["Priority", "Pause", "Claim", "Outro", "Subtree", "Fetch"]
    );
    let tickets: Vec<_> = dog.tickets().map(|(node, ticket)| (node.name(), ticket)).collect();
    assert_eq!(tickets, [("Fetch", yard.game.tickets[0])]);
    let key = |name| dog.keys().find(|key| key.name == name).unwrap();
    assert_eq!(
        (key("tries").value, key("tries").subtree.unwrap().name()),
        (Value::Int(2), "Subtree")
    );
    assert!(key("hungry").is_shared && !key("cat").is_shared && key("cat").subtree.is_none());
    assert_eq!(dog.keys().count(), 5);
    let claim = dog.claims().next().unwrap();
    assert_eq!((claim.pool.as_str(), claim.element), ("bowl", Value::Int(4)));
    assert_eq!(yard.runtime.state_hash(), hash);

    yard.set("greeted", true);
    yard.tick(1);
    assert_eq!(running(&yard, Activity::Active), ["Priority", "Pause", "Nap"]);
    assert_eq!(running(&yard, Activity::SetAside), ["Claim", "Outro", "Subtree", "Fetch"]);
    assert_eq!(yard.runtime.inspect(yard.dog).unwrap().tickets().count(), 1);

    yard.set("greeted", false);
    yard.tick(1);
    yard.set("cat", true);
    yard.tick(1);
    assert_eq!(running(&yard, Activity::WindingDown), ["Pause", "Claim", "Outro"]);
    assert_eq!(running(&yard, Activity::Active), ["Priority", "Wait"]);

    let gone = yard.runtime.spawn(&yard.tree, Spawn::new()).unwrap();
    yard.runtime.despawn(gone, &mut yard.game).unwrap();
    assert_eq!(yard.runtime.inspect(gone).unwrap_err().kind(), ErrorKind::Stale);
}

#[test]
fn an_observation_is_data() {
    let mut yard = yard();
    yard.runtime.observe(yard.dog, true).unwrap();
    yard.set("cat", true);
    yard.tick(2);
    yard.runtime.finish(yard.game.tickets[0], true).unwrap();
    yard.tick(1);
    let all: Vec<_> = yard.runtime.observations().collect();
    let seen = |node: Option<&str>, is_it: fn(Observed<'_>) -> bool| {
        all.iter().any(|it| it.node().map(|node| node.name()) == node && is_it(it.what()))
    };
    assert!(seen(None, |it| matches!(
        it,
        Observed::Wrote { key: "cat", value: Value::Bool(true), .. }
    )));
    assert!(seen(Some("Fetch"), |it| it == Observed::Failed(Reason::Unset("bone"))));
    assert!(seen(Some("Claim"), |it| matches!(
        it,
        Observed::Granted { pool: "bowl", element: Value::Int(4), .. }
    )));
    assert!(seen(Some("Fetch"), |it| matches!(it, Observed::TaskInput { port: "at", .. })));
    assert!(seen(Some("Fetch"), |it| matches!(
        it,
        Observed::TaskEnded { result: Some(Status::Success), .. }
    )));
    assert!(!seen(Some("Wait"), |it| it == Observed::Succeeded));
}

#[test]
fn an_edit_of_a_list_is_observed_as_a_write() {
    let mut yard = Yard::new(
        r#"Tree(blackboard: {"l": List(Int)}, root: Sequence([Push("l", 1), Push("l", 2), Remove("l", 1)]))"#,
    );
    yard.runtime.observe(yard.dog, true).unwrap();
    yard.tick(1);
    let writes = yard.runtime.observations().filter_map(|it| match it.what() {
        Observed::Wrote { value, .. } => Some(value.to_string()),
        _ => None,
    });
    assert_eq!(writes.collect::<Vec<_>>(), ["[1]", "[1, 2]", "[2]"]);
}
