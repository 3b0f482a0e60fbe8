//! Exploring a test file on all cores, within a budget.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use rayon::prelude::*;
use ronwood::Error;
use ronwood::tools::{CaseFailure, Notice, Search, Strategy, TestFile, replace_file};

/// The runs after which a search ends once it has broken every property. Fewer would say little of
/// the nodes that it did not reach.
const ENOUGH_RUNS: u64 = 5000;

/// How a file from [`Exploration::save`] begins.
const HEADING: &str = "// Written by `ronwood explore --save`, which may replace it.";

/// How to explore. With `runs` and no `time`, the result is the same on any number of cores.
#[derive(Clone, Copy)]
pub struct Explorer<'a> {
    /// The most runs.
    pub runs: Option<u64>,
    /// The longest search. Shrinking what it found comes after that.
    pub time: Option<Duration>,
    /// Decides the runs.
    pub seed: u64,
    /// How the runs are chosen.
    pub strategy: Strategy,
    /// Any thread may call it at any time. Once it answers true, the search ends at once with what
    /// it has, and cases are shrunk no further.
    pub is_cancelled: &'a (dyn Fn() -> bool + Sync),
    /// As `is_cancelled`, but the search ends as if its time were up, and cases are shrunk in full.
    pub is_interrupted: &'a (dyn Fn() -> bool + Sync),
    /// Called now and then with the share of the budget that is spent, from 0 to 1.
    pub on_progress: &'a dyn Fn(f64),
}

/// What exploring a file found, and how much it tried.
pub struct Exploration {
    /// One for each broken property, with its case.
    pub failures: Vec<CaseFailure>,
    /// What else is suspect.
    pub notices: Vec<Notice>,
    /// How many runs were played.
    pub runs: u64,
    /// How many ticks those played, without the ones that they skipped.
    pub ticks: u64,
    /// How many nodes ran.
    pub reached: usize,
    /// How many the tree has.
    pub nodes: usize,
    /// How long the search took.
    pub time: Duration,
}

impl Default for Explorer<'_> {
    /// It has no budget, and so ends only when it has broken every property.
    fn default() -> Self {
        let (is_cancelled, on_progress) = (&|| false, &|_| {});
        Self {
            runs: None,
            time: None,
            seed: 0,
            strategy: Strategy::Guided,
            is_cancelled,
            is_interrupted: &|| false,
            on_progress,
        }
    }
}

impl Explorer<'_> {
    /// Searches, and shrinks what it finds.
    pub fn explore(&self, file: &TestFile) -> Result<Exploration, Error> {
        let (start, properties) = (Instant::now(), file.properties().len());
        let search = self.search(file, |search| {
            properties > 0 && search.broken() == properties && search.runs() >= ENOUGH_RUNS
        })?;
        let (time, is_cancelled) = (start.elapsed(), self.is_cancelled);
        let (failures, notices) =
            rayon::join(|| search.failures(is_cancelled), || search.notices(is_cancelled));
        let (reached, nodes) = search.reach();
        let (runs, ticks) = (search.runs(), search.ticks());
        Ok(Exploration {
            failures: failures?,
            notices: notices?,
            runs,
            ticks,
            reached,
            nodes,
            time,
        })
    }

    /// Searches until the budget is spent, or `is_done` answers true after a round.
    pub fn search<'f>(
        &self,
        file: &'f TestFile,
        is_done: impl Fn(&Search<'_>) -> bool,
    ) -> Result<Search<'f>, Error> {
        let (start, time, is_cancelled) = (Instant::now(), self.time, self.is_cancelled);
        let is_interrupted = self.is_interrupted;
        let is_late = || time.is_some_and(|time| start.elapsed() >= time) || is_interrupted();
        let most_runs = self.runs.unwrap_or(u64::MAX);
        let mut search = Search::new(file, self.seed, self.strategy)?;
        while search.runs() < most_runs && !is_cancelled() && !is_done(&search) {
            // However short the time, each file gets its first round.
            let has_begun = search.runs() > 0;
            let should_stop = || has_begun && is_late() || is_cancelled();
            if should_stop() {
                break;
            }
            let round = search.next_round(most_runs).into_par_iter();
            let batches: Vec<_> = round.map(|runs| search.run(runs, &should_stop)).collect();
            for batch in batches {
                search.merge(batch?);
            }
            let of_time = time.map_or(0.0, |time| start.elapsed().div_duration_f64(time));
            (self.on_progress)((search.runs() as f64 / most_runs as f64).max(of_time).min(1.0));
        }
        Ok(search)
    }
}

impl Exploration {
    /// Writes a test file with a case for each broken property of `file`.
    pub fn save(&self, file: &TestFile, path: &Path) -> Result<(), Error> {
        let cases: Vec<_> = self.failures.iter().filter_map(|it| it.found.as_ref()).collect();
        let text = file.text_with_cases(path, &cases);
        replace_file(path, |out| write!(out, "{HEADING}\n{text}"))
    }
}

/// Whether a file is empty, or [`Exploration::save`] wrote it.
pub fn is_replaceable(path: &Path) -> bool {
    let mut start = String::new();
    let read = |file: std::fs::File| file.take(HEADING.len() as u64).read_to_string(&mut start);
    std::fs::File::open(path).and_then(read).is_ok() && (start.is_empty() || start == HEADING)
}
