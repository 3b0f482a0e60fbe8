use crate::{Project, exits};

#[test]
fn a_starter_checks_tests_and_simulates() {
    let project = Project::with(&[]);
    exits(0, project.command("new").arg("games/my game"));
    let inside = |line| exits(0, project.command(line).current_dir(project.path("games/my game")));
    inside("check . --deny-warnings");
    inside("test . --fail-under 100").says(" 0 failed").says("scene.ron (4 expectations)");
    inside("sim scene.ron").says("Patrol").says("Investigate");
}

#[test]
fn a_starter_joins_other_files_but_overwrites_none() {
    let project = Project::with(&[("a/notes.txt", "mine"), ("b/scene.ron", "mine")]);
    project.exits(0, "new a");
    project.exits(1, "new b").says("scene.ron exists already");
    assert_eq!([project.read("a/notes.txt"), project.read("b/scene.ron")], ["mine"; 2]);
    assert!(!project.path("b/trees").exists());
}

#[test]
fn a_starter_that_cannot_be_finished_leaves_nothing_behind() {
    let project = Project::with(&[("maps", "a file in the way")]);
    project.exits(1, "new .").says("cannot write");
    assert!(!project.path("trees").exists());
}
