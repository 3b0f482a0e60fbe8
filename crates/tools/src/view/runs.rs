//! Views of files. Traces and test cases are run again to make them.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use ronwood::map::Map;
use ronwood::tools::{KnownTasks, TestFile, TestResults};
use ronwood::{Error, ErrorKind, Replay, Tree};

use super::html::View;
use super::level::map_json;
use super::timeline::{AgentTimeline, FailurePoint};
use super::title::{of_paths, stem};
use crate::explain::{Explainer, TreeInfo};

/// A view under construction, to which files are added.
pub struct ViewBuilder(View);

impl ViewBuilder {
    /// The page is titled after the first few of `paths`.
    pub fn new(paths: &[impl AsRef<Path>]) -> Self {
        Self(View::new(of_paths(paths)))
    }

    /// Sets the level that is drawn under the agents.
    pub fn set_map(&mut self, map: &Map) {
        self.0.map = Some(map_json(map));
    }

    /// Replays traces as they were recorded, on all cores, and calls `on_done` after each. A trace
    /// that diverges or was cut short is shown up to that point.
    pub fn add_traces(&mut self, traces: &[&Path], on_done: impl Fn() + Sync) -> Result<(), Error> {
        let replay = |trace: &&Path| match replayed(trace, &Replay::new(trace).recorded().partial())
        {
            (_, Some(error)) if error.kind() != ErrorKind::Mismatch => Err(error),
            (timeline, _) => Ok(timeline),
        };
        // In order, so that the error is always that of the first bad trace.
        let results: Vec<_> = traces.par_iter().map(replay).inspect(|_| on_done()).collect();
        self.0.timelines.extend(results.into_iter().collect::<Result<Vec<_>, _>>()?);
        Ok(())
    }

    /// Adds a tree without a run.
    pub fn add_tree(&mut self, tree: &Tree) {
        let timeline = self.0.timelines.push_mut(AgentTimeline::new(stem(tree.path())));
        timeline.info = Some(Arc::new(TreeInfo::new(tree)));
    }

    /// The view.
    pub fn finish(self) -> View {
        self.0
    }
}

/// A view of replays that failed, each with its trace's path. Those that ran no tick are left out.
pub fn failed_replays<'a>(failed: impl Iterator<Item = (&'a Path, Replay)>) -> View {
    let mut view = View::new("Failed replays".into());
    view.timelines.extend(failed.map(|(trace, replay)| replayed(trace, &replay).0));
    view.timelines.retain(AgentTimeline::has_run);
    view
}

/// A view of the cases and the traces that failed. Those that ran no tick are left out.
pub fn failed_tests<'a>(
    files: impl Iterator<Item = (&'a Path, &'a TestResults)>,
    tasks: &KnownTasks,
) -> Result<View, Error> {
    let mut view = View::new("Failed tests".into());
    for (path, results) in files.filter(|(_, results)| results.failed() > 0) {
        if results.divergence.is_some() {
            view.timelines.push(replayed(path, &tasks.replay(path)).0);
            continue;
        }
        let file = TestFile::load(path, tasks)?;
        let names: Vec<_> = file.cases().collect();
        for failure in &results.failures {
            let line = failure.step.line();
            if let Some(found) = &failure.found {
                let file = file.with_case(found)?;
                view.timelines.push(tested((path, line), &file, 0, &found.property, &|| {})?);
            } else if let Some(name) = names.get(failure.case) {
                view.timelines.push(tested((path, line), &file, failure.case, name, &|| {})?);
            }
        }
    }
    view.timelines.retain(AgentTimeline::has_run);
    Ok(view)
}

/// A view of one case, whether it passes or not. A failure is said to be at `place`.
pub(crate) fn case_view(
    place: (&Path, usize),
    file: &TestFile,
    case: usize,
    after_tick: &dyn Fn(),
) -> Result<View, Error> {
    let name = file.cases().nth(case).unwrap_or_default();
    let mut view = View::new(name.into());
    view.timelines.push(tested(place, file, case, name, after_tick)?);
    Ok(view)
}

/// A view of one trace, whose agent is called `name`.
pub(crate) fn trace_view(name: &str, trace: &Replay, after_tick: &dyn Fn()) -> Result<View, Error> {
    let mut view = View::new(name.into());
    let timeline = view.timelines.push_mut(AgentTimeline::new(name));
    Explainer::default().replay(trace, &mut |report| {
        after_tick();
        timeline.add(report);
    })?;
    Ok(view)
}

/// As much of a trace as replays, and the error that it ended in.
fn replayed(trace: &Path, replay: &Replay) -> (AgentTimeline, Option<Error>) {
    let (mut timeline, mut tick) = (AgentTimeline::new(stem(trace)), 0);
    let mut explainer = Explainer::default();
    let result = explainer.replay(replay, &mut |report| {
        tick = report.tick;
        timeline.add(report);
    });
    let at = |message: &str, node| Some(FailurePoint { tick, message: message.into(), node });
    timeline.failure = match &result {
        Ok(replayed) if replayed.is_complete() => None,
        Ok(_) => at("The trace was cut short after this tick.", None),
        Err(error) => at(error.message(), explainer.divergence()),
    };
    (timeline, result.err())
}

fn tested(
    (path, line): (&Path, usize),
    file: &TestFile,
    case: usize,
    name: &str,
    after_tick: &dyn Fn(),
) -> Result<AgentTimeline, Error> {
    let mut timeline = AgentTimeline::new(format!("{}: {name}", stem(path)));
    let failure = Explainer::default().test(file, case, &mut |report| {
        after_tick();
        timeline.add(report);
    })?;
    timeline.failure = failure.map(|failure| FailurePoint {
        tick: failure.tick,
        node: None,
        message: format!(
            "{}:{}: {name}\n  expected: {}\n  happened: {}",
            path.display(),
            line,
            failure.expected,
            failure.happened
        ),
    });
    Ok(timeline)
}
