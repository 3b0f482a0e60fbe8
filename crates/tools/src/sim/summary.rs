//! Statistics over many matches of one scene. `ronwood sim --seeds --json` prints these fields.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood_arena::{EventKind, StateTime};
use serde::Serialize;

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
    /// How long it lasted, in game time.
    #[serde(skip)]
    pub time: Duration,
    #[serde(skip)]
    pub(super) events: BTreeMap<EventKind, u64>,
    #[serde(skip)]
    pub(super) states: Vec<StateTime>,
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
    /// The matches.
    pub runs: &'a [MatchResult],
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
    pub fn of(runs: &'a [MatchResult]) -> Self {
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
        Self { outcomes, states, events, runs }
    }
}

/// A time in seconds, with one rounding, so that 1.15 is not printed as 1.1499999999999999.
pub fn seconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e9
}
