//! What writing a file does to whatever was at its path.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::{DOG, MAP, Project, exits, tests};

/// Every kind of input, under names that do not protect them.
fn inputs() -> Project {
    let dog = r#"Tree(root: Subtree("nap.tree"))"#;
    let scene =
        r#"Scene(seconds: 1, map: "level.map", actors: [Bot("dog.tree", (20, 0, 2), "dog")])"#;
    let failing = tests("dog.tree", "Expect(false)").replacen('(', r#"(map: "level.map", "#, 1);
    let project = Project::with(&[
        ("dog.tree", dog),
        ("nap.tree", "Tree(root: Idle)"),
        ("level.map", MAP),
        ("town.scene", scene),
        ("dog.tests", &failing),
        ("tasks.ron", "Tasks({})"),
        ("game.tasks", "Tasks({})"),
    ]);
    project.exits(0, "sim town.scene --record .");
    project.write("nap.tree", r#"Tree(root: Emit("snore"))"#);
    project
}

#[test]
fn no_output_overwrites_an_input_by_any_name() {
    let project = inputs();
    for (command, files) in [
        ("view level.map -o", "level.map"),
        ("view dog.tree -o", "dog.tree nap.tree tasks.ron"),
        ("view dog.tree --tasks game.tasks --format dot -o", "dog.tree nap.tree game.tasks"),
        ("view dog.trace.ron --map level.map -o", "dog.trace.ron level.map"),
        ("sim town.scene --view", "town.scene level.map dog.tree nap.tree"),
        ("test dog.tests --lcov", "dog.tests level.map dog.tree nap.tree tasks.ron"),
        ("test dog.tests --tasks game.tasks --view", "dog.tests nap.tree game.tasks"),
        ("replay . --view", "dog.trace.ron dog.tree nap.tree tasks.ron"),
        ("replay . --tree nap.tree --tasks game.tasks --view", "nap.tree game.tasks"),
    ] {
        for file in files.split(' ') {
            let before = project.read(file);
            project.link("soft", file);
            fs::hard_link(project.path(file), project.path("hard")).unwrap();
            for output in [file, "soft", "hard"] {
                project.exits(2, &format!("{command} {output}")).says("never replaced");
                assert_eq!(project.read(output), before, "{command} {output}");
            }
            ["soft", "hard"].iter().for_each(|link| fs::remove_file(project.path(link)).unwrap());
        }
    }
}

#[test]
fn a_subtree_of_a_tree_that_does_not_load_is_an_input_too() {
    let project = inputs();
    project.write("dog.tree", r#"Tree(root: Sequence([Idel, Subtree("nap.tree")]))"#);
    project.exits(2, "test dog.tests --lcov nap.tree").says("it is the input nap.tree");
}

#[test]
fn a_trace_overwrites_no_input() {
    let project = inputs();
    for (trace, options) in
        [("a/dog.trace.ron", "a"), ("b/seed-3/dog.trace.ron", "b --seed 3 --seeds 1")]
    {
        project.link(trace, project.path("level.map").to_str().unwrap());
        project.exits(2, &format!("sim town.scene --record {options}")).says("the input level.map");
        assert_eq!(project.read("level.map"), MAP);
    }
}

#[test]
fn a_link_to_a_ron_file_that_is_no_input_is_refused() {
    let project = Project::with(&[("dog.ron", DOG), ("cat.ron", DOG)]);
    project.link("page.html", "cat.ron");
    project.exits(2, "view dog.ron -o page.html").says("never replaced");
}

#[test]
fn new_writes_through_no_link() {
    let project = Project::with(&[]);
    project.link("game/scene.ron", "../elsewhere.ron");
    project.exits(1, "new game").says("exists already");
    assert!(!project.path("elsewhere.ron").exists());
}

#[test]
fn a_file_that_may_not_be_written_is_not_replaced() {
    let project = Project::with(&[("dog.ron", DOG), ("kept.html", "keep")]);
    project.chmod("kept.html", 0o444);
    project.exits(1, "view dog.ron -o kept.html").says("kept.html: the file is read-only");
    // Only its group may write it, and the user is its owner or a stranger.
    project.chmod("kept.html", 0o464);
    project.exits_unprivileged(1, "view dog.ron -o kept.html").says("Permission denied");
    assert_eq!(project.read("kept.html"), "keep");
}

#[test]
fn a_replaced_file_keeps_its_mode_and_owner_and_a_new_one_follows_the_umask() {
    let project = Project::with(&[("dog.ron", DOG), ("old.html", "old")]);
    project.chmod("old.html", 0o604);
    // Only root can give it away.
    let _ = std::os::unix::fs::chown(project.path("old.html"), Some(65534), Some(65534));
    let rights = |name| project.path(name).metadata().map(|it| (it.mode(), it.uid(), it.gid()));
    let before = rights("old.html").unwrap();
    let line = "umask 027; ronwood view dog.ron -o old.html && ronwood view dog.ron -o new.html";
    exits(0, &mut project.shell(line));
    assert_eq!(rights("old.html").unwrap(), before);
    assert_eq!(rights("new.html").unwrap().0 & 0o777, 0o640);
}

#[test]
fn an_open_descriptor_is_written_in_place() {
    let project = Project::with(&[("dog.ron", DOG)]);
    let diagram = project.exits(0, "view dog.ron --format dot").out;
    let view = "ronwood view dog.ron --format dot -o";
    for line in [
        format!("echo first > log; {view} /dev/stdout >> log; echo last >> log"),
        format!("echo first > log; {view} /dev/fd/3 3>> log; echo last >> log"),
        format!("(echo first; {view} /dev/stdout; echo last) > log"),
        format!("(echo first; {view} /dev/stderr 2>&1; echo last) > log"),
        format!("(echo first; {view} /dev/stdout; echo last) | cat > log"),
    ] {
        exits(0, &mut project.shell(&line));
        assert_eq!(project.read("log"), format!("first\n{diagram}last\n"), "{line}");
    }
    exits(0, &mut project.shell(&format!("{view} /dev/stdout > out.xml")));
    assert_eq!(project.read("out.xml"), diagram);
}

#[test]
fn a_link_is_followed_even_if_it_dangles_and_a_loop_is_an_error() {
    let project = Project::with(&[("dog.ron", DOG)]);
    project.link("next.html", "pages/link.html");
    project.link("pages/link.html", "new.html");
    for _ in ["dangling", "whole"] {
        project.exits(0, "view dog.ron -o next.html");
        assert!(project.read("pages/new.html").contains("<html"));
        assert!(project.path("next.html").is_symlink());
    }
    project.link("loop.html", "loop.html");
    project.exits(1, "view dog.ron -o loop.html").says("cannot write loop.html");
    assert!(project.path("loop.html").is_symlink());
}
