//! Which of the game's trees a restored agent goes onto.

use ronwood::{Error, ErrorKind, Output, Runtime, Snapshot, Spawn, Tasks, Tree};

use crate::kennel::DT;

const GUARD: &str = r#"Tree(root: Emit("Halt"))"#;
const EDITED_GUARD: &str = r#"Tree(root: Emit("Stop"))"#;
const COOK: &str = r#"Tree(root: Sequence([Log("hm"), Emit("Stir")]))"#;
const IDLE: &str = "Tree(root: Idle)";
const IDLE_GUARD: &str = r#"Tree(root: Sequence([Emit("Halt"), Idle]))"#;
const IDLE_COOK: &str = r#"Tree(root: Sequence([Emit("Stir"), Wait(3), Idle]))"#;
const NEW_COOK: &str = r#"Tree(root: Selector([Failure, Emit("Fry")]))"#;

/// An empty path stands for `Tree::parse`.
fn load(trees: &[(&str, &str)]) -> Vec<Tree> {
    let load = |&(path, text): &(&str, &str)| match path {
        "" => Tree::parse(text, &Default::default()).unwrap(),
        path => Tree::load_from(path, &Default::default(), |_| Ok(text.into())).unwrap(),
    };
    trees.iter().map(load).collect()
}

fn running(trees: &[(&str, &str)]) -> (Runtime<()>, Snapshot) {
    let mut runtime = Runtime::new(Tasks::new());
    for tree in load(trees) {
        runtime.spawn(&tree, Spawn::new()).unwrap();
    }
    let snapshot = runtime.snapshot().unwrap();
    (runtime, snapshot)
}

/// What each agent emits after the restore.
fn restore(
    runtime: &mut Runtime<()>,
    snapshot: &Snapshot,
    given: &[(&str, &str)],
) -> Result<String, Error> {
    runtime.restore(snapshot, &load(given))?;
    runtime.tick(DT, &mut ())?;
    let name =
        |output| if let Output::Emit { name, .. } = output { Some(name.to_string()) } else { None };
    Ok(runtime.drain().filter_map(name).collect::<Vec<_>>().join(" "))
}

fn in_new_runtime(saved: &[(&str, &str)], given: &[(&str, &str)]) -> Result<String, Error> {
    restore(&mut Runtime::new(Tasks::new()), &running(saved).1, given)
}

#[track_caller]
fn refused(saved: &[(&str, &str)], given: &[(&str, &str)]) -> String {
    let error = in_new_runtime(saved, given).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownName);
    error.message().into()
}

