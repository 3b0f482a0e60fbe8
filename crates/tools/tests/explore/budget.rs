//! How much is tried, and that only the seed and the runs decide the result.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use ronwood::tools::{KnownTasks, TestFile};
use ronwood_tools::explore::{Exploration, Explorer};

use crate::Project;
use crate::planted::FAULTS;

fn summary(found: &Exploration) -> String {
    let cases: Vec<_> = found.failures.iter().map(|failure| &failure.found).collect();
    let notices: Vec<_> = found.notices.iter().map(|it| (it.warning.line(), &it.steps)).collect();
    format!("{} {} {} {cases:?} {notices:?}", found.runs, found.ticks, found.reached)
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_cores() {
    let planted = FAULTS[0].plant();
    let file = TestFile::load(&planted.tests(), &KnownTasks::default()).unwrap();
    let on = |cores, seed| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(cores).build().unwrap();
        let explore = || Explorer { runs: Some(701), seed, ..Explorer::default() }.explore(&file);
        summary(&pool.install(explore).unwrap())
    };
    let alone = on(1, 3);
    assert!(alone.starts_with("701 ") && alone.contains("Set("), "{alone}");
    assert_eq!([on(2, 3), on(7, 3)], [&*alone; 2]);
    assert_ne!(on(1, 4), alone);
}

#[test]
fn a_search_without_a_budget_can_be_cancelled() {
    let project = Project::new("root: Forever(Walk)", r#"properties: {"p": Always(true)}"#);
    let asked = AtomicU32::new(0);
    let is_cancelled = &|| asked.fetch_add(1, Ordering::Relaxed) > 100;
    let found = Explorer { is_cancelled, ..Explorer::default() }.explore(&project.1).unwrap();
    assert!((1..=100).contains(&found.runs), "{}", found.runs);
}

#[test]
fn even_no_time_buys_a_first_round() {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../trees/turret.test.ron");
    let file = TestFile::load(&file, &KnownTasks::default()).unwrap();
    let found = Explorer { time: Some(Duration::ZERO), ..Explorer::default() }.explore(&file);
    assert_eq!(found.unwrap().runs, 16);
}
