//! Included files, and nodes as parameters.

use std::path::Path;

use ronwood::tools::model_of;
use ronwood::{ErrorKind, Replay, Runtime, Spawn, Tasks, Tree};

use crate::accepted::{behaviour, run};
use crate::load;

fn sound(files: &[(&str, &str)]) -> Tree {
    let tree = load(files).unwrap();
    assert_eq!(tree.warnings().first().map(ToString::to_string), None);
    tree
}

const GUARD: [(&str, &str); 5] = [
    (
        "ai/guard.ron",
        r#"Tree(
            include: ["parts/ears.ron", "parts/eyes.ron"],
            blackboard: {"name": Text("Rex")},
            branches: {"bark": Log("{name} barks")},
            root: Sequence([Branch("look"), Emit("e", "alarm + count(Sound)")]),
        )"#,
    ),
    (
        "ai/parts/ears.ron",
        r#"Tree(include: ["base.ron"], events: {"Sound": On(payload: Int, run: Branch("hear"))},
            branches: {"hear": Set("alarm", "alarm + event")})"#,
    ),
    (
        "ai/parts/eyes.ron",
        r#"Tree(include: ["../parts/base.ron", "../guard.ron", "eyes.ron"],
            branches: {"look": Subtree("turn.ron", {"then": Branch("bark")}), "spare": Idle})"#,
    ),
    (
        "ai/parts/base.ron",
        r#"Tree(blackboard: {"alarm": Int(10), "spare": Int}, shared: {"threat": Vec3}, root: Subtree("absent.ron"))"#,
    ),
    (
        "ai/parts/turn.ron",
        r#"Tree(params: [Node("then")], root: Sequence([Log("turns"), Branch("then")]))"#,
    ),
];

#[test]
fn included_files_are_merged_once_each_and_see_the_names_of_their_includer() {
    let tree = sound(&GUARD);
    assert_eq!(run(&tree, &[("Sound", 5.into())]), ["turns", "Rex barks", "16"]);
    let keys: Vec<_> = tree.keys().map(|(name, _)| name).collect();
    assert_eq!(keys, ["alarm", "spare", "threat", "name"]);
    assert!(model_of(&tree).keys[2].shared);
    assert_eq!(tree.files().collect::<Vec<_>>(), GUARD.map(|file| Path::new(file.0)));
}

#[test]
fn a_node_keeps_the_place_where_it_is_written() {
    let tree = sound(&GUARD);
    let model = model_of(&tree);
    let place = |node: usize| model.place(node as u32).replace('\\', "/");
    let files: Vec<_> = (0..model.nodes.len())
        .map(|node| place(node).split(".ron").next().unwrap().to_owned())
        .collect();
    let expected =
        ["guard", "parts/eyes", "parts/turn", "parts/turn", "guard", "guard", "parts/ears"];
    assert_eq!(files, expected.map(|file| format!("ai/{file}")));
    assert_eq!(model.nodes[4].labels, ["then", "bark"]);
}

#[test]
fn moving_declarations_to_an_included_file_keeps_the_fingerprint() {
    let declarations =
        r#"blackboard: {"n": Int}, events: {"E": On(run: Clear("n"))}, branches: {"b": Wait("n")}"#;
    let whole = format!(r#"Tree({declarations}, root: Branch("b"))"#);
    let part = format!("Tree({declarations})");
    let split = [("t.ron", r#"Tree(include: ["p.ron"], root: Branch("b"))"#), ("p.ron", &part)];
    assert_eq!(behaviour(&sound(&split)), behaviour(&sound(&[("t.ron", &whole)])));
}

#[test]
fn a_subtree_has_its_own_copy_of_what_it_includes() {
    let tree = sound(&[
        (
            "t.ron",
            r#"Tree(include: ["count.ron"], root: Sequence([
                Branch("up"), Subtree("s.ron"), Subtree("count.ron"), Branch("up"),
            ]))"#,
        ),
        ("s.ron", r#"Tree(include: ["count.ron"], root: Sequence([Set("n", 7), Branch("up")]))"#),
        (
            "count.ron",
            r#"Tree(blackboard: {"n": Int}, branches: {"up": Sequence([Set("n", "n + 1"), Log("{n}")])},
                root: Sequence([Branch("up"), Subtree("end.ron")]))"#,
        ),
        ("end.ron", r#"Tree(root: Log("end"))"#),
    ]);
    assert_eq!(run(&tree, &[]), ["1", "8", "1", "end", "2"]);
}

const TWICE: (&str, &str) = (
    "twice.ron",
    r#"Tree(params: [Node("body")], blackboard: {"n": Int(100)}, branches: {"step": Set("n", "n + 1")},
        root: Sequence([Branch("body"), Branch("step"), Branch("body")]))"#,
);

