//! `ronwood replay`.

use std::path::{Path, PathBuf};

use ronwood::tools::{FoundFiles, KnownTasks, is_trace};
use ronwood::{Error, Replay, Replayed};
use ronwood_tools::check::Findings;
use ronwood_tools::explain::Explainer;
use ronwood_tools::view::failed_replays;

use crate::exit::{Outcome, Stop, Verdict};
use crate::findings;
use crate::output::{Output, count, style};
use crate::overwrite;
use crate::progress::Progress;
use crate::search::{search, unread_note};
use crate::view;

/// Run traces against their trees as those are now, and show the first divergence
#[derive(clap::Args)]
pub struct Args {
    /// Traces, or folders to search for *.trace.ron
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Use this tree in place of the one that each trace names
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    /// Use the copy of the tree that each trace carries
    #[arg(long, conflicts_with = "tree")]
    recorded: bool,
    /// Accept a trace that was cut short, up to its last whole tick
    #[arg(long)]
    partial: bool,
    /// Tasks that the tree has gained since [default: the nearest tasks.ron]
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// Print why each branch and lasting task started, ended or was halted
    #[arg(long)]
    explain: bool,
    /// If a replay fails, write a page that opens where it went wrong
    #[arg(long, value_name = "OUT.html", value_parser = overwrite::output_path)]
    view: Option<PathBuf>,
}

impl Args {
    fn replay(&self, trace: &Path, tasks: &KnownTasks) -> Replay {
        let replay = match (tasks.replay(trace), &self.tree) {
            (replay, Some(tree)) => replay.tree(tree),
            (replay, None) if self.recorded => replay.recorded(),
            (replay, None) => replay,
        };
        if self.partial { replay.partial() } else { replay }
    }
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let tasks = KnownTasks::new(args.tasks.as_deref())?;
    let FoundFiles { files: traces, errors: unread } = search(&args.paths, is_trace)?;
    overwrite::declare_inputs(traces.iter().chain(&args.tasks).chain(&args.tree));
    if traces.is_empty() {
        return Err(Stop::Problem("found no trace: traces are named *.trace.ron".into()));
    }
    let results = Progress::map("replaying", &traces, |trace| args.replay(trace, &tasks).run());
    let agreed = results.iter().flatten().count();
    let failed = results.len() - agreed;
    let well = failed == 0 && unread.is_empty();
    let mut report = || {
        for trace in traces.iter().filter(|_| args.explain) {
            explain(trace, &args.replay(trace, &tasks), out)?;
        }
        let mut errors = Findings::default();
        unread.iter().for_each(|error| errors.add_error(None, error));
        for (trace, result) in traces.iter().zip(&results) {
            out.mark(result.is_ok(), format_args!("{}{}", trace.display(), note(result)))?;
            result.as_ref().err().inspect(|error| errors.add_error(Some(trace), error));
        }
        out.line("")?;
        findings::print(&errors, out)?;
        out.verdict(well, format_args!("{agreed} agreed, {failed} failed{}", unread_note(&unread)))
    };
    let verdict = Verdict::well_if(well).after(report().and_then(|()| out.flush()));
    if let Some(page) = &args.view {
        let failed = traces.iter().zip(&results).filter(|(_, result)| result.is_err());
        let failed = failed.map(|(trace, _)| (trace.as_path(), args.replay(trace, &tasks)));
        view::save_failures(&failed_replays(failed), page)?;
    }
    verdict
}

fn note(result: &Result<Replayed, Error>) -> String {
    let Ok(replayed) = result else { return String::new() };
    let (ticks, seconds) =
        (count(replayed.ticks() as usize, "tick"), replayed.time().as_secs_f64());
    let ending = if replayed.is_complete() { "" } else { ", where it was cut short" };
    let taken_up = replayed.taken_up_at().map_or(String::new(), |tick| {
        format!("; the edited tree took up a recorded state at tick {tick}, which can hide an edit")
    });
    format!(" ({ticks}, to {seconds:.2} s{ending}{taken_up})")
}

/// Prints why the agent of a trace did what it did, as it is replayed.
fn explain(trace: &Path, replay: &Replay, out: &mut Output) -> Result<(), Stop> {
    out.labelled(style::STRONG, trace.display(), "")?;
    let (mut explainer, mut printed, mut tick) = (Explainer::default(), Ok(()), 0);
    // The replay's own report follows, with any error.
    let _ = explainer.replay(replay, &mut |report| {
        tick = report.tick;
        if printed.is_ok() {
            printed = report.headlines().try_for_each(|line| out.line(format_args!("  {line}")));
        }
    });
    printed?;
    let standing = explainer.idle_lines();
    if !standing.is_empty() {
        out.labelled(style::STRONG, format_args!("  at the end, on tick {tick}:"), "")?;
    }
    standing.iter().try_for_each(|line| out.line(format_args!("  {line}")))?;
    out.line("")
}
