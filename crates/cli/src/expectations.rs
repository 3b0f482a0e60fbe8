//! Printing what came of a scene's expectations and stubs.

use ronwood_tools::expectations::{ExpectationResult, Status};
use ronwood_tools::sim::Unstubbed;

use crate::exit::Stop;
use crate::output::{Output, count, style};

/// Why an expectation is open.
pub const CUT_SHORT: &str = "--seconds ended the run too early to tell";

/// A line for each expectation, the report on each that broke, and a verdict.
pub fn print(results: &[ExpectationResult], out: &mut Output) -> Result<(), Stop> {
    if results.is_empty() {
        return Ok(());
    }
    out.line("")?;
    for ExpectationResult { expectation, status, warning, .. } in results {
        match (status, warning) {
            (Status::Open, Some(why)) => {
                out.labelled(style::NOTICE, "open  ", format_args!("{expectation}, as {why}"))
            }
            (Status::Open, None) => out.labelled(style::NOTICE, "open  ", expectation),
            (_, Some(warning)) => {
                out.labelled(style::NOTICE, "ok    ", format_args!("{expectation}, but {warning}"))
            }
            _ => out.mark(*status == Status::Held, expectation),
        }?;
    }
    out.line("")?;
    print_broken(results, out)?;
    let with = |status| results.iter().filter(|result| result.status == status).count();
    let (held, broken) = (with(Status::Held), with(Status::Broken));
    let mut summary = format!("{} held, {broken} broke", count(held, "expectation"));
    if let open @ 1.. = with(Status::Open) {
        summary += &format!(", {open} open");
    }
    if results.iter().any(|it| it.status == Status::Open && it.warning.is_none()) {
        summary += &format!(": {CUT_SHORT}");
    }
    out.verdict(broken == 0, summary)
}

/// Each that broke, earliest first, with its place, its time, the actors and their values.
pub fn print_broken(results: &[ExpectationResult], out: &mut Output) -> Result<(), Stop> {
    let mut broken: Vec<_> = results.iter().filter(|result| result.is_broken()).collect();
    broken.sort_by_key(|result| result.tick);
    broken.into_iter().try_for_each(|result| {
        result.diagnostic().iter().try_for_each(|error| out.excerpt(error))?;
        out.line(format_args!("{}\n", result.details()))
    })
}

pub fn print_unstubbed(tasks: &[Unstubbed], out: &mut Output) -> Result<(), Stop> {
    if tasks.is_empty() {
        return Ok(());
    }
    out.line("")?;
    out.labelled(style::NOTICE, "Without a stub: ", unstubbed_list(tasks))?;
    out.line("An instant task then succeeds and writes nothing, and a lasting one never ends.")
}

/// "Dig (2 runs), Greet (0 runs)".
pub fn unstubbed_list(tasks: &[Unstubbed]) -> String {
    let one = |it: &Unstubbed| format!("{} ({})", it.task, count(it.runs as usize, "run"));
    tasks.iter().map(one).collect::<Vec<_>>().join(", ")
}
