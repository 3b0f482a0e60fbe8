//! Statistics over many matches of one scene. `ronwood sim --seeds --json` prints these fields.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood_arena::{EventKind, Expectation, Scene, Simulation, StateTime};
use serde::Serialize;

use crate::expectations::{Status, seconds};

/// How one match went.
#[derive(Serialize)]
pub struct MatchResult {
    /// Its seed.
    pub seed: u64,
    /// How it ended.
    pub outcome: String,
    /// How many steps it took.
    pub ticks: u64,
    /// The hash of its last state.
    pub hash: String,
    /// Whether any expectation broke.
    pub broken: bool,
    /// How long it lasted, in game time.
    #[serde(skip)]
    pub time: Duration,
    #[serde(skip)]
    pub(super) events: BTreeMap<EventKind, u64>,
    #[serde(skip)]
    pub(super) states: Vec<StateTime>,
    /// For each expectation, its status and its warning.
    #[serde(skip)]
    pub(super) statuses: Vec<(Status, Option<String>)>,
    #[serde(skip)]
    pub(super) unstubbed: Vec<Unstubbed>,
}

/// The totals and means of several matches.
#[derive(Serialize)]
pub struct Summary<'a> {
    /// How many matches had each outcome.
    pub outcomes: BTreeMap<&'a str, usize>,
    /// The time spent in each state.
    pub states: Vec<StateShare<'a>>,
    /// For each kind of event, the mean number in a match.
    pub events: BTreeMap<&'static str, f64>,
    /// The matches in which any expectation broke.
    pub broken: BrokenShare,
    /// How each expectation fared.
    pub expectations: Vec<ExpectationShare<'a>>,
    /// The game's tasks that were left without a stub, with the runs of all matches.
    pub unstubbed: Vec<Unstubbed>,
    /// The matches.
    pub runs: &'a [MatchResult],
}

/// The matches in which something broke.
#[derive(Serialize)]
pub struct BrokenShare {
    /// How many there were.
    pub matches: usize,
    /// Of all matches.
    pub share: f64,
    /// The seed of the first.
    pub first_seed: Option<u64>,
}

/// How one expectation fared in several matches.
#[derive(Serialize)]
pub struct ExpectationShare<'a> {
    /// Its text.
    pub expectation: &'a str,
    /// Its line in the scene.
    pub line: usize,
    /// The matches in which it broke.
    pub broken: BrokenShare,
    /// How many were cut short too early to tell.
    pub open: usize,
    /// In how many it held with a warning.
    pub warnings: usize,
    /// The first of those warnings.
    pub warning: Option<&'a str>,
}

/// One of the game's tasks that has no stub, or had a run that none fitted.
#[derive(Serialize)]
pub struct Unstubbed {
    /// Its name.
    pub task: String,
    /// How many runs had no stub.
    pub runs: u64,
}

/// How long the agents of one tree had one value in an enum key.
#[derive(Serialize)]
pub struct StateShare<'a> {
    /// The tree's path.
    pub tree: String,
    /// The key.
    pub key: &'a str,
    /// The value.
    pub state: &'a str,
    /// The mean in a match, with the agents' times added up.
    pub seconds: f64,
    /// Of the time that agents of this tree were alive.
    pub share: f64,
}

impl<'a> Summary<'a> {
    /// Sums up one or more matches of one scene.
    pub fn of(scene: &'a Scene, runs: &'a [MatchResult]) -> Self {
        let matches = runs.len() as f64;
        let (mut outcomes, mut events) = (BTreeMap::new(), BTreeMap::new());
        for run in runs {
            *outcomes.entry(&*run.outcome).or_default() += 1;
            for (kind, &times) in &run.events {
                *events.entry(kind.name()).or_insert(0.0) += times as f64;
            }
        }
        events.values_mut().for_each(|times| *times /= matches);

        // Every run of a scene lists the same states in the same order.
        let mut states: Vec<StateShare<'_>> = (runs[0].states.iter().enumerate())
            .map(|(index, StateTime { tree, key, state, .. })| {
                let total = seconds(runs.iter().map(|run| run.states[index].time).sum());
                StateShare {
                    tree: tree.display().to_string(),
                    key,
                    state,
                    seconds: total / matches,
                    share: 0.0,
                }
            })
            .collect();
        for variants in states.chunk_by_mut(|a, b| (&a.tree, a.key) == (&b.tree, b.key)) {
            let alive =
                variants.iter().map(|state| state.seconds).sum::<f64>().max(f64::MIN_POSITIVE);
            variants.iter_mut().for_each(|state| state.share = state.seconds / alive);
        }
        let expectations = scene.expectations().iter().enumerate();
        let expectations =
            expectations.map(|(index, it)| ExpectationShare::of(index, it, runs)).collect();
        let (broken, unstubbed) = (BrokenShare::of(runs, |run| run.broken), Unstubbed::sum(runs));
        Self { outcomes, states, events, broken, expectations, unstubbed, runs }
    }
}

impl BrokenShare {
    fn of(runs: &[MatchResult], is_broken: impl Fn(&MatchResult) -> bool) -> Self {
        let mut broken = runs.iter().filter(|run| is_broken(run));
        let first_seed = broken.next().map(|run| run.seed);
        let matches = first_seed.iter().count() + broken.count();
        Self { matches, share: matches as f64 / runs.len() as f64, first_seed }
    }
}

impl<'a> ExpectationShare<'a> {
    fn of(index: usize, expectation: &'a Expectation, runs: &'a [MatchResult]) -> Self {
        let with = |status| runs.iter().filter(|run| run.statuses[index].0 == status).count();
        let warnings = runs.iter().filter_map(|run| run.statuses[index].1.as_deref());
        Self {
            expectation: &expectation.text,
            line: expectation.source.line(expectation.span.start).0,
            broken: BrokenShare::of(runs, |run| run.statuses[index].0 == Status::Broken),
            open: with(Status::Open),
            warnings: warnings.clone().count(),
            warning: { warnings }.next(),
        }
    }
}

impl Unstubbed {
    /// Those of one match.
    pub fn all(simulation: &Simulation) -> Vec<Self> {
        simulation.unstubbed().map(|(task, runs)| Self { task: task.into(), runs }).collect()
    }

    fn sum(runs: &[MatchResult]) -> Vec<Self> {
        let mut totals = BTreeMap::<&str, u64>::new();
        for Self { task, runs } in runs.iter().flat_map(|run| &run.unstubbed) {
            *totals.entry(task).or_default() += runs;
        }
        totals.into_iter().map(|(task, runs)| Self { task: task.into(), runs }).collect()
    }
}
