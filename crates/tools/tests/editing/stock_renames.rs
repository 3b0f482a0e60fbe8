//! Seeded renames, one after another, in the stock trees, tests and scenes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ronwood_tools::FileKind;
use ronwood_tools::analysis::{Occurrence, Project, SymbolKind};
use ronwood_tools::editing::{Edit, apply, rename, run_cases};

use crate::samples::{Dice, cases};
use crate::{messages, stock};

fn failures(project: &mut Project) -> Vec<String> {
    project.check_all();
    let tests = project.files().filter(|(_, kind)| *kind == FileKind::Tests);
    let tests: Vec<PathBuf> = tests.map(|(path, _)| path.into()).collect();
    assert!(tests.len() >= 10);
    let run = |path: &PathBuf| run_cases(&project.tests(path).unwrap(), None, || false).unwrap();
    tests.iter().map(run).flat_map(|it| it.failures).map(|it| it.to_string()).collect()
}

fn make(project: &mut Project, edits: &[Edit]) {
    for path in edits.iter().map(|edit| &*edit.path).collect::<BTreeSet<&Path>>() {
        let text = apply(&project.text(path).unwrap(), edits.iter().filter(|it| it.path == path));
        project.open(path, &text);
    }
}

/// The names that are hardest to rename come up as often as all the others.
fn pick(project: &Project, dice: &mut Dice, turn: u64) -> Occurrence {
    let implied =
        project.occurrences(|it| it.is_implied && it.path.to_string_lossy().contains("trees"));
    let implied: BTreeSet<_> = implied.iter().map(|it| &it.symbol).collect();
    let all = project.occurrences(|it| {
        let is_wanted = match turn % 6 {
            0 => implied.contains(&it.symbol),
            1 => it.symbol.kind == SymbolKind::Event,
            2 => {
                it.path.parent().is_some_and(|it| it.ends_with("combat") || it.ends_with("scenes"))
            }
            _ => true,
        };
        is_wanted
            && !it.is_implied
            && it.symbol.file.is_some() | matches!(it.symbol.kind, SymbolKind::Variant(_))
    });
    let all: Vec<_> = all.into_iter().filter(|it| it.symbol.kind != SymbolKind::File).collect();
    all[dice.below(all.len())].clone()
}

#[test]
fn the_stock_files_still_check_and_their_tests_still_pass() {
    let (mut project, mut dice, mut done, mut given) = (stock(), Dice::new(17), 0, 0);
    let turns = cases(36);
    for turn in 0..turns {
        let found = pick(&project, &mut dice, turn);
        let name = format!("{}_é{turn}", found.symbol.name);
        let edits = match rename(&mut project, &found.path, found.range.start, &name) {
            Ok(edits) => edits,
            Err(why) if why.starts_with("the arena knows") || why.contains("needs a variant") => {
                continue;
            }
            Err(why) => panic!("{found:?}: {why}"),
        };
        done += 1;
        given += edits.iter().filter(|edit| edit.range.is_empty()).count();
        make(&mut project, &edits);
        assert_eq!(messages(&mut project), [""; 0], "{found:?}");
    }
    assert!(done > turns / 2 && given > 0, "{done} renames, {given} ports given");
    assert_eq!(failures(&mut project), [""; 0]);
}

#[test]
fn those_tests_notice_a_rename_that_leaves_a_default_key_behind() {
    let mut project = stock();
    let guard = crate::samples::repository().join("trees/guard.ron");
    let offset = project.text(&guard).unwrap().find("track\": ").unwrap();
    let mut edits = rename(&mut project, &guard, offset, "route").unwrap();
    edits.retain(|edit| edit.text == "route");
    make(&mut project, &edits);
    assert_ne!(failures(&mut project), [""; 0]);
}
