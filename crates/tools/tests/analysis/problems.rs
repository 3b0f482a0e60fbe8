//! The mistakes that the analysis finds, in whole text and in broken text.

use std::collections::BTreeSet;
use std::io::ErrorKind;

use ronwood::tools::{Source, Syntax};
use ronwood_tools::FileKind;
use ronwood_tools::analysis::{Analysis, Workspace};
use ronwood_tools::check::{Finding, check};
use ronwood_tools::syntax::{Parse, SyntaxKind};

use crate::analyze;
use crate::samples::{Dice, cases, repository, ron_files};

fn messages(analysis: &Analysis, path: &str) -> Vec<String> {
    analysis.file(path).unwrap().problems.iter().map(|it| it.finding.message().into()).collect()
}

fn rendered(finding: &Finding) -> String {
    match finding {
        Finding::Placed(diagnostic) => diagnostic.to_string(),
        Finding::Unplaced(_, message) => message.clone(),
    }
}

#[test]
fn the_analysis_says_what_check_says_of_every_well_formed_file() {
    let (mut compared, mut findings) = (0, 0);
    for (path, _) in ron_files().into_iter().filter(|(path, _)| FileKind::of(path).is_some()) {
        let paths = [path];
        let analysis = Workspace::default().analyze(&paths, |path| std::fs::read(path));
        let parses = |path| Source::read(path).and_then(|source| Syntax::parse(&source)).is_ok();
        if !analysis.files().all(|(path, file)| file.kind == FileKind::Map || parses(path)) {
            continue;
        }
        let checked = check(&paths, None, |files, check| files.iter().map(check).collect());
        let theirs: BTreeSet<_> = checked.findings.all().iter().map(rendered).collect();
        let ours = analysis.files().flat_map(|(_, file)| &file.problems);
        assert_eq!(
            ours.map(|it| rendered(&it.finding)).collect::<BTreeSet<_>>(),
            theirs,
            "{paths:?}"
        );
        (compared, findings) = (compared + 1, findings + theirs.len());
    }
    assert!(compared > 150 && findings > 100, "{compared} files, {findings} findings");
}

/// Each text lacks one bracket, quote, comma or colon of `text`.
fn without_one_mark(text: &str) -> Vec<String> {
    let tokens = Parse::new("", text).tree().descendants_with_tokens();
    let marks = tokens.flat_map(|token| {
        let range = std::ops::Range::<usize>::from(token.text_range());
        match token.kind() {
            SyntaxKind::String => vec![range.start, range.end - 1],
            SyntaxKind::Opener | SyntaxKind::Closer | SyntaxKind::Comma | SyntaxKind::Colon => {
                vec![range.start]
            }
            _ => vec![],
        }
    });
    marks.map(|at| [&text[..at], &text[at + 1..]].concat()).collect()
}

#[test]
fn a_missing_mark_in_the_guard_causes_no_false_mistake_and_hides_no_other() {
    let path = repository().join("trees/guard.ron");
    let guard = std::fs::read_to_string(&path).unwrap();
    let guard = guard.replace("branches: {", "branches: {\n        \"typo\": Wiat,");
    let (mut workspace, mut wrong) = (Workspace::default(), Vec::new());
    let (mut tried, mut single, mut found) = (0, 0, 0);
    for text in without_one_mark(&guard) {
        let id = workspace.open(&path, &text);
        let syntax = workspace.syntax(id).unwrap().errors();
        if syntax.is_empty() {
            continue;
        }
        let analysis = workspace.analyze(&[], |path| std::fs::read(path));
        let problems = analysis.files().flat_map(|(_, file)| &file.problems);
        let (typo, others): (Vec<_>, Vec<_>) =
            problems.map(|it| &it.finding).partition(|it| it.message() == "unknown node `Wiat`");
        if others.len() != syntax.len() {
            wrong.push(others.into_iter().take(3).map(rendered).collect::<Vec<_>>().join("\n"));
        }
        (tried, single, found) =
            (tried + 1, single + usize::from(syntax.len() == 1), found + typo.len());
    }
    println!("{tried} texts, {single} with one syntax error, {found} with the typo found");
    assert!(wrong.is_empty(), "{} of {tried}:\n{}", wrong.len(), wrong.join("\n=====\n"));
    assert!(single * 10 > tried * 9 && found * 100 > tried * 97);
}

