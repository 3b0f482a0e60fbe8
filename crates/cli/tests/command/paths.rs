//! Linked folders, and folders that cannot be read.

use std::fs;

use crate::{DOG, MAP, Project, tests};

/// `game/town` is a link to `common/town`.
fn linked(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.link("game/town", "../common/town");
    project
}

const BROKEN: &str = "Tree(root: Idel)";
const SMITH: &str = r#"Tree(root: Subtree("../nap.ron"))"#;

#[test]
fn a_path_leaves_a_linked_folder_as_the_system_does() {
    let scene = r#"Scene(map: "../yard.xml", actors: [Bot("../nap.ron", (20, 0, 2))])"#;
    let project = linked(&[
        ("common/nap.ron", "Tree(root: Idle)"),
        ("common/yard.xml", MAP),
        ("common/town/smith.ron", SMITH),
        ("common/town/scene.ron", scene),
        ("common/town/a.test.ron", &tests("../nap.ron", "Expect(true)")),
    ]);
    project.exits(0, "check game/town").says("3 files");
    project.write("game/nap.ron", BROKEN);
    project.write("game/yard.xml", "<Logic");
    project.exits(0, "check game/town").says("3 files");
    project.write("common/nap.ron", BROKEN);
    project.exits(1, "check game/town/smith.ron").says("--> common/nap.ron:1");
}

#[test]
fn a_path_that_finds_its_file_only_as_text_still_does() {
    let project = linked(&[("common/town/smith.ron", SMITH), ("game/nap.ron", "Tree(root: Idle)")]);
    project.exits(0, "check game/town/smith.ron");
    fs::remove_file(project.path("game/nap.ron")).unwrap();
    project.exits(1, "check game/town/smith.ron").says("cannot read common/nap.ron");
}

#[test]
fn the_nearest_tasks_file_is_above_where_a_linked_folder_really_is() {
    let forge = r#"Tasks({"Forge": Task()})"#;
    let project = linked(&[
        ("common/town/smith.ron", "Tree(root: Forge)"),
        ("common/tasks.ron", forge),
        ("game/tasks.ron", "Tasks({})"),
    ]);
    project.exits(0, "check game/town/smith.ron");
    fs::rename(project.path("common/tasks.ron"), project.path("game/tasks.ron")).unwrap();
    project.exits(0, "check game/town/smith.ron");
}

#[test]
fn a_trace_in_a_linked_folder_finds_its_tree_by_either_path() {
    let scene = r#"Scene(seconds: 1, actors: [Bot("dog.ron", (0, 0, 0))])"#;
    let project =
        linked(&[("game/dog.ron", DOG), ("game/scene.ron", scene), ("common/town/.keep", "")]);
    project.exits(0, "sim game/scene.ron --record game/town");
    assert!(project.read("game/town/dog.trace.ron").contains(r#"tree: "../../game/dog.ron""#));
    project.exits(0, "replay game/town");
    project.exits(0, "replay common/town");
}

#[test]
fn a_trace_tells_subtrees_of_one_name_apart_through_a_link() {
    let smith = r#"Tree(root: Sequence([Subtree("../nap.ron"), Subtree("nap.ron")]))"#;
    let project = linked(&[
        ("common/town/smith.ron", smith),
        ("common/nap.ron", r#"Tree(root: Emit("outer"))"#),
        ("common/town/nap.ron", r#"Tree(root: Emit("inner"))"#),
        ("game/scene.ron", r#"Scene(seconds: 1, actors: [Bot("town/smith.ron", (0, 0, 0))])"#),
    ]);
    project.exits(0, "sim game/scene.ron --record game/traces");
    project.exits(0, "replay game/traces");
    project.exits(0, "replay game/traces --recorded");
    fs::remove_dir_all(project.path("common")).unwrap();
    project.exits(0, "replay game/traces --recorded");
}

#[test]
fn a_folder_that_cannot_be_read_is_reported_and_the_search_goes_on() {
    let scene = r#"Scene(seconds: 1, actors: [Bot("town/dog.ron", (0, 0, 0))])"#;
    let project = Project::with(&[
        ("scene.ron", scene),
        ("town/dog.ron", DOG),
        ("town/dog.test.ron", &tests("dog.ron", "Expect(true)")),
        ("town/attic/a.ron", DOG),
        ("town/.hidden/a.ron", DOG),
    ]);
    project.exits(0, "sim scene.ron --record town/traces");
    let closed = ["town/attic", "town/.hidden"];
    closed.iter().for_each(|folder| project.chmod(folder, 0));
    for (line, result) in [
        ("check town", "2 files, 1 error"),
        ("test town --coverage", "2 passed, 0 failed, 1 path could not be read"),
        ("replay town", "1 agreed, 0 failed, 1 path could not be read"),
        ("view town -o out.html", "wrote out.html"),
        ("test town/attic", "Permission denied"),
    ] {
        project.exits_unprivileged(1, line).says("error: cannot read town/attic").says(result);
    }
    closed.iter().for_each(|folder| project.chmod(folder, 0o755));
}

#[test]
fn a_path_that_is_missing_does_not_hide_the_others() {
    let project = Project::with(&[("dog.ron", BROKEN)]);
    project.exits(1, "check lost dog.ron").says("cannot read lost").says("`Idel`");
}
