//! `--seeds`: many matches of one scene, summed up.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;
use ronwood_arena::{EventKind, Scene, StateTime};
use serde::Serialize;

use super::table::{self, percent, row};
use super::timeline::seconds;
use super::{Args, hash, most_steps, play, record, start};
use crate::exit::Stop;
use crate::output::Output;
use crate::progress::Progress;

/// The limit of `--seeds`.
pub const MOST: i64 = 100_000;
/// How many seeds are named for each outcome.
const EXAMPLES: usize = 5;

#[derive(Serialize)]
struct Run {
    seed: u64,
    outcome: String,
    ticks: u64,
    hash: String,
    #[serde(skip)]
    time: Duration,
    #[serde(skip)]
    events: BTreeMap<EventKind, u64>,
    #[serde(skip)]
    states: Vec<StateTime>,
}

#[derive(Serialize)]
struct Summary<'a> {
    outcomes: BTreeMap<&'a str, usize>,
    states: Vec<State<'a>>,
    /// For each kind, the mean in a match.
    events: BTreeMap<&'static str, f64>,
    runs: &'a [Run],
}

#[derive(Serialize)]
struct State<'a> {
    tree: String,
    key: &'a str,
    state: &'a str,
    /// The mean in a match, with the agents' times added up.
    seconds: f64,
    /// Of the time that agents of this tree were alive.
    share: f64,
}

pub fn run(
    scene: &Scene,
    args: &Args,
    first: u64,
    count: u32,
    out: &mut Output,
) -> Result<(), Stop> {
    let steps = most_steps(scene, args);
    let progress = Progress::new("simulating", steps * u64::from(count));
    let seeds = (0..count).into_par_iter().map(|offset| first.wrapping_add(offset.into()));
    let runs = seeds.map(|seed| {
        let (mut simulation, mut events) = (start(scene, args, seed)?, BTreeMap::new());
        let folder = args.record.as_ref().map(|folder| folder.join(format!("seed-{seed}")));
        let at_once = rayon::current_num_threads().min(count as usize);
        record::during(&mut simulation, folder.as_deref(), at_once, |simulation| {
            play(simulation, &progress, |simulation| {
                for event in simulation.events() {
                    *events.entry(event.kind).or_default() += 1;
                }
            })
        })?;
        progress.advance(steps.saturating_sub(simulation.ticks()));
        Ok(Run {
            seed,
            outcome: simulation.outcome().unwrap_or_default().into(),
            ticks: simulation.ticks(),
            hash: hash(&simulation),
            time: simulation.now(),
            events,
            states: simulation.state_times(),
        })
    });
    let runs = runs.collect::<Result<Vec<Run>, Stop>>()?;
    drop(progress);
    let summary = Summary::of(&runs);
    if args.json { out.json(&summary) } else { summary.print(out) }
}

impl<'a> Summary<'a> {
    fn of(runs: &'a [Run]) -> Self {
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
        let mut states: Vec<State<'_>> = (runs[0].states.iter().enumerate())
            .map(|(index, StateTime { tree, key, state, .. })| {
                let total = seconds(runs.iter().map(|run| run.states[index].time).sum());
                State {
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

    fn print(&self, out: &mut Output) -> Result<(), Stop> {
        let (first, last) = (self.runs[0].seed, self.runs[self.runs.len() - 1].seed);
        match self.runs.len() {
            1 => out.line(format_args!("1 match, on seed {first}"))?,
            matches => out.line(format_args!("{matches} matches, on seeds {first} to {last}"))?,
        }

        let mut outcomes: Vec<_> = self.outcomes.iter().collect();
        outcomes.sort_by_key(|&(_, &times)| Reverse(times));
        let mut rows = vec![row!["Outcome", "Seeds", "Matches", "Share", "Mean length"]];
        for (&outcome, &times) in outcomes {
            let runs = || self.runs.iter().filter(|run| run.outcome == outcome);
            let mut seeds: Vec<_> = runs().take(EXAMPLES).map(|run| run.seed.to_string()).collect();
            seeds.extend((times > EXAMPLES).then(|| "...".into()));
            let length = seconds(runs().map(|run| run.time).sum()) / times as f64;
            let share = percent(times as f64, self.runs.len() as f64);
            rows.push(row![outcome, seeds.join(", "), times, share, format!("{length:.1} s")]);
        }
        table::print(&rows, 2, out)?;

        let mut rows = vec![row!["Tree", "Key", "State", "Time a match", "Share"]];
        rows.extend(self.states.iter().map(|State { tree, key, state, seconds, share }| {
            row![tree, key, state, format!("{seconds:.1} s"), percent(*share, 1.0)]
        }));
        table::print(&rows, 3, out)?;

        let mut rows = vec![row!["Event", "Times a match"]];
        rows.extend(self.events.iter().map(|(kind, times)| row![kind, format!("{times:.1}")]));
        table::print(&rows, 1, out)
    }
}
