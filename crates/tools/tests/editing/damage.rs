//! Every feature at every offset of damaged texts. Each must return, with places that are in the
//! text.

use std::ops::Range;
use std::path::Path;

use ronwood_tools::analysis::Project;
use ronwood_tools::editing::{self, OutlineItem};

use crate::Editor;
use crate::samples::{Dice, cases};

const FILES: [(&str, &str); 6] = [
    (
        "a.ron",
        "\u{feff}Tree(include: [\"p.ron\"],\r\n blackboard: {\"é\": Enum([\"A\"])}, // 😀\r\n \
         root: Race([Check(r#\"é == A && min(n, 1) > 0\"#), Log(\"\\t{n}\"), Dig,\r\n \
         Subtree(\"b.ron\", {\"c\": Branch(\"w\")})]))",
    ),
    (
        "b.ron",
        r#"Tree(params: [Node("c"), In("n", Int, "n")], root: When(cond: "n > k", child: Branch("c")))"#,
    ),
    (
        "p.ron",
        r#"Tree(shared: {"n": Int}, events: {"E": On(Int, Tell("E", "event"))}, branches: {"w": Wiat(1)})"#,
    ),
    ("tasks.ron", r#"Tasks({"Dig": Task(ports: [Out("to", Int, "n")])})"#),
    (
        "a.test.ron",
        r#"Tests(tree: "a.ron", cases: {"c": Case([Stub("Dig", Success, {"to": 1}), ExpectCalls(["halt Dig"])])})"#,
    ),
    (
        "s.ron",
        r#"Scene(actors: [Bot("a.ron", (0, 0, 0), "d", {"é": A})], script: [At(1, "d", Send("E", 1))])"#,
    ),
];

fn assert_within(project: &Project, path: &Path, range: &Range<usize>) {
    let text = project.text(path).unwrap();
    assert!(text.get(range.clone()).is_some(), "{range:?} of {text:?}");
}

fn assert_nested(items: &[OutlineItem], outer: &Range<usize>) {
    for OutlineItem { range, name_range, children, .. } in items {
        let is_in = |inner: &Range<usize>, outer: &Range<usize>| {
            outer.start <= inner.start && inner.end <= outer.end
        };
        assert!(is_in(range, outer) && is_in(name_range, range));
        assert_nested(children, range);
    }
}

fn ask_of_file(project: &mut Project, path: &Path, length: usize) {
    assert_nested(&editing::outline(project, path), &(0..length));
    let folds = editing::folds(project, path).into_iter().map(|fold| fold.range);
    let colours = editing::colours(project, path).into_iter().map(|(range, _)| range);
    let cases = editing::cases(project, path).into_iter().map(|case| case.range);
    folds.chain(colours).chain(cases).for_each(|range| assert_within(project, path, &range));
}

fn ask_at(project: &mut Project, path: &Path, offset: usize) {
    let (offers, text) = (editing::completions(project, path, offset), project.text(path).unwrap());
    for offer in offers {
        assert!(!text[offer.range.clone()].contains(['\n', '\r']), "{offer:?}");
        assert!((offer.range.start..=offer.range.end).contains(&text.floor_char_boundary(offset)));
    }
    if let Some(hover) = editing::hover(project, path, offset) {
        assert_within(project, path, &hover.range);
    }
    if let Some(help) = editing::signature_help(project, path, offset) {
        assert!(help.active.is_none_or(|active| active < help.parameters.len()));
    }
    for found in editing::definitions(project, path, offset) {
        assert_within(project, &found.path, &found.range);
    }
    for found in
        [editing::references, editing::highlights].map(|ask| ask(project, path, offset)).concat()
    {
        assert_within(project, &found.path, &found.range);
    }
    let fixes = editing::fixes(project, path, offset..offset).into_iter().flat_map(|fix| fix.edits);
    for edit in fixes.chain(editing::rename(project, path, offset, "z").unwrap_or_default()) {
        assert_within(project, &edit.path, &edit.range);
    }
}

#[test]
fn every_feature_answers_at_every_offset_of_damaged_text() {
    for seed in 0..cases(6) {
        let (mut dice, mut project) = (Dice::new(seed), Editor::new(&FILES).project);
        let (path, whole) = FILES[seed as usize % FILES.len()];
        let text = if seed % 13 == 12 { dice.ron() } else { dice.damage(whole) };
        println!("{seed}: {text:?}");
        project.open(path, &text);
        ask_of_file(&mut project, path.as_ref(), text.len());
        (0..text.len() + 2).for_each(|offset| ask_at(&mut project, path.as_ref(), offset));
    }
}

#[test]
fn every_feature_answers_at_the_end_of_a_file_as_it_is_typed() {
    for (path, whole) in FILES {
        let mut project = Editor::new(&FILES).project;
        for end in (0..whole.len()).filter(|&end| whole.is_char_boundary(end)) {
            project.open(path, &whole[..end]);
            ask_of_file(&mut project, path.as_ref(), end);
            ask_at(&mut project, path.as_ref(), end);
        }
    }
}

#[test]
fn nesting_past_the_limits_takes_no_more_stack() {
    let nodes = format!("Tree(root: {}", "Invert(".repeat(2000));
    let brackets = format!("Tree(root: Wait(\"{}", "min(".repeat(2000));
    for text in [nodes, brackets] {
        let mut project = Editor::new(&[("a.ron", &text)]).project;
        ask_of_file(&mut project, "a.ron".as_ref(), text.len());
        [3000, text.len()].into_iter().for_each(|at| ask_at(&mut project, "a.ron".as_ref(), at));
    }
}
