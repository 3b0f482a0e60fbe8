//! Which test files and which tasks a run finds.

use ronwood::testing::{run, run_with};
use ronwood::{ErrorKind, Signature, Tasks};

use crate::{Folder, says};

fn expecting(root: &str, expectation: &str) -> [String; 2] {
    let keys = r#"{"current_action": Enum(["Charge", "Wait"])}"#;
    [
        format!("Tree(blackboard: {keys}, root: {root})"),
        format!(r#"Tests(tree: "t.ron", cases: {{"it": Case(steps: [Tick(1), {expectation}])}})"#),
    ]
}

#[test]
fn the_tasks_file_nearest_to_the_tree_is_used() {
    let [tree, tests] = expecting("Bark", "ExpectRoot(Success)");
    let folder = Folder::with(&[
        ("tasks.ron", r#"Tasks({"Bark": Task()})"#),
        ("trees/tasks.ron", r#"Tasks({"Bark": Task(instant: true)})"#),
        ("trees/dogs/t.ron", &tree),
        ("t.test.ron", &tests.replace("t.ron", r"trees\\dogs\\t.ron")),
    ]);
    folder.run().unwrap();
}

#[test]
fn a_games_task_hides_the_standard_one() {
    let [tree, tests] = expecting("SetTaskToWait", r#"Expect("current_action == Charge")"#);
    let tasks = r#"Tasks({"SetTaskToWait": Task(instant: true)})"#;
    Folder::with(&[("t.ron", &tree), ("t.test.ron", &tests), ("tasks.ron", tasks)]).run().unwrap();
}

#[test]
fn a_standard_task_that_a_game_exported_still_runs_for_real() {
    let [tree, tests] = expecting("SetTaskToWait", r#"Expect("current_action == Wait")"#);
    let tasks = ronwood::Signatures::standard().to_string();
    Folder::with(&[("t.ron", &tree), ("t.test.ron", &tests), ("tasks.ron", &tasks)]).run().unwrap();
}

#[test]
fn a_game_can_give_its_signatures_directly() {
    let [tree, tests] = expecting("Bark", r#"ExpectCalls(["start Bark", "success Bark"])"#);
    let folder = Folder::with(&[("t.ron", &tree), ("t.test.ron", &tests)]);
    says(&folder, &["`Bark`"]);
    let mut tasks = Tasks::<()>::new();
    tasks.instant(Signature::new("Bark"), |_, ()| false);
    run_with(folder.path("t.test.ron"), tasks.signatures()).unwrap();
}

#[test]
fn hidden_folders_and_build_folders_are_skipped() {
    let [tree, tests] = expecting("Idle", "ExpectRoot(Running)");
    let mut files = vec![("deep/er/t.ron", &*tree), ("deep/er/t.test.ron", &*tests)];
    let skipped =
        [".git/a.test.ron", "target/a.test.ron", "node_modules/a.test.ron", "._t.test.ron"];
    files.extend(skipped.map(|name| (name, "broken")));
    let folder = Folder::with(&files);
    folder.run().unwrap();
    assert_eq!(run(folder.path("target")).unwrap_err().kind(), ErrorKind::Invalid);
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_a_loop_of_them_finds_each_file_once() {
    let [tree, tests] = expecting("Idle", "ExpectRoot(Failure)");
    let folder = Folder::with(&[("z/t.ron", &tree), ("z/t.test.ron", &tests)]);
    std::os::unix::fs::symlink("..", folder.path("z/up")).unwrap();
    std::os::unix::fs::symlink("z", folder.path("again")).unwrap();
    says(&folder, &["0 passed, 1 failed", "--> z/t.test.ron"]);
}

#[test]
fn a_missing_path_is_an_error_that_names_it() {
    let error = run("no/such/folder").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert!(error.message().contains("no/such/folder"));
}

#[cfg(unix)]
#[test]
fn a_folder_that_cannot_be_opened_is_reported_beside_the_other_results() {
    let [tree, tests] = expecting("Success", "ExpectRoot(Success)");
    let folder = Folder::with(&[("t.ron", &tree), ("t.test.ron", &tests), ("a/b/.keep", "")]);
    // Not even root can open a folder whose path is too long, which renames can build.
    let long = "d".repeat(250);
    for _ in 0..20 {
        std::fs::create_dir(folder.path("outer")).unwrap();
        std::fs::rename(folder.path("a"), folder.path("outer").join(&long)).unwrap();
        std::fs::rename(folder.path("outer"), folder.path("a")).unwrap();
    }
    std::fs::write(folder.path("u.test.ron"), tests.replace("Success", "Failure")).unwrap();
    let report = folder.run().unwrap_err().to_string();
    assert!(report.starts_with("1 passed, 1 failed, 1 did not load\n\ncannot read "), "{report}");
}
