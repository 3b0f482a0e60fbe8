//! A node's form: its arguments, its comment, and completion.

use std::path::Path;

use ronwood_tools::structure::{self, Field};
use serde_json::{Value, json};

use crate::{PATH, Studio, assert_edit, node, tree};

fn set(name: &str, value: Option<&str>) -> Value {
    json!({"op": "set_argument", "node": "root", "name": name, "value": value})
}

#[test]
fn a_plain_value_is_written_bare_and_anything_else_in_quotes() {
    for (typed, written) in [
        (" 2.5 ", "2.5"),
        ("true", "true"),
        ("(1,0,2)", "(1, 0, 2)"),
        ("[\"a\", \"b\",]", "[\"a\", \"b\"]"),
        ("Entity(7)", "Entity(7)"),
        ("(1)", "\"(1)\""),
        ("None", "\"None\""),
        ("[a, b]", "\"[a, b]\""),
        ("1 // c", "\"1 // c\""),
        ("1), Idle, Wait(1", "\"1), Idle, Wait(1\""),
        ("\"\\\n", r#""\"\\""#),
    ] {
        assert_edit("Wait(1)", set("seconds", Some(typed)), &format!("Wait({written})"));
    }
}

#[test]
fn text_is_itself_unless_the_form_says_that_it_is_an_expression() {
    assert_edit("Emit", set("name", Some("1")), "Emit(\"1\")");
    let edit = json!({"op": "set_argument", "node": "root", "name": "name", "value": "a", "is_expression": true});
    assert_edit("Emit(\"a\")", edit, "Emit(Expr(\"a\"))");
}

#[test]
fn arguments_are_named_for_as_long_as_one_is_skipped() {
    let named = "Cooldown(seconds: 5, child: Idle, tag: \"t\")";
    assert_edit("Cooldown(5, Idle)", set("on_halt", Some("false")), "Cooldown(5, Idle, false)");
    assert_edit("Cooldown(5, Idle)", set("tag", Some("t")), named);
    assert_edit(named, set("tag", None), "Cooldown(5, Idle)");
    assert_edit("Repeat(3, Idle)", set("times", Some("")), "Repeat(child: Idle)");
    assert_edit("Wait(seconds: 1)", set("jitter", Some("2")), "Wait(seconds: 1, jitter: 2)");
    assert_edit("Wait(1)", set("seconds", None), "Wait");
}

#[test]
fn a_value_that_is_unchanged_keeps_its_spelling() {
    assert_edit("Check(r#\"a\"#)", set("cond", Some("a")), "Check(r#\"a\"#)");
}

#[test]
fn a_subtrees_parameters_are_arguments_and_slots() {
    let other = r#"Tree(params: [In("n", Int), Node("body")], root: Repeat("n", Branch("body")))"#;
    let mut studio = Studio::new(&tree(r#"Subtree("b.ron")"#)).with("b.ron", other);
    studio.edit(set("with.n", Some("2")));
    let text = studio.edit(json!({"op": "add", "ron": "Idle", "place": {"into": "root"}}));
    assert_eq!(text, tree(r#"Subtree("b.ron", {"n": 2, "body": Idle})"#));
    studio.edit(json!({"op": "delete", "nodes": ["root/with.body"]}));
    assert_eq!(studio.edit(set("with.n", None)), tree(r#"Subtree("b.ron")"#));
}

#[test]
fn a_comment_stays_where_it_was_written_and_cannot_become_code() {
    let comment = |text| json!({"op": "set_comment", "target": "root/children/0", "text": text});
    assert_edit("Race([\n    Idle, // a\n])", comment("b"), "Race([\n    Idle, // b\n])");
    assert_edit("Race([\n    Idle /* a */,\n])", comment("b"), "Race([\n    Idle, // b\n])");
    assert_edit("Race([\n    /* a */ Idle,\n])", comment(""), "Race([\n    Idle,\n])");
    assert_edit(
        "Race([Idle, Yield])",
        comment("a\r]),\n\nb"),
        "Race([\n    // a\n    // ]),\n    //\n    // b\n    Idle,\n    Yield,\n])",
    );
    let mut studio = Studio::new(&tree("Race([\n    Idle, // a\n          // b\n    Yield,\n])"));
    let file = studio.file();
    assert_eq!(
        [0, 1].map(|at| &*node(&file, &format!("root/children/{at}")).comment),
        ["a\nb", ""]
    );
}

#[test]
fn completion_counts_as_a_browser_does() {
    let mut studio =
        Studio::new(r#"Tree(blackboard: {"speed": Float, "name": Text}, root: Check)"#);
    let value = "name == '😀\"' && spe > 1";
    let field = Field {
        node: "root".into(),
        name: "cond".into(),
        value: value.into(),
        is_expression: false,
        cursor: 20,
    };
    let all = structure::suggest(&mut studio.0, Path::new(PATH), &field);
    let found: Vec<_> = all.iter().map(|it| (&*it.text, it.from, it.to, it.cursor)).collect();
    assert_eq!(found, [("speed", 17, 20, 22)]);
}
