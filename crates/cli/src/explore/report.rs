//! Printing what was explored.

use ronwood::tools::{CaseFailure, Notice, TestFile};
use ronwood_tools::check::Findings;
use ronwood_tools::explore::Exploration;
use serde_json::{Value, json};

use crate::exit::Stop;
use crate::findings;
use crate::output::{Output, count};

/// How many of a file's notices are printed as text.
const SHOWN: usize = 30;

/// A file, and what was found in it.
pub type Explored<'a> = (&'a TestFile, Exploration);

pub fn print(
    explored: &[Explored<'_>],
    errors: &Findings,
    well: bool,
    out: &mut Output,
) -> Result<(), Stop> {
    for (_, found) in explored {
        found.notices.iter().take(SHOWN).try_for_each(|notice| print_notice(notice, out))?;
        if let more @ 1.. = found.notices.len().saturating_sub(SHOWN) {
            out.line(format_args!("and {more} more, which --json lists\n"))?;
        }
    }
    findings::print(errors, out)?;
    for failure in explored.iter().flat_map(|(_, found)| &found.failures) {
        out.excerpt(&failure.step)?;
        out.line(format_args!("{}\n", failure.details()))?;
    }
    for (file, found) in explored {
        let Exploration { failures, runs, ticks, reached, nodes, .. } = found;
        let (path, properties) = (file.path().display(), file.properties().len());
        let (runs, ticks) = (count(*runs as usize, "run"), count(*ticks as usize, "tick"));
        let broken = format!("{} of {properties} broken", failures.len());
        let tried = format!("{runs}, {ticks}, {reached} of {nodes} nodes reached");
        out.mark(failures.is_empty(), format_args!("{path} ({broken}; {tried})"))?;
    }
    let (properties, broken, runs) = totals(explored);
    let noun = if properties == 1 { "property" } else { "properties" };
    let mut summary =
        format!("{broken} of {properties} {noun} broke in {}", count(runs as usize, "run"));
    match errors.all().len() {
        0 if well && properties > 0 => summary += ". Other runs might break one",
        0 => {}
        errors => {
            summary += &format!(", and {} kept files from being explored", count(errors, "error"))
        }
    }
    out.line("")?;
    out.verdict(well, summary)
}

fn print_notice(notice: &Notice, out: &mut Output) -> Result<(), Stop> {
    out.excerpt(&notice.warning)?;
    if !notice.steps.is_empty() {
        let seed =
            if notice.seed == 0 { String::new() } else { format!(", with seed {}", notice.seed) };
        out.line(format_args!("  after {}{seed}", notice.steps.join(", ")))?;
    }
    out.line("")
}

/// The properties, those that broke, and the runs.
fn totals(explored: &[Explored<'_>]) -> (usize, usize, u64) {
    explored.iter().fold((0, 0, 0), |(all, broken, runs), (file, found)| {
        (all + file.properties().len(), broken + found.failures.len(), runs + found.runs)
    })
}

/// It holds no time, so that one search always prints the same.
pub fn json(explored: &[Explored<'_>], errors: &Findings, seed: u64) -> Value {
    let file = |(file, found): &Explored<'_>| {
        json!({
            "file": file.path().to_string_lossy(),
            "properties": file.properties().collect::<Vec<_>>(),
            "runs": found.runs,
            "ticks": found.ticks,
            "nodes": found.nodes,
            "reached": found.reached,
            "broken": found.failures.iter().map(failure_json).collect::<Vec<_>>(),
            "warnings": found.notices.iter().map(notice_json).collect::<Vec<_>>(),
        })
    };
    let (properties, broken, runs) = totals(explored);
    json!({
        "seed": seed,
        "properties": properties,
        "broken": broken,
        "runs": runs,
        "files": explored.iter().map(file).collect::<Vec<_>>(),
        "diagnostics": findings::json(errors),
    })
}

fn failure_json(failure: &CaseFailure) -> Value {
    let found = failure.found.as_ref();
    json!({
        "property": found.map(|it| &it.property),
        "line": failure.step.line(),
        "column": failure.step.column(),
        "tick": failure.tick,
        "expected": failure.expected,
        "happened": failure.happened,
        "steps": found.map(|it| &it.steps),
        "case": found.map(|it| it.indented("")),
    })
}

fn notice_json(Notice { kind, warning, steps, seed }: &Notice) -> Value {
    json!({
        "kind": format!("{kind:?}").to_lowercase(),
        "file": warning.path().to_string_lossy(),
        "line": warning.line(),
        "column": warning.column(),
        "message": warning.message(),
        "steps": steps,
        "seed": seed,
    })
}
