//! Adding, moving and removing nodes.

use std::path::Path;

use ronwood_tools::structure;
use serde_json::json;

use crate::{PATH, Studio, assert_edit, tree};

const COMMENTED: &str = "Race([\n    // First.\n    Idle,\n    Wait(1), // second\n    Yield,\n])";

#[test]
fn a_tree_that_is_built_edit_by_edit_reads_as_if_typed() {
    let mut studio = Studio::new(&structure::new_tree());
    let (first, child) = ("root/children/0", "root/children/0/child");
    for edit in [
        json!({"op": "wrap", "nodes": ["root"], "name": "Priority"}),
        json!({"op": "add", "ron": "When", "place": {"before": first}}),
        json!({"op": "add", "ron": "MoveTo", "place": {"into": first}}),
        json!({"op": "set_key", "name": "noise", "type": {"name": "Vec3"}}),
        json!({"op": "set_argument", "node": first, "name": "cond", "value": "has(noise)"}),
        json!({"op": "set_argument", "node": child, "name": "target", "value": "noise"}),
        json!({"op": "add", "ron": r#"Clear("noise")"#, "place": {"after": child}}),
        json!({"op": "extract", "nodes": [child], "name": "look"}),
        json!({"op": "set_event", "name": "Sound", "payload": {"name": "Vec3"}}),
        json!({"op": "add", "ron": r#"Set("noise", "event")"#, "place": {"replace": "events/Sound"}}),
        json!({"op": "set_comment", "target": first, "text": "Noise comes first."}),
        json!({"op": "set_comment", "target": "keys/noise", "text": "the last one heard"}),
        json!({"op": "set_comment", "target": "", "text": "A dog."}),
    ] {
        studio.edit(edit);
    }
    let expected = r#"// A dog.
Tree(
    blackboard: {
        "noise": Vec3, // the last one heard
    },

    events: {
        "Sound": On(payload: Vec3, run: Set("noise", "event")),
    },

    root: Priority([
        // Noise comes first.
        When("has(noise)", Branch("look")),
        Idle,
    ]),

    branches: {
        "look": Sequence([
            MoveTo("noise"),
            Clear("noise"),
        ]),
    },
)
"#;
    assert_eq!(studio.text(), expected);
    assert!(studio.file().problems.is_empty());
}

#[test]
fn comments_go_where_their_node_goes() {
    let (first, second) = ("root/children/0", "root/children/1");
    for (edit, after) in [
        (
            json!({"op": "reorder", "node": first, "by": 9}),
            "Race([\n    Wait(1), // second\n    Yield,\n    // First.\n    Idle,\n])",
        ),
        (json!({"op": "delete", "nodes": [second, first]}), "Race([\n    Yield,\n])"),
        (
            json!({"op": "duplicate", "nodes": [second]}),
            &COMMENTED.replace("    Yield", "    Wait(1), // second\n    Yield"),
        ),
        (
            json!({"op": "wrap", "nodes": [first], "name": "Invert"}),
            &COMMENTED.replace(
                "    // First.\n    Idle,",
                "    Invert(\n        // First.\n        Idle,\n    ),",
            ),
        ),
    ] {
        assert_edit(COMMENTED, edit, after);
    }
}

#[test]
fn unwrapping_undoes_wrapping() {
    for (name, nodes) in
        [("Sequence", vec![0, 1]), ("Pause", vec![0]), ("Utility", vec![1, 2]), ("Repeat", vec![2])]
    {
        let mut studio = Studio::new(&tree(COMMENTED));
        let nodes: Vec<_> = nodes.iter().map(|at| format!("root/children/{at}")).collect();
        let wrapped = studio.attempt(json!({"op": "wrap", "nodes": nodes, "name": name})).unwrap();
        assert_eq!(studio.edit(json!({"op": "unwrap", "node": wrapped.select})), tree(COMMENTED));
    }
}

#[test]
fn what_is_copied_pastes_with_its_comments_and_the_files_own_layout() {
    let nodes = ["root/children/1".into(), "root/children/0".into()];
    let ron =
        structure::copy(&mut Studio::new(&tree(COMMENTED)).0, Path::new(PATH), &nodes).unwrap();
    assert_eq!(ron, "// First.\nIdle,\nWait(1), // second\n");
    let mut studio = Studio::new("\u{feff}Tree(\r\n\troot :  Race([\r\n\t\tYield\r\n\t])\r\n)");
    let ron = format!("Sequence([\n{ron}])");
    let text = studio.edit(json!({"op": "add", "ron": ron, "place": {"into": "root"}}));
    let added = "\t\tSequence([\r\n\t\t\t// First.\r\n\t\t\tIdle,\r\n\t\t\tWait(1), // second\r\n\t\t]),\r\n";
    assert_eq!(
        text,
        format!("\u{feff}Tree(\r\n\troot :  Race([\r\n\t\tYield,\r\n{added}\t])\r\n)")
    );
}

#[test]
fn a_string_that_spans_lines_is_not_indented_anew() {
    let mut studio = Studio::new("Tree(\n    root: Log(\"a\n  b\"),\n)\n");
    assert!(
        studio
            .edit(json!({"op": "wrap", "nodes": ["root"], "name": "Race"}))
            .contains("\"a\n  b\"")
    );
}

#[test]
fn weights_scores_and_cases_stay_with_their_children() {
    let random = "RandomSelector([Idle, Yield], [3, 5])";
    let up = |slot| json!({"op": "reorder", "node": format!("root/{slot}/1"), "by": -1});
    assert_edit(random, up("children"), "RandomSelector([Yield, Idle], [5, 3])");
    assert_edit(
        random,
        json!({"op": "delete", "nodes": ["root/children/0"]}),
        "RandomSelector([Yield], [5])",
    );
    assert_edit(
        random,
        json!({"op": "add", "ron": "Success", "place": {"into": "root"}}),
        "RandomSelector([Idle, Yield, Success], [3, 5, 1])",
    );
    assert_edit(
        "Utility([(1, Idle), (\"a\", Yield)])",
        up("options"),
        "Utility([(\"a\", Yield), (1, Idle)])",
    );
    assert_edit("Switch(1, {1: Idle, 2: Yield})", up("cases"), "Switch(1, {2: Yield, 1: Idle})");
}

#[test]
fn a_new_case_takes_a_variant_that_has_none() {
    let text = r#"Tree(blackboard: {"m": Enum(["A", "B"])}, root: Switch("m", {"A": Idle}))"#;
    let edited = Studio::new(text).edit(json!({"op": "duplicate", "nodes": ["root/cases/0"]}));
    assert_eq!(edited, text.replace("Idle", r#"Idle, "B": Idle"#));
}

#[test]
fn a_missing_node_is_reported_and_can_be_filled() {
    let mut studio = Studio::new(&tree("Finally(Idle, Success)"));
    for (id, left, message) in [
        ("root/child", "Finally(cleanup: Success)", "`Finally` is missing `child`"),
        ("root", "None", "a node is missing here"),
    ] {
        let (before, ron) =
            (studio.text(), structure::copy(&mut studio.0, Path::new(PATH), &[id.into()]));
        assert_eq!(studio.edit(json!({"op": "delete", "nodes": [id]})), tree(left));
        assert_eq!(studio.file().problems[0].message, message);
        assert_eq!(
            studio.edit(json!({"op": "add", "ron": ron.unwrap(), "place": {"into": id}})),
            before
        );
    }
}

#[test]
fn a_node_changes_its_kind_and_keeps_what_fits() {
    let change = |name| json!({"op": "change", "node": "root", "name": name});
    assert_edit(COMMENTED, change("Selector"), &COMMENTED.replace("Race", "Selector"));
    assert_edit("Timeout(3, Idle, true)", change("Cooldown"), "Cooldown(3, Idle)");
    assert_edit("When(\"a\", Idle)", change("If"), "If(\"a\", Idle)");
    assert_edit("Wiat(1)", change("Wait"), "Wait(1)");
}

#[test]
fn only_the_declaration_that_was_formatted_is_formatted_again() {
    let text = "Tree(\n    blackboard:{\"a\":Bool},\n    root: Race([Idle]),\n)\n";
    let long = format!("Log(\"{}\")", "x".repeat(80));
    let edited =
        Studio::new(text).edit(json!({"op": "add", "ron": long, "place": {"into": "root"}}));
    assert_eq!(edited, text.replace("Idle", &format!("\n        Idle,\n        {long},\n    ")));
}

#[test]
fn an_edit_that_has_no_meaning_is_refused() {
    let add = |ron: &str| json!({"op": "add", "ron": ron, "place": {"into": "root"}});
    for (edit, cause) in [
        (
            json!({"op": "move", "nodes": ["root"], "place": {"after": "root/children/0"}}),
            "into itself",
        ),
        (
            json!({"op": "add", "ron": "Idle", "place": {"into": "root/children/0"}}),
            "no place for a node",
        ),
        (json!({"op": "delete", "nodes": ["root/children/7"]}), "no longer there"),
        (json!({"op": "unwrap", "node": "root/children/0"}), "holds no node"),
        (json!({"op": "wrap", "nodes": ["root"], "name": "A), x: (B"}), "not the name of a node"),
        (add("Idle]), x: ([Idle"), "not a node"),
        (add("\"text\""), "not a node"),
        (add("// nothing"), "not a node"),
        (add(&format!("{}Idle{}", "A(".repeat(9999), ")".repeat(9999))), "deeper than the limit"),
    ] {
        let error = Studio::new(&tree(COMMENTED)).attempt(edit).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(
        Studio::new("Tree(root: Race([Idle)")
            .attempt(add("Idle"))
            .unwrap_err()
            .contains("syntax error")
    );
}