#[test]
fn a_lost_declaration_excuses_only_its_own_name() {
    let tree = r#"Tree(
        blackboard: {
            "hp: Int,
            "mood": Enum(["Calm", "Angry]),
        },
        root: Race([Check("hp > 0 && mood == Angry && speed > 0"), Wait()]),
    )"#;
    let open = "this string is never closed";
    let expected = [open, open, "unknown key `speed`", "`Wait` is missing `seconds`"];
    assert_eq!(messages(&analyze(&[("t.ron", tree)]), "t.ron"), expected);
}

#[test]
fn a_broken_subtree_or_tasks_file_leaves_its_users_their_own_mistakes() {
    let tree =
        r#"Tree(root: Race([Subtree("s.ron", {"a": 1, "b": true}), Dig(deep: 1), Bark(1), Fly]))"#;
    let subtree =
        "Tree(\n  params: [\n    In(\"a, Int),\n    In(\"b\", Int),\n  ],\n  root: Idle,\n)";
    let tasks = "Tasks({\n  \"Bark\": Task(),\n  \"Dig\": Task(ports: [In(\"deep, Int)]),\n})";
    let analysis = analyze(&[("ai/t.ron", tree), ("ai/s.ron", subtree), ("tasks.ron", tasks)]);
    let own = ["expected Int, found Bool", "too many arguments for `Bark`", "unknown node `Fly`"];
    assert_eq!(messages(&analysis, "ai/t.ron"), own);
    for broken in ["ai/s.ron", "tasks.ron"] {
        assert_eq!(messages(&analysis, broken), ["this string is never closed"]);
    }
}

#[test]
fn a_broken_test_file_has_its_other_steps_checked() {
    let tests = r#"Tests(tree: "t.ron", cases: {"a": Case(steps: [Tick(1 2.5s), Expect("hp")])})"#;
    let analysis = analyze(&[("t.test.ron", tests), ("t.ron", "Tree(root: Idle)")]);
    assert_eq!(messages(&analysis, "t.test.ron").last().unwrap(), "unknown key `hp`");
}

#[test]
fn an_open_document_stands_in_for_its_file_until_it_is_closed() {
    let mut workspace = Workspace::default();
    workspace.open("t.ron", r#"Tree(root: Subtree("s.ron"))"#);
    let of_subtree = |workspace: &Workspace| {
        let mut asked = BTreeSet::new();
        let analysis = workspace.analyze(&[], |path| {
            assert!(asked.insert(path.to_owned()), "{path:?} was read twice");
            if path.ends_with("s.ron") {
                Ok("Tree(root: Saved)".into())
            } else {
                Err(ErrorKind::NotFound.into())
            }
        });
        messages(&analysis, "s.ron")
    };
    let id = workspace.open("./s.ron", "Tree(root: Idle)");
    assert!(of_subtree(&workspace).is_empty());
    assert!(workspace.change(id, "Tree(root: Typed)"));
    assert_eq!(of_subtree(&workspace), ["unknown node `Typed`"]);
    assert!(workspace.close(id) && !workspace.change(id, ""));
    assert_eq!(of_subtree(&workspace), ["unknown node `Saved`"]);
}

#[test]
fn maps_are_checked_foreign_files_are_not_and_a_huge_one_is_refused() {
    let huge = format!("Tree(root: Idle){}", " ".repeat(Source::RON_LIMIT << 20));
    let map = "<?xml version='1.0' encoding='latin1'?>\r\n<logic><!-- é -->\r\n<rebirth pos='x'/></logic>";
    let analysis = analyze(&[("m.xml", map), ("c.ron", "Config(a: "), ("huge.ron", &huge)]);
    let range = analysis.file("m.xml").unwrap().problems[0].range.clone();
    assert!(
        map[range.clone()].starts_with(['x', '<', 'r'])
            && range.start >= map.find("<rebirth").unwrap()
    );
    assert!(analysis.file("c.ron").is_none());
    assert_eq!(
        messages(&analysis, "huge.ron"),
        ["huge.ron: the file is larger than the limit of 16 MiB"]
    );
}

#[test]
fn any_damage_gives_ranges_within_the_text_and_keeps_the_syntax_errors() {
    let files = ron_files();
    let files: Vec<_> = files.iter().filter(|(_, text)| text.len() < 3000).collect();
    for seed in 0..cases(400) {
        let mut dice = Dice::new(seed);
        let (path, text) = files[dice.below(files.len())];
        let (text, mut workspace) = (dice.damage(text), Workspace::default());
        let id = workspace.open(path, &text);
        let analysis = workspace.analyze(&[], |path| std::fs::read(path));
        let Some(file) = analysis.file(path).filter(|it| it.kind != FileKind::Map) else {
            continue;
        };
        let ranges = file.problems.iter().map(|it| &it.range);
        for range in ranges.chain(file.occurrences.iter().map(|it| &it.range)) {
            assert!(text.get(range.clone()).is_some(), "seed {seed}: {range:?} in {text:?}");
        }
        assert!(file.problems.len() >= workspace.syntax(id).unwrap().errors().len(), "seed {seed}");
    }
}
