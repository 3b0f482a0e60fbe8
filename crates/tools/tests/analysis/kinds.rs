//! Telling a file's format.

use ronwood_tools::FileKind;

#[test]
fn a_file_is_told_by_its_name_its_first_word_or_its_fields() {
    for (path, text, kind) in [
        ("a.ron", "Tree(", Some(FileKind::Tree)),
        ("a.ron", "// It has no root.\nTree(branches: {})", Some(FileKind::Part)),
        ("a.ron", "(blackboard: {})", Some(FileKind::Part)),
        ("a.ron", "Tree(include: [ // no root", Some(FileKind::Part)),
        ("a.ron", "Tree(include: [], root: ", Some(FileKind::Tree)),
        ("a.ron", "Tree(params: [], branches: {})", Some(FileKind::Tree)),
        ("a.ron", "Tree()", Some(FileKind::Tree)),
        ("a.ron", "(events: {})", None),
        ("a.ron", "(root: Idle)", Some(FileKind::Tree)),
        ("a.ron", "({\"Dig\": Task()})", Some(FileKind::Tasks)),
        ("a.ron", "(tasks: {\"Dig\": Task()})", Some(FileKind::Tasks)),
        ("a.ron", "(tree: \"a\", cases: {})", Some(FileKind::Tests)),
        ("a.ron", "(map: \"a\", actors: [])", Some(FileKind::Scene)),
        ("a.test.ron", "", Some(FileKind::Tests)),
        ("tasks.ron", "", Some(FileKind::Tasks)),
        ("a.xml", "<logic/>", Some(FileKind::Map)),
        ("a.ron", "Config(root: 1)", None),
        ("a.ron", "({\"a\": 1})", None),
        ("a.xml", "<project/>", None),
        ("a.tmx", "<tmx version='1.4'><body/></tmx>", None),
        ("a.tmx", "<map", Some(FileKind::Map)),
        ("a.tmx", "<map tilewidth='8' tileheight='8'/>", None),
    ] {
        assert_eq!(FileKind::of_contents(path.as_ref(), text.as_bytes()), kind, "{path}: {text}");
    }
}

#[test]
fn an_open_document_keeps_its_kind_while_it_looks_like_another_programs() {
    let mut workspace = ronwood_tools::analysis::Workspace::default();
    let id = workspace.open("dog.ron", "Tree(root: Idle)");
    workspace.change(id, "Dog(root: Idle");
    workspace.open("other.ron", "Dog(root: Idle");
    let analysis = workspace.analyze(&[], |_| Err(std::io::ErrorKind::NotFound.into()));
    assert_eq!(analysis.file("dog.ron").map(|file| file.kind), Some(FileKind::Tree));
    assert!(analysis.file("other.ron").is_none());
}

#[test]
fn a_tiled_map_is_checked_with_the_open_text_of_its_template() {
    let map = "<map tilewidth='8' tileheight='8'>
        <objectgroup><object template='start.tx'/></objectgroup></map>";
    let template = "<template><object type='Rebirth'/></template>";
    let problems = |files: &[_]| crate::analyze(files).file("a.tmx").unwrap().problems.len();
    assert_eq!(problems(&[("a.tmx", map)]), 1);
    assert_eq!(problems(&[("a.tmx", map), ("start.tx", template)]), 0);
}
