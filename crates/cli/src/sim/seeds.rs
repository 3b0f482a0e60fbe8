//! `--seeds`: the summary of many matches.

use std::cmp::Reverse;

use ronwood_tools::sim::{StateShare, Summary, seconds};

use super::table::{self, percent, row};
use crate::exit::Stop;
use crate::output::Output;

/// How many seeds are named for each outcome.
const EXAMPLES: usize = 5;

pub fn print(summary: &Summary<'_>, out: &mut Output) -> Result<(), Stop> {
    let (first, last) = (summary.runs[0].seed, summary.runs[summary.runs.len() - 1].seed);
    match summary.runs.len() {
        1 => out.line(format_args!("1 match, on seed {first}"))?,
        matches => out.line(format_args!("{matches} matches, on seeds {first} to {last}"))?,
    }

    let mut outcomes: Vec<_> = summary.outcomes.iter().collect();
    outcomes.sort_by_key(|&(_, &times)| Reverse(times));
    let mut rows = vec![row!["Outcome", "Seeds", "Matches", "Share", "Mean length"]];
    for (&outcome, &times) in outcomes {
        let runs = || summary.runs.iter().filter(|run| run.outcome == outcome);
        let mut seeds: Vec<_> = runs().take(EXAMPLES).map(|run| run.seed.to_string()).collect();
        seeds.extend((times > EXAMPLES).then(|| "...".into()));
        let length = seconds(runs().map(|run| run.time).sum()) / times as f64;
        let share = percent(times as f64, summary.runs.len() as f64);
        rows.push(row![outcome, seeds.join(", "), times, share, format!("{length:.1} s")]);
    }
    table::print(&rows, 2, out)?;

    let mut rows = vec![row!["Tree", "Key", "State", "Time a match", "Share"]];
    rows.extend(summary.states.iter().map(|StateShare { tree, key, state, seconds, share }| {
        row![tree, key, state, format!("{seconds:.1} s"), percent(*share, 1.0)]
    }));
    table::print(&rows, 3, out)?;

    let mut rows = vec![row!["Event", "Times a match"]];
    rows.extend(summary.events.iter().map(|(kind, times)| row![kind, format!("{times:.1}")]));
    table::print(&rows, 1, out)
}
