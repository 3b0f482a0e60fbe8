//! `--seeds`: the summary of many matches.

use std::cmp::Reverse;

use ronwood_tools::sim::{FinishedMatch, StateShare, Summary, seconds};

use super::table::{self, percent, row};
use crate::exit::Stop;
use crate::expectations;
use crate::output::{Output, style};

/// How many seeds are named for each outcome.
const EXAMPLES: usize = 5;

/// `first_broken` is the first match in which an expectation broke.
pub fn print(
    summary: &Summary<'_>,
    first_broken: Option<&FinishedMatch>,
    out: &mut Output,
) -> Result<(), Stop> {
    print_statistics(summary, out)?;
    expectations::print_unstubbed(&summary.unstubbed, out)?;
    if summary.expectations.is_empty() {
        return Ok(());
    }
    print_expectations(summary, out)?;
    let all = summary.runs.len();
    let Some((seed, first)) = summary.broken.first_seed.zip(first_broken) else {
        return out.verdict(true, format_args!("no expectation broke in {}", matches(all)));
    };
    out.labelled(style::STRONG, format_args!("On seed {seed}:"), "")?;
    expectations::print_broken(&first.expectations, out)?;
    let (broken, share) = (summary.broken.matches, percent(summary.broken.share, 1.0));
    let share = format!("{broken} of {} ({share})", matches(all));
    out.verdict(false, format_args!("an expectation broke in {share}, first with --seed {seed}"))
}

fn matches(number: usize) -> String {
    format!("{number} match{}", if number == 1 { "" } else { "es" })
}

fn print_expectations(summary: &Summary<'_>, out: &mut Output) -> Result<(), Stop> {
    let mut rows = vec![row!["Expectation", "Broke", "Share", "First seed"]];
    rows.extend(summary.expectations.iter().map(|it| {
        let seed = it.broken.first_seed.map(|seed| seed.to_string()).unwrap_or_default();
        row![it.expectation, it.broken.matches, percent(it.broken.share, 1.0), seed]
    }));
    table::print(&rows, 1, out)?;
    out.line("")?;
    for it in &summary.expectations {
        let notes = [(it.warnings, it.warning), (it.open, Some(expectations::CUT_SHORT))];
        for (times, note) in notes.into_iter().filter(|&(times, _)| times > 0) {
            let (times, note) = (matches(times), note.unwrap_or_default());
            let text = format_args!("{}: in {times}, {note}", it.expectation);
            out.labelled(style::NOTICE, "warning: ", text)?;
        }
    }
    Ok(())
}

fn print_statistics(summary: &Summary<'_>, out: &mut Output) -> Result<(), Stop> {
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
