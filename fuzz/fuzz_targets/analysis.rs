//! Any text, as an editor would hold it. The lossless parser must agree with the game's reader, and
//! the analysis and each editing feature must return with places that are in the text. A `$` in
//! the text is the cursor, which is otherwise at the end. Formatted text must format to itself.
#![no_main]

use std::io::ErrorKind;
use std::path::Path;

use ronwood::tools::Syntax;
use ronwood_tools::analysis::{Project, Workspace};
use ronwood_tools::editing;
use ronwood_tools::format::format;

/// What a test or a scene in the text can name.
const TREE: &str = r#"Tree(
    blackboard: {"mood": Enum(["Calm", "Wild"]), "position": Vec3},
    events: {"Bell": On(payload: Vec3, run: Set("position", "event"))},
    root: Branch("walk"),
    branches: {"walk": Sequence([PositionOf("self"), Set("mood", "Wild"), MoveTo("position")])},
)"#;

fn edit(text: &str) {
    let path = Path::new(if text.contains("Tests") { "0.test.ron" } else { "0.ron" });
    let at = text.find('$').unwrap_or(text.len());
    let text = text.replacen('$', "", 1);
    let project = &mut Project::new(|_| Err(ErrorKind::NotFound.into()));
    project.open("1.ron", TREE);
    project.open(path, &text);

    let mut ranges: Vec<_> = editing::colours(project, path).into_iter().map(|it| it.0).collect();
    ranges.extend(editing::outline(project, path).into_iter().map(|it| it.name_range));
    ranges.extend(editing::folds(project, path).into_iter().map(|it| it.range));
    ranges.extend(editing::cases(project, path).into_iter().map(|it| it.range));
    ranges.extend(editing::completions(project, path, at).into_iter().map(|it| it.range));
    ranges.extend(editing::highlights(project, path, at).into_iter().map(|it| it.range));
    ranges.extend(editing::hover(project, path, at).map(|it| it.range));
    editing::signature_help(project, path, at);
    editing::definitions(project, path, at);
    let fixes = editing::fixes(project, path, at..at).into_iter().flat_map(|fix| fix.edits);
    let edits = fixes.chain(editing::rename(project, path, at, "z").unwrap_or_default());
    ranges.extend(edits.filter(|edit| edit.path == path).map(|edit| edit.range));
    for range in ranges {
        assert!(text.get(range.clone()).is_some(), "{range:?}");
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = &*String::from_utf8_lossy(input);
    let mut workspace = Workspace::default();
    let id = workspace.open("0.ron", text);
    let Some(parse) = workspace.syntax(id) else { return };
    assert!(parse.tree().text() == text);
    match (Syntax::parse(parse.source()), parse.errors()) {
        (Ok(theirs), []) => {
            assert_eq!(format!("{:?}", parse.lower().syntax), format!("{theirs:?}"))
        }
        (Err(theirs), [first, ..]) => assert_eq!(first.to_string(), theirs.to_string()),
        (theirs, ours) => panic!("the game: {:?}\nthe tools: {ours:?}", theirs.err()),
    }
    let analysis = workspace.analyze(&[], |_| Err(ErrorKind::NotFound.into()));
    for (_, file) in analysis.files() {
        let problems = file.problems.iter().map(|problem| &problem.range);
        for range in problems.chain(file.occurrences.iter().map(|found| &found.range)) {
            assert!(text.get(range.clone()).is_some(), "{range:?}");
        }
    }
    if let Ok(formatted) = format("0.ron", text) {
        assert_eq!(format("0.ron", &formatted).ok(), Some(formatted));
    }
    edit(text);
});
