//! Exploring: what it finds, what it keeps quiet about, and the cases that it writes.

mod budget;
mod cases;
mod hard_faults;
mod notices;
#[path = "../../benches/faults/planted.rs"]
mod planted;
mod stock;

use std::fs;

use ronwood::tools::{KnownTasks, Strategy, TestFile};
use ronwood_tools::explore::{Exploration, Explorer};
use tempfile::TempDir;

const TASKS: &str = r#"Tasks({
    "Walk": Task(ports: [In("to", Int(0))]),
    "Ask": Task(ports: [Out("answer", Int)]),
    "Peek": Task(instant: true, ports: [Out("seen", Text)]),
    "Feel": Task(ports: [Out("mood", EnumWith(["Glad", "Sad"]))]),
    "Shift": Task(instant: true, ports: [In(name: "gear", type: Int, range: (1, 5))]),
})"#;

/// The most runs that a test waits for a finding. The hardest take about 10,000.
const RUNS: u64 = 50_000;

/// A tree with these fields, and a test file with those.
struct Project(TempDir, TestFile);

impl Project {
    fn new(tree: &str, tests: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("tasks.ron", TASKS);
        write("it.ron", &format!("Tree({tree})"));
        write("it.test.ron", &format!("Tests(tree: \"it.ron\", {tests})"));
        let file = TestFile::load(&folder.path().join("it.test.ron"), &KnownTasks::default());
        Self(folder, file.unwrap())
    }

    fn explore(&self, runs: u64) -> Exploration {
        Explorer { runs: Some(runs), ..Explorer::default() }.explore(&self.1).unwrap()
    }

    /// The steps of the case for the first property that breaks within `runs`.
    fn find(&self, runs: u64, seed: u64, strategy: Strategy) -> Option<Vec<String>> {
        let explorer = Explorer { runs: Some(runs), seed, strategy, ..Explorer::default() };
        let search = explorer.search(&self.1, |search| search.broken() > 0).unwrap();
        Some(search.failures(&|| false).unwrap().pop()?.found?.steps)
    }

    #[track_caller]
    fn steps(&self) -> String {
        self.find(RUNS, 0, Strategy::Guided).expect("nothing broke").join(", ")
    }
}
