//! Views and explanations of traces and test cases, made by running them again.

use std::path::{Path, PathBuf};

use ronwood::tools::{KnownTasks, Narrator, Ran, TestFile};
use ronwood::{Error, ErrorKind, Replay};

use super::lane::{Fault, Lane};
use super::{View, stem};
use crate::exit::Stop;
use crate::output::{Output, style};

impl Lane {
    /// What there is of a trace, and the error that it ended in.
    pub(super) fn of_trace(trace: &Path, replay: &Replay) -> (Self, Option<Error>) {
        let (mut lane, mut tick) = (Self::new(stem(trace)), 0);
        let mut narrator = Narrator::default();
        let result = narrator.replay(replay, &mut |passage| {
            tick = passage.tick;
            lane.add(passage);
        });
        lane.fault = match &result {
            Ok(replayed) if replayed.is_complete() => None,
            Ok(_) => Some(Fault {
                tick,
                message: "The trace was cut short after this tick.".into(),
                node: None,
            }),
            Err(error) => {
                Some(Fault { tick, message: error.message().into(), node: narrator.divergence() })
            }
        };
        (lane, result.err())
    }

    /// A trace as it was recorded. One that a crash cut short is what most needs looking at.
    pub(super) fn as_recorded(trace: &Path) -> Result<Self, Error> {
        match Self::of_trace(trace, &Replay::new(trace).recorded().partial()) {
            (_, Some(error)) if error.kind() != ErrorKind::Mismatch => Err(error),
            (lane, _) => Ok(lane),
        }
    }
}

/// Writes a view of the traces that failed.
pub fn failed_replays<'a>(
    failed: impl Iterator<Item = (&'a PathBuf, Replay)>,
    output: &Path,
) -> Result<(), Stop> {
    let mut view = View::new("Failed replays".into());
    view.lanes.extend(failed.map(|(trace, replay)| Lane::of_trace(trace, &replay).0));
    deliver_failures(view, output)
}

/// Writes a view of the cases and the traces that failed.
pub fn failed_tests<'a>(
    files: impl Iterator<Item = (&'a PathBuf, &'a Ran)>,
    tasks: &KnownTasks,
    output: &Path,
) -> Result<(), Stop> {
    let mut view = View::new("Failed tests".into());
    for (path, ran) in files.filter(|(_, ran)| ran.failed() > 0) {
        if ran.divergence.is_some() {
            view.lanes.push(Lane::of_trace(path, &tasks.replay(path)).0);
            continue;
        }
        let file = TestFile::load(path, tasks)?;
        let names: Vec<_> = file.cases().collect();
        for (case, name) in
            ran.failures.iter().filter_map(|it| Some((it.case, names.get(it.case)?)))
        {
            let lane = view.lanes.push_mut(Lane::new(format!("{}: {name}", stem(path))));
            let failure =
                Narrator::default().test(&file, case, &mut |passage| lane.add(passage))?;
            lane.fault = failure.map(|failure| Fault {
                tick: failure.tick,
                node: None,
                message: format!(
                    "{}:{}: {name}\n  expected: {}\n  happened: {}",
                    path.display(),
                    failure.step.line(),
                    failure.expected,
                    failure.happened
                ),
            });
        }
    }
    deliver_failures(view, output)
}

fn deliver_failures(mut view: View, output: &Path) -> Result<(), Stop> {
    view.lanes.retain(Lane::has_run);
    if view.lanes.is_empty() {
        return super::say(format_args!("no run failed, so {} was not written", output.display()));
    }
    view.deliver(output)
}

/// Prints why the agent of a trace did what it did, as it is replayed.
pub fn explain(trace: &Path, replay: &Replay, out: &mut Output) -> Result<(), Stop> {
    out.labelled(style::STRONG, trace.display(), "")?;
    let (mut narrator, mut printed, mut tick) = (Narrator::default(), Ok(()), 0);
    // The replay's own report follows, with any error.
    let _ = narrator.replay(replay, &mut |passage| {
        tick = passage.tick;
        if printed.is_ok() {
            printed = passage.headlines().try_for_each(|line| out.line(format_args!("  {line}")));
        }
    });
    printed?;
    let standing = narrator.standing();
    if !standing.is_empty() {
        out.labelled(style::STRONG, format_args!("  at the end, on tick {tick}:"), "")?;
    }
    standing.iter().try_for_each(|line| out.line(format_args!("  {line}")))?;
    out.line("")
}
