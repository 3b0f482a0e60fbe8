//! `ronwood::testing`: what test files mean, and what is said when they fail.

mod failures;
mod files;
mod groups;
mod mistakes;
mod properties;
mod steps;
mod stubs;

use std::fs;
use std::path::PathBuf;

use ronwood::Error;
use tempfile::TempDir;

const TASKS: &str = r#"Tasks({
    "Dig": Task(ports: [In("depth", Float(1.0)), In("with", Text("paws")), Out("found", Int)]),
    "Nap": Task(),
    "Sniff": Task(instant: true, ports: [Out("smell", Text)]),
})"#;

const KEYS: &str = r#"{
    "on": Bool, "n": Int, "x": Float(0.1), "name": Text, "spot": Vec3,
    "mood": Enum(["Calm", "Cross"]), "current_action": Enum(["Charge", "Wait"]),
}"#;

const EVENTS: &str = r#"{
    "Ping": On(run: Set("n", "n + 1")),
    "Called": On(payload: Text, run: Set("name", "event")),
    "Thrown": On(payload: Vec3, run: Set("spot", "event")),
}"#;

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), text).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self) -> Result<(), Error> {
        ronwood::testing::run(self.0.path())
    }

    /// The report of a run that must fail, with paths that start at the folder.
    fn report(&self) -> String {
        let report = self.run().expect_err("the run passed").to_string();
        report.replace(&self.path("").display().to_string(), "")
    }
}

/// A tree with `root` and the keys, events and tasks above, and a test file with these fields.
fn file(root: &str, fields: &str) -> Folder {
    let branches = r#"{"rest": Branch("doze"), "doze": Nap}"#;
    let tree =
        format!("Tree(root: {root},\nbranches: {branches}, blackboard: {KEYS}, events: {EVENTS})");
    let tests = format!("Tests(tree: \"dog.ron\", {fields})");
    Folder::with(&[("tasks.ron", TASKS), ("dog.ron", &tree), ("dog.test.ron", &tests)])
}

fn case(root: &str, steps: &str) -> Folder {
    file(root, &format!("cases: {{\"it\": Case(steps: [\n{steps}\n])}}"))
}

#[track_caller]
fn passes(root: &str, steps: &str) {
    case(root, steps).run().unwrap();
}

#[track_caller]
fn says(folder: &Folder, parts: &[&str]) {
    let report = folder.report();
    for part in parts {
        assert!(report.contains(part), "no `{part}` in:\n{report}");
    }
}

#[test]
fn the_conformance_cases_pass() {
    ronwood::testing::run("tests/conformance").unwrap();
}

#[test]
fn every_conformance_case_replays_from_its_own_trace() {
    use ronwood::tools::{KnownTasks, TestFile, is_test, search_files};

    let (folder, tasks) = (Folder::with(&[]), KnownTasks::default());
    let files = search_files(&["tests/conformance".into()], is_test).files;
    for (index, path) in files.iter().enumerate() {
        let trace = folder.path(&format!("{index}.trace.ron"));
        assert!(TestFile::load(path, &tasks).unwrap().record(0, &trace).unwrap().is_none());
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), files.len());
    folder.run().unwrap();
}
