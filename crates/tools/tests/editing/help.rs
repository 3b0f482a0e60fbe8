use ronwood::Signatures;
use ronwood::tools::{BUILT_INS, FUNCTIONS};
use ronwood_tools::editing::{hover, signature_help};

use crate::Editor;

const TASKS: &str = r#"Tasks({"Dig": Task(doc: "Digs *deep*.", ports: [In("depth", Float(2), "level", "How far.")])})"#;

const TREE: &str = r#"// A miner.
Tree(
    blackboard: {
        // The game writes these.
        "seen": Bool,
        "level": Float(3), // in <metres>
    },
    root: Sequence([NODE, Branch("work")]),
    branches: {
        // The day's work.
        "work": Sequence([Set("level", "level + 1"), Dig]),
    },
)"#;

fn in_tree(node: &str) -> Editor {
    Editor::new(&[("tasks.ron", TASKS), ("tree.ron", &TREE.replace("NODE", node))])
}

fn said(mut editor: Editor) -> String {
    editor.ask(hover).map(|hover| hover.markdown).unwrap_or_default()
}

#[test]
fn a_key_shows_its_type_its_comments_its_writers_and_its_readers() {
    let expected = "```ron\n\"level\": Float(3)\n```\n\nin \\<metres\\>\n\n\
        Under the comment: The game writes these.\n\n\
        **Written by**\n- `Set` in `work`, tree.ron:11\n\n\
        **Read by**\n- `Wait` in `root`, tree.ron:8\n- `Set` in `work`, tree.ron:11\n\
        - `Dig`, by default, in `work`, tree.ron:11";
    assert_eq!(said(in_tree("Wait(\"2 * le$vel\")")), expected);
}

#[test]
fn a_task_shows_its_ports_and_its_doc_stays_text() {
    let port = "`depth`: `In Float(2.0)`. How far. Left out, it uses the key `level`.";
    let task = format!("```ron\nDig(depth?) // lasting task\n```\n\nDigs \\*deep\\*.\n\n- {port}");
    assert_eq!(said(in_tree("D$ig(1)")), task);
    assert_eq!(said(in_tree("Dig(de$pth: 1)")), port);
    assert_eq!(said(Editor::new(&[("tasks.ron", &TASKS.replace("\"Dig\"", "\"D$ig\""))])), task);
}

#[test]
fn every_node_shows_its_rules_and_every_function_its_meaning() {
    let tasks = Signatures::standard();
    for node in BUILT_INS.iter().filter(|node| tasks.get(node.name).is_none()) {
        let text = said(in_tree(&format!("${}", node.name)));
        assert!(text.contains("**Rules:** ") && !text.contains("]("), "{}: {text}", node.name);
    }
    for (name, ..) in FUNCTIONS.iter().filter(|function| function.0 != "Entity") {
        let text = said(in_tree(&format!("Check(\"${name}(1)\")")));
        assert!(text.starts_with(&format!("```ron\n{name}(")) && !text.ends_with("```"), "{text}");
    }
}

#[test]
fn branches_arguments_steps_actions_and_paths_have_help() {
    assert!(said(in_tree("Branch(\"wo$rk\")")).contains("The day's work."));
    assert!(said(in_tree("Wait(sec$onds: 1)")).starts_with("`seconds`: `Float`."));
    assert_eq!(said(in_tree("Wait($1)")), "");
    let tree = ("tree.ron", "// A miner.\nTree(root: Idle)");
    let test = |text| said(Editor::new(&[tree, ("a.test.ron", text)]));
    let step = test(r#"Tests(tree: "tree.ron", setup: [R$un(1)], cases: {})"#);
    assert!(step.starts_with("```ron\nRun(seconds)\n```\n\nTicks until"), "{step}");
    assert_eq!(test(r#"Tests(tree: "tr$ee.ron", cases: {})"#), "A miner.");
    assert!(test(r#"Tests(tr$ee: "tree.ron", cases: {})"#).starts_with("The tree's path"));
    let rule = test(r#"Tests(tree: "tree.ron", properties: {"p": Al$ways(true)})"#);
    assert!(rule.starts_with("```ron\nAlways(cond)\n```\n\n`cond` holds after every"), "{rule}");
    let scene = r#"Scene(actors: [Player(at: (0, 0, 0))], script: [At(1, "player", St$op)])"#;
    assert!(said(Editor::new(&[("s.ron", scene)])).ends_with("Ends the walk"));
}

/// The usage, with the active parameter in angle brackets.
fn signature(mut editor: Editor) -> String {
    let help = editor.ask(signature_help).unwrap();
    let mut usage = help.usage;
    if let Some((place, _)) = help.active.map(|active| &help.parameters[active]) {
        usage.insert(place.end, '>');
        usage.insert(place.start, '<');
    }
    usage
}

#[test]
fn signature_help_follows_the_cursor_through_half_typed_calls() {
    for (node, expected) in [
        ("Wait($", "Wait(<seconds>, jitter?)"),
        ("Wait(1, $)", "Wait(seconds, <jitter?>)"),
        ("Wait(jitter: $)", "Wait(seconds, <jitter?>)"),
        ("Wait(jitter: 1, $)", "Wait(<seconds>, jitter?)"),
        ("Wait(1, 2, $)", "Wait(seconds, jitter?)"),
        ("When(\"seen\", Wa$it(1))", "When(cond, <child>, until?)"),
        ("MoveTo((1, $", "MoveTo(<target?>"),
        ("Dig($)", "Dig(<depth?>)"),
        ("Wait(\"clamp(level, min(1, 2), $", "clamp(number, low, <high>)"),
        ("Wait(\"min(1, 2) + $\")", "Wait(<seconds>, jitter?)"),
        ("Emit(\"min($\")", "Emit(<name>, value?)"),
    ] {
        let found = signature(in_tree(node));
        assert!(found.starts_with(expected), "{node}: {found}");
    }
    let sub = ("sub.ron", r#"Tree(params: [In("a", Int), In("b", Int(1))], root: Idle)"#);
    let caller = ("tree.ron", r#"Tree(root: Subtree("sub.ron", {"b": $}))"#);
    assert_eq!(signature(Editor::new(&[sub, caller])), "sub.ron(a, <b?>)");
    let test = ("a.test.ron", r#"Tests(tree: "sub.ron", setup: [RunUntil("a > 1", $"#);
    assert_eq!(signature(Editor::new(&[sub, test])), "RunUntil(cond, <within>)");
}
