//! What a `sim --record` that fails leaves behind.

use std::fs;

use crate::{Project, exits};

const SIM: &str = "sim town.ron --record traces";

/// The baker's trace is short, and the smith's long.
fn town() -> Project {
    let actors = r#"[Bot("baker.ron", (2, 0, 2)), Bot("smith.ron", (1, 0, 1))]"#;
    Project::with(&[
        ("baker.ron", "Tree(root: Wait(80))"),
        ("smith.ron", r#"Tree(root: Emit("clang"))"#),
        ("town.ron", &format!("Scene(seconds: 60, seed: 1, actors: {actors})")),
    ])
}

fn on_a_full_disk(project: &Project, arguments: &str) -> crate::Said {
    exits(1, &mut project.shell(&format!("trap '' XFSZ; ulimit -f 32; ronwood {arguments}")))
}

fn names(project: &Project, folder: &str) -> Vec<String> {
    let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
    fs::read_dir(project.path(folder)).unwrap().flatten().map(name).collect()
}

#[test]
fn a_failed_write_replaces_no_trace() {
    for (options, folder) in [("", "traces"), ("--seeds 2", "traces/seed-1")] {
        let (project, sim) = (town(), format!("{SIM} {options}"));
        let traces =
            || ["baker", "smith"].map(|it| project.read(&format!("{folder}/{it}.trace.ron")));
        project.exits(0, &sim);
        let before = traces();
        on_a_full_disk(&project, &sim).says("smith.trace.ron: File too large");
        assert_eq!(traces(), before);
    }
}

#[test]
fn what_a_failed_run_wrote_is_marked_as_cut_short() {
    let project = town();
    on_a_full_disk(&project, SIM);
    project.exits(1, "replay traces/baker.trace.ron").says("cut short");

    project.exits(0, SIM);
    on_a_full_disk(&project, SIM);
    let partial = names(&project, "traces").into_iter().filter(|name| name.ends_with(".partial"));
    let replay = |name| project.exits(0, &format!("replay --partial traces/{name}")).out;
    assert_eq!(partial.map(replay).filter(|said| said.contains("cut short")).count(), 2);
}

#[test]
fn a_trace_that_cannot_be_opened_leaves_the_others_as_they_were() {
    let project = town();
    project.exits(0, SIM);
    let before = project.read("traces/baker.trace.ron");
    project.chmod("traces/smith.trace.ron", 0o444);
    project.exits(1, SIM).says("cannot write traces/smith.trace.ron");
    assert_eq!(project.read("traces/baker.trace.ron"), before);
    assert_eq!(names(&project, "traces").len(), 2);
}
