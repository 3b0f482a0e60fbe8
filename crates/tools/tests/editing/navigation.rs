use std::ops::Range;
use std::path::Path;

use ronwood_tools::editing::{definitions, highlights, references, search};

use crate::Editor;

const FILES: [(&str, &str); 5] = [
    ("part.ron", r#"Tree(blackboard: {"hp": Int}, events: {"Hit": On(run: Set("hp", "hp - 1"))})"#),
    ("sub.ron", r#"Tree(params: [In("hp", Int)], root: Wait("hp"))"#),
    (
        "tree.ron",
        r#"Tree(include: ["part.ron"], root: Race([Subtree("sub.ron", {"hp": "1 + hp"}), Tell("Hit")]))"#,
    ),
    (
        "tree.test.ron",
        r#"Tests(tree: "tree.ron", cases: {"a": Case([Send("Hit"), Expect("hp == 0")])})"#,
    ),
    ("yard.ron", r#"Scene(actors: [Bot(tree: "tree.ron", at: (0, 0, 0), keys: {"hp": 3})])"#),
];

/// With the cursor at the start of the last `word` in a file.
fn at(path: &str, word: &str) -> Editor {
    let mut editor = Editor::new(&FILES);
    (editor.offset, editor.path) = (editor.text(path).rfind(word).unwrap(), path.into());
    editor
}

fn places<'a>(all: impl Iterator<Item = (&'a Path, &'a Range<usize>)>) -> String {
    all.map(|(path, range)| format!("{}:{}", path.display(), range.start))
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_definition_is_found_from_expressions_subtree_calls_tests_and_scenes() {
    for (path, word, expected) in [
        ("tree.ron", "hp", "part.ron:19"),
        ("tree.ron", "hp\":", "sub.ron:18"),
        ("tree.ron", "Hit", "part.ron:40"),
        ("tree.ron", "sub.ron", "sub.ron:0"),
        ("tree.test.ron", "hp", "part.ron:19"),
        ("tree.test.ron", "Hit", "part.ron:40"),
        ("yard.ron", "hp", "part.ron:19"),
        ("tree.ron", "Race", ""),
    ] {
        let found = at(path, word).ask(definitions);
        assert_eq!(
            places(found.iter().map(|it| (&*it.path, &it.range))),
            expected,
            "{path} {word}"
        );
    }
}

#[test]
fn references_cross_files_and_keep_a_subtrees_names_apart() {
    let files = |path, word| {
        let found = at(path, word).ask(references);
        found.iter().map(|it| it.path.display().to_string()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        files("part.ron", "hp"),
        "part.ron part.ron part.ron tree.ron tree.test.ron yard.ron"
    );
    assert_eq!(files("sub.ron", "hp"), "sub.ron sub.ron tree.ron");
    assert_eq!(files("part.ron", "Hit"), "part.ron tree.ron tree.test.ron");
    assert_eq!(at("part.ron", "hp").ask(highlights).len(), 3);
}

#[test]
fn declarations_are_searched_by_their_letters() {
    let found = search(&mut at("sub.ron", "hp").project, "ht");
    assert_eq!(places(found.iter().map(|it| (&*it.path, &it.range))), "part.ron:40");
}