#[test]
fn a_file_of_the_same_name_in_another_folder_is_another_tree() {
    let (guard, cook) = (("guard/ai.ron", GUARD), ("cook/ai.ron", COOK));
    assert_eq!(
        refused(&[guard], &[cook]),
        "the snapshot needs the tree guard/ai.ron, which was not given; \
         if it is now cook/ai.ron, say so with `Patch::rename_tree`"
    );
    refused(&[guard, cook], &[cook]);
    refused(&[guard], &[("cook/ai.ron", EDITED_GUARD)]);
    refused(&[("/game/guard/ai.ron", GUARD)], &[("/game/cook/ai.ron", COOK)]);
    refused(&[("guard/mind/ai.ron", GUARD)], &[("cook/mind/ai.ron", COOK)]);
    refused(&[guard], &[("mods/guard/ai.ron", COOK)]);
    refused(&[guard, ("guard/idle.ron", IDLE)], &[cook, ("cook/idle.ron", IDLE)]);
    refused(&[("/g/guard/ai.ron", IDLE_GUARD)], &[("/g/cook/ai.ron", IDLE_COOK)]);
    // The cook's tree is where it was, so the project has not moved.
    refused(
        &[("/a/guard.ron", GUARD), ("/a/cook.ron", COOK)],
        &[("/b/guard.ron", EDITED_GUARD), ("/a/cook.ron", COOK)],
    );
    refused(
        &[("/old/ai.ron", GUARD)],
        &[("/a/ai.ron", EDITED_GUARD), ("/b/ai.ron", r#"Tree(root: Emit("Go"))"#)],
    );
}

#[test]
fn a_project_that_has_moved_as_a_whole_restores_also_with_edits() {
    let saved = [("/old/guard/ai.ron", GUARD), ("/old/cook/ai.ron", COOK)];
    let moved = |given: &[(&str, &str)]| in_new_runtime(&saved, given).unwrap();
    assert_eq!(moved(&[("/new/cook/ai.ron", COOK), ("/new/guard/ai.ron", GUARD)]), "Halt Stir");
    assert_eq!(
        moved(&[("/x/y/cook/ai.ron", NEW_COOK), ("/x/y/guard/ai.ron", EDITED_GUARD)]),
        "Stop Fry"
    );
    assert_eq!(moved(&[("cook/ai.ron", NEW_COOK), ("guard/ai.ron", GUARD)]), "Halt Fry");
    let nested = [("/a/ai.ron", GUARD), ("/a/cook/ai.ron", COOK)];
    let given = [("/b/ai.ron", EDITED_GUARD), ("/b/cook/ai.ron", COOK)];
    assert_eq!(in_new_runtime(&nested, &given).unwrap(), "Stop Stir");
    // The path wins over a copy of the old text elsewhere.
    assert_eq!(
        moved(&[
            ("/n/spy/ai.ron", GUARD),
            ("/n/guard/ai.ron", EDITED_GUARD),
            ("/n/cook/ai.ron", COOK)
        ]),
        "Stop Stir"
    );
    assert_eq!(
        in_new_runtime(&[("/a/g.ron", GUARD)], &[("/b/g.ron", EDITED_GUARD)]).unwrap(),
        "Stop"
    );
    assert_eq!(in_new_runtime(&[("guard.ron", GUARD)], &[("sentry.ron", GUARD)]).unwrap(), "Halt");
}

#[test]
fn a_parsed_tree_is_known_by_its_nodes() {
    let saved = [("", GUARD), ("", COOK)];
    assert_eq!(in_new_runtime(&saved, &[("", COOK), ("", GUARD)]).unwrap(), "Halt Stir");
    assert_eq!(in_new_runtime(&saved, &[("", COOK), ("", EDITED_GUARD)]).unwrap(), "Stop Stir");
    assert!(refused(&saved, &[("", COOK)]).ends_with("give trees paths with `Tree::load_from`"));
    refused(&saved, &[("", COOK), ("", NEW_COOK)]);
    refused(&saved[..1], &[("", COOK)]);
    refused(&[("", IDLE_GUARD)], &[("", IDLE_COOK)]);
    let (old, patched) =
        (r#"Emit("A"), Wait(1), Log("a")"#, r#"Emit("A"), Wait(2), Log("b"), Idle"#);
    let [old, patched] = [old, patched].map(|steps| format!("Tree(root: Sequence([{steps}]))"));
    assert_eq!(in_new_runtime(&[("", &old)], &[("", &patched)]).unwrap(), "A");
    refused(&saved[..1], &[("", EDITED_GUARD), ("", r#"Tree(root: Emit("Go"))"#)]);
}

#[test]
fn a_running_tree_serves_where_none_is_given_in_its_place() {
    let again = |saved: &[(&str, &str)], given: &[(&str, &str)]| {
        let (mut runtime, snapshot) = running(saved);
        restore(&mut runtime, &snapshot, given).unwrap()
    };
    assert_eq!(again(&[("", GUARD), ("", COOK)], &[("", COOK)]), "Halt Stir");
    assert_eq!(again(&[("", GUARD)], &[("", EDITED_GUARD)]), "Stop");
    assert_eq!(again(&[("dogs/ai.ron", GUARD)], &[("cats/ai.ron", EDITED_GUARD)]), "Halt");
    assert_eq!(again(&[("dogs/ai.ron", GUARD)], &[("dogs/ai.ron", COOK)]), "Stir");
}

#[test]
fn two_versions_of_one_file_go_onto_the_one_that_is_given() {
    let saved = [("g.ron", GUARD), ("g.ron", EDITED_GUARD)];
    assert_eq!(in_new_runtime(&saved, &[("g.ron", COOK)]).unwrap(), "Stir Stir");
    assert_eq!(in_new_runtime(&saved, &saved).unwrap(), "Halt Stop");
    assert!(
        refused(&saved[..1], &[("g.ron", COOK), ("g.ron", NEW_COOK)]).contains("several trees")
    );
}
