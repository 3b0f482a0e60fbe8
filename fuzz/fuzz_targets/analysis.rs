//! Any text, as an editor would hold it. The lossless parser must agree with the game's reader, and
//! the analysis must return with places that are in the text.
#![no_main]

use std::io::ErrorKind;

use ronwood::tools::Syntax;
use ronwood_tools::analysis::Workspace;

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
});
