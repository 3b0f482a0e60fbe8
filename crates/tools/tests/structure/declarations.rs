//! Keys, events, parameters, branches and included files.

use serde_json::json;

use crate::Studio;

#[test]
fn a_type_is_read_as_it_was_written() {
    for (ty, written) in [
        (json!({"name": "Float", "initial": "2.5"}), "Float(2.5)"),
        (json!({"name": "Text", "initial": "a\"), b"}), r#"Text("a\"), b")"#),
        (json!({"name": "Vec3", "initial": "1, 0, 2"}), "Vec3(1, 0, 2)"),
        (
            json!({"name": "Enum", "variants": ["A", "B"], "initial": "B"}),
            r#"Enum(["A", "B"], "B")"#,
        ),
        (json!({"name": "Int", "list": true, "initial": "1, 2"}), "List(Int, [1, 2])"),
        (json!({"name": "Enum", "list": true, "variants": ["A"]}), r#"List(Enum(["A"]))"#),
    ] {
        let mut studio = Studio::new("Tree(Idle)");
        let text = studio.edit(json!({"op": "set_key", "name": "k", "type": ty}));
        assert_eq!(text, format!("Tree(blackboard: {{\n    \"k\": {written},\n}}, root: Idle)"));
        let file = studio.file();
        assert_eq!(file.keys[0].r#type, serde_json::from_value(ty).ok());
        assert!(file.problems.iter().all(|problem| !problem.error));
    }
}

#[test]
fn removing_undoes_adding() {
    let text = "Tree(\n    root: Idle,\n)\n";
    for (add, item) in [
        (json!({"op": "set_key", "name": "k", "type": {"name": "Int"}, "shared": true}), "keys/k"),
        (json!({"op": "set_event", "name": "a/b"}), "events/a~1b"),
        (json!({"op": "set_param", "name": "p", "direction": "Node"}), "params/p"),
        (json!({"op": "add_branch", "name": "b"}), "branches/b"),
    ] {
        let mut studio = Studio::new(text);
        assert_eq!(studio.attempt(add).unwrap().select.unwrap(), item);
        assert_eq!(studio.edit(json!({"op": "remove", "item": item})), text);
    }
    let mut studio = Studio::new(text);
    assert!(
        studio
            .edit(json!({"op": "add_include", "written": "b.ron"}))
            .contains("include: [\"b.ron\"],\n")
    );
    assert_eq!(studio.edit(json!({"op": "remove_include", "written": "b.ron"})), text);
}

#[test]
fn a_parameter_changes_a_part_at_a_time() {
    let mut studio = Studio::new(r#"Tree(params: [In("p", Float(1.0))], root: Idle)"#);
    let ty = json!({"name": "Float", "initial": "1.0"});
    let text = studio.edit(
        json!({"op": "set_param", "name": "p", "direction": "InOut", "type": ty, "doc": "D."}),
    );
    assert_eq!(
        text,
        r#"Tree(params: [InOut(name: "p", type: Float(1.0), doc: "D.")], root: Idle)"#
    );
}

#[test]
fn a_heading_outlasts_the_first_key_under_it() {
    let text = "Tree(blackboard: {\n    // Tuning.\n    \"a\": Int, // own\n    \"b\": Int,\n})";
    let edited = Studio::new(text).edit(json!({"op": "remove", "item": "keys/a"}));
    assert_eq!(edited, "Tree(blackboard: {\n    // Tuning.\n    \"b\": Int,\n})");
}

#[test]
fn renaming_reaches_the_other_files() {
    let text = r#"Tree(blackboard: {"m": Enum(["Calm"])}, root: Check("m == Calm"))"#;
    let test = r#"Tests(tree: "a.ron", cases: {"c": Case([Set("m", "Calm")])})"#;
    let mut studio = Studio::new(text).with("a.test.ron", test);
    let edited = studio
        .attempt(
            json!({"op": "rename_variant", "item": "keys/m", "variant": "Calm", "name": "Still"}),
        )
        .unwrap();
    assert_eq!(edited.text, text.replace("Calm", "Still"));
    assert_eq!(edited.others, [("a.test.ron".into(), test.replace("Calm", "Still"))]);
    let edited = Studio::new(text)
        .attempt(json!({"op": "rename", "item": "keys/m", "name": "mood"}))
        .unwrap();
    assert_eq!(
        (edited.text, edited.select.unwrap()),
        (text.replace("\"m", "\"mood"), "keys/mood".into())
    );
}

#[test]
fn a_bad_name_or_value_is_refused() {
    let key = |name, initial| json!({"op": "set_key", "name": name, "type": {"name": "Int", "initial": initial}});
    for (edit, cause) in [
        (key("a b", ""), "use letters"),
        (key("k", "1), \"x\": Int(2"), "not a value"),
        (key("k", "1], [2"), "not a value"),
        (key("other", ""), "declared in b.ron"),
        (json!({"op": "set_key", "name": "k", "type": {"name": "Int, \"x\": Int"}}), "not a type"),
        (json!({"op": "extract", "nodes": ["root"], "name": "b"}), "declared already"),
    ] {
        let studio = Studio::new(r#"Tree(include: ["b.ron"], root: Idle, branches: {"b": Idle})"#);
        let error =
            studio.with("b.ron", r#"Tree(blackboard: {"other": Int})"#).attempt(edit).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
