//! How soon exploring finds faults that are planted in the stock trees, beside plain random search.
//!
//! `cargo bench -p ronwood-tools --bench faults [FILTER]`

mod planted;

use std::time::{Duration, Instant};

use planted::FAULTS;
use ronwood::tools::{KnownTasks, Strategy, TestFile};
use ronwood_tools::explore::Explorer;

const SEEDS: u64 = 5;
const TIME: Duration = Duration::from_secs(10);

struct Find {
    time: Duration,
    runs: u64,
    /// Of the shrunk case, with its expectation.
    steps: usize,
}

fn find(file: &TestFile, strategy: Strategy, seed: u64) -> Option<Find> {
    let explorer = Explorer { time: Some(TIME), seed, strategy, ..Explorer::default() };
    let start = Instant::now();
    let search = explorer.search(file, |search| search.broken() > 0).unwrap();
    let time = start.elapsed();
    let found = search.failures(&|| false).unwrap().into_iter().filter_map(|it| it.found);
    Some(Find { time, runs: search.runs(), steps: found.map(|it| it.steps.len()).min()? })
}

/// The share that was found, and of those the median and the worst of each figure.
fn cells(finds: &[Option<Find>]) -> String {
    let figure = |of: fn(&Find) -> f64, digits: usize| {
        let mut all: Vec<_> = finds.iter().flatten().map(of).collect();
        all.sort_by(f64::total_cmp);
        let ends = all.get(all.len() / 2).zip(all.last());
        ends.map_or("-".into(), |(median, worst)| format!("{median:.digits$} / {worst:.digits$}"))
    };
    format!(
        "{} of {} | {} | {} | {}",
        finds.iter().flatten().count(),
        finds.len(),
        figure(|it| it.time.as_secs_f64() * 1e3, 1),
        figure(|it| it.runs as f64, 0),
        figure(|it| it.steps as f64, 0),
    )
}

fn main() {
    let filter = std::env::args().skip(1).find(|it| !it.starts_with('-')).unwrap_or_default();
    println!(
        "{SEEDS} seeds, {TIME:?} each, {} threads. Median / worst.\n",
        rayon::current_num_threads()
    );
    println!("| Fault | Guided: found | ms | runs | steps | Random: found | ms | runs | steps |");
    println!("{}|", "|---".repeat(9));
    let mut totals = [Vec::new(), Vec::new()];
    for fault in FAULTS.iter().filter(|fault| fault.tests.contains(&filter)) {
        let planted = fault.plant();
        let file = TestFile::load(&planted.tests(), &KnownTasks::default()).unwrap();
        let finds = [Strategy::Guided, Strategy::Random]
            .map(|strategy| (0..SEEDS).map(|seed| find(&file, strategy, seed)).collect::<Vec<_>>());
        println!(
            "| {}: {} | {} | {} |",
            fault.tests,
            fault.what,
            cells(&finds[0]),
            cells(&finds[1])
        );
        totals.iter_mut().zip(finds).for_each(|(total, finds)| total.extend(finds));
    }
    println!("| All | {} | {} |", cells(&totals[0]), cells(&totals[1]));
}