#[test]
fn a_node_that_is_passed_on_sees_the_keys_and_branches_of_the_file_that_it_is_written_in() {
    let main = r#"Tree(blackboard: {"n": Int}, branches: {"step": Set("n", "n + 1")},
        root: Subtree("via.ron", {"by": "n * 10", "inner": Sequence([Branch("step"), Log("{n}")])}))"#;
    let via = r#"Tree(params: [In("by", Int), Node("inner")], root: Subtree("twice.ron", {
        "body": Sequence([Subtree("twice.ron", {"body": Branch("inner")}), Log("{by}")]),
    }))"#;
    let tree = sound(&[("t.ron", main), ("via.ron", via), TWICE]);
    assert_eq!(run(&tree, &[]), ["1", "2", "20", "3", "4", "40"]);
}

#[test]
fn a_node_that_a_handler_passes_reads_its_payload() {
    let main = r#"Tree(
        events: {"A": On(payload: Int, run: Branch("tell")), "B": On(payload: Text, run: Branch("tell"))},
        branches: {"tell": Subtree("twice.ron", {"body": Log("{event}")})},
        root: Subtree("twice.ron", {"body": Idle}),
    )"#;
    let tree = sound(&[("t.ron", main), TWICE]);
    assert_eq!(run(&tree, &[("A", 1.into()), ("B", "b".into())]), ["1", "1", "b", "b"]);
}

#[test]
fn alone_a_node_parameter_succeeds_and_causes_no_warning() {
    let text = r#"Tree(params: [Node(name: "body", doc: "Anything.")], root: Priority([
        Branch("body"), Sequence([Branch("body"), Log("never")]),
    ]))"#;
    assert!(run(&sound(&[("t.ron", text)]), &[]).is_empty());
    let then = r#"Tree(params: [Node("body")], root: Sequence([Branch("body"), Log("then")]))"#;
    assert_eq!(run(&sound(&[("t.ron", then)]), &[]), ["then"]);
}

#[test]
fn a_trace_replays_from_its_own_copy_of_the_included_files() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("ai/parts")).unwrap();
    GUARD.iter().for_each(|(path, text)| std::fs::write(folder.path().join(path), text).unwrap());
    let mut runtime = Runtime::new(Tasks::<()>::new());
    let tree = Tree::load(folder.path().join(GUARD[0].0), runtime.signatures()).unwrap();
    let (agent, trace) =
        (runtime.spawn(&tree, Spawn::new()).unwrap(), folder.path().join("a.trace.ron"));
    runtime.record(agent, &trace).unwrap();
    runtime.send(agent, "Sound", 5).unwrap();
    runtime.tick(std::time::Duration::from_millis(100), &mut ()).unwrap();
    runtime.stop_recording(agent).unwrap();

    std::fs::write(folder.path().join(GUARD[1].0), GUARD[1].1.replace("alarm + event", "0"))
        .unwrap();
    assert_eq!(Replay::new(&trace).run().unwrap_err().kind(), ErrorKind::Mismatch);
    std::fs::remove_dir_all(folder.path().join("ai")).unwrap();
    assert_eq!(Replay::new(&trace).recorded().run().unwrap().ticks(), 1);
}
