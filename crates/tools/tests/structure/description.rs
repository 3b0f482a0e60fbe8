//! What the page is told of a file.

use std::path::Path;

use ronwood_tools::structure;
use serde_json::json;

use crate::{PATH, Studio, node};

const TEXT: &str = r#"// A dog.
Tree(
    include: ["b.ron"],
    blackboard: {"mood": Enum(["Calm", "Wild"]), "hp": Flaot},
    root: Priority([
        When("mood == Wlid", Branch("far")),
        Switch("mood", {"Calm": Set("mood", "Wild")}, Bark(3, Idle)),
        Timeout(1),
    ]),
)"#;

fn studio() -> Studio {
    Studio::new(TEXT)
        .with("b.ron", r#"Tree(blackboard: {"home": Vec3}, branches: {"far": MoveTo("home")})"#)
        .with("c.ron", "// Sleeps.\nTree(root: Idle)")
        .with("tasks.ron", r#"Tasks({"Dig": Task(doc: "Digs.", ports: [Out("to", Vec3)])})"#)
}

#[test]
fn an_unfinished_tree_is_shown_as_written() {
    let file = studio().file();
    let nodes: Vec<_> = file.nodes.iter().map(|it| (&it.id[4..], it.kind, &*it.summary)).collect();
    let expected = [
        ("", "composite", ""),
        ("/children/0", "decorator", "mood == Wlid"),
        ("/children/0/child", "decorator", "far"),
        ("/children/1", "composite", "mood"),
        ("/children/1/cases/0", "leaf", "mood = Wild"),
        ("/children/1/default", "unknown", "3"),
        ("/children/1/default/2", "leaf", ""),
        ("/children/2", "decorator", "1"),
        ("/children/2/child", "empty", ""),
    ];
    assert_eq!(nodes, expected);
    assert_eq!((file.editable, &*file.comment), (true, "A dog."));
    let link = &node(&file, "root/children/0/child").link;
    assert_eq!(json!(link), json!({"branch": "far", "node": null, "file": "b.ron"}));
    assert_eq!(
        file.keys[0].used_by,
        ["root/children/0", "root/children/1", "root/children/1/cases/0"]
    );
    assert_eq!(
        (&*file.keys[2].name, file.keys[2].file.as_deref()),
        ("home", Some(Path::new("b.ron")))
    );
}

#[test]
fn a_mistake_is_on_its_node_its_argument_or_its_declaration() {
    let places: Vec<_> =
        studio().file().problems.iter().map(|it| json!([it.node, it.argument, it.item])).collect();
    let expected = json!([
        [null, null, "keys/hp"],
        ["root/children/0", "cond", null],
        ["root/children/1/default", null, null],
        ["root/children/2", null, null],
    ]);
    assert_eq!(json!(places), expected);
}

#[test]
fn a_form_offers_what_fits() {
    let file = studio().file();
    let arguments = &node(&file, "root/children/1/cases/0").arguments;
    let choices: Vec<_> =
        arguments.iter().map(|it| (&*it.name, file.forms[&it.form].choices.join(" "))).collect();
    let expected = [("case", "Calm Wild"), ("key", "mood hp home"), ("value", "Calm Wild mood")];
    assert_eq!(choices, expected.map(|(name, choices)| (name, choices.into())));
}

#[test]
fn the_palette_has_the_games_tasks_the_branches_and_the_other_trees() {
    let palette = structure::palette(&mut studio().0, Path::new(PATH));
    let item = |name| {
        let it = palette.iter().find(|item| item.name == name).unwrap();
        (&*it.kind, &*it.ron, &*it.doc, it.can_wrap)
    };
    assert_eq!(item("Dig"), ("task", "Dig", "Digs.", false));
    assert_eq!(item("far"), ("branch", "Branch(\"far\")", "", false));
    assert_eq!(item("c.ron"), ("subtree", "Subtree(\"c.ron\")", "Sleeps.", false));
    assert!(item("When").3);
}

#[test]
fn any_damaged_text_is_described_with_places_that_are_in_it() {
    for at in 0..TEXT.len() {
        for text in [TEXT[..at].to_owned(), [&TEXT[..at], &TEXT[at + 1..]].concat()] {
            let file = Studio::new(&text).file();
            assert!(file.nodes.iter().all(|node| text.get(node.range[0]..node.range[1]).is_some()));
            assert!(file.editable || text.len() < 16 || !file.problems.is_empty(), "{text}");
        }
    }
}
