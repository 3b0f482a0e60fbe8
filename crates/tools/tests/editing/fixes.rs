use ronwood_tools::editing::{Fix, fixes};

use crate::Editor;

fn found(editor: &mut Editor) -> Vec<Fix> {
    editor.ask(|project, path, offset| fixes(project, path, offset..offset))
}

/// The first file after the best fix.
fn fixed(files: &[(&str, &str)]) -> String {
    let mut editor = Editor::new(files);
    let all = found(&mut editor);
    editor.after(files[0].0, &all.first().unwrap_or_else(|| panic!("{files:?}")).edits)
}

fn tree(node: &str) -> String {
    let keys = r#"{"health": Float, "mood": Enum(["Calm", "Wild"])}"#;
    format!(r#"Tree(blackboard: {keys}, branches: {{"rest": Idle}}, root: {node})"#)
}

#[test]
fn a_suggestion_is_taken() {
    for (node, expected) in [
        ("$Wiat(1)", "Wait(1)"),
        ("Wait($secnds: 1)", "Wait(seconds: 1)"),
        ("Wait(\"1 + hael$th\")", "Wait(\"1 + health\")"),
        ("Clear(r#\"$helth\"#)", "Clear(r#\"health\"#)"),
        ("Set(\"mood\", \"$Clam\")", "Set(\"mood\", \"Calm\")"),
        ("Branch(\"$rset\")", "Branch(\"rest\")"),
        ("$rest", "Branch(\"rest\")"),
        ("Wait($health)", "Wait(\"health\")"),
        ("Check(\"health $= 1\")", "Check(\"health == 1\")"),
        ("Check(\"true $and true\")", "Check(\"true && true\")"),
        ("Race([Wait(1)$ Idle])", "Race([Wait(1), Idle])"),
    ] {
        assert_eq!(fixed(&[("a.ron", &tree(node))]), tree(expected));
    }
    let test = r#"Tests(tree: "a.ron", cases: {"a": Case([ExpectCalls(["start $MoveT"])])})"#;
    assert!(fixed(&[("a.test.ron", test), ("a.ron", &tree("Idle"))]).contains("\"start MoveTo\""));
}

#[test]
fn an_example_in_a_help_is_not_offered() {
    for node in ["Check(\"$health\")", "Tell(\"a\", None, $5)", "Wait(\"health $? 1 : 2\")"] {
        assert_eq!(found(&mut Editor::new(&[("a.ron", &tree(node))])).len(), 0, "{node}");
    }
}

#[test]
fn a_missing_key_is_declared_with_the_type_that_its_uses_imply() {
    for (node, ty) in [
        ("When(\"!$k\", Idle)", "Bool"),
        ("Wait(\"$k\")", "Float"),
        ("Repeat(\"$k\", Idle)", "Int"),
        ("Check(\"$k > 3\")", "Int"),
        ("Check(\"$k > 0.5\")", "Float"),
        ("Race([Check(\"$k > 3\"), Set(\"k\", 0.5)])", "Float"),
        ("Set(\"$k\", \"'Rex'\")", "Text"),
        ("Check(\"has($k)\")", "Vec3"),
        ("Race([Check(\"has($k)\"), Set(\"k\", \"self\")])", "Entity"),
        ("Push(\"$k\", (1, 0, 0))", "List(Vec3)"),
        ("Race([Check(\"$k == Open\"), Set(\"k\", \"Shut\")])", r#"Enum(["Open", "Shut"])"#),
        ("Set(\"$k\", \"Wild\")", r#"Enum(["Calm", "Wild"])"#),
        ("Check(\"$k == mood\")", r#"Enum(["Calm", "Wild"])"#),
    ] {
        let expected = tree(&node.replace('$', "")).replace("])},", &format!("]), \"k\": {ty}}},"));
        assert_eq!(fixed(&[("a.ron", &tree(node))]), expected);
    }
}

#[test]
fn a_declaration_goes_where_it_belongs_in_the_layout_of_its_file() {
    for (before, after) in [
        ("Tree(root: $MoveTo)", r#"Tree(blackboard: {"target_location": Vec3}, root: MoveTo)"#),
        (r#"Tree(Check("$k"))"#, r#"Tree(Check("k"), {"k": Bool})"#),
        (
            r#"Tree(blackboard: {}, root: Check("$k"))"#,
            r#"Tree(blackboard: {"k": Bool}, root: Check("k"))"#,
        ),
        (
            "Tree(\r\n  // a\r\n  root: Check(\"$k\"),\r\n)",
            "Tree(\r\n  blackboard: {\"k\": Bool},\r\n  // a\r\n  root: Check(\"k\"),\r\n)",
        ),
        (
            "Tree(\n\troot: Branch(\"$nap\"),\n\tbranches: {\n\t\t\"b\": Idle, // c\n\t},\n)",
            "Tree(\n\troot: Branch(\"nap\"),\n\tbranches: {\n\t\t\"b\": Idle, // c\n\t\t\"nap\": Success,\n\t},\n)",
        ),
    ] {
        assert_eq!(fixed(&[("a.ron", before)]), after);
    }
    let test = r#"Tests(tree: "a.ron", cases: {"a": Case([Send("$Bell"), Expect("true")])})"#;
    let after = fixed(&[("a.ron", "Tree(root: Idle)"), ("a.test.ron", test)]);
    assert_eq!(after, r#"Tree(root: Idle, events: {"Bell": On(run: Success)})"#);
}

#[test]
fn a_path_that_leads_nowhere_becomes_that_of_a_similar_file() {
    let others = [
        ("parts/retreat.ron", "Tree(root: Idle)"),
        ("senses.ron", r#"Tree(blackboard: {"noise": Vec3})"#),
        ("museum.xml", "<logic></logic>"),
    ];
    let subtree = r#"Tree(root: Subtree("PATH"))"#;
    let test = r#"Tests(tree: "PATH", cases: {"a": Case([Expect("true")])})"#;
    for (name, text, wrong, right) in [
        ("a.ron", subtree, "parts/retraet.ron", "parts/retreat.ron"),
        ("a.ron", subtree, "retreat.ron", "parts/retreat.ron"),
        ("a.ron", subtree, "parts/retreat", "parts/retreat.ron"),
        ("a.ron", r#"Tree(include: ["PATH"], root: Idle)"#, "sense.ron", "senses.ron"),
        ("a.test.ron", test, "Retreat.ron", "parts/retreat.ron"),
        ("a.ron", r#"Scene(map: "PATH", actors: [Player()])"#, "musuem.xml", "museum.xml"),
    ] {
        let typed = text.replace("PATH", &format!("${wrong}"));
        let files = [&[(name, &*typed)], &others[..]].concat();
        assert_eq!(fixed(&files), text.replace("PATH", right));
    }
    let unlike = subtree.replace("PATH", "$attack.ron");
    assert_eq!(found(&mut Editor::new(&[("a.ron", &unlike), others[0]])).len(), 0);
}
