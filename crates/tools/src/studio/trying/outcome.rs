//! Running one test file or scene, and what came of it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{CaseFailure, TestFile, place_of};
use ronwood::{Diagnostic, Error, Observation, Tree};
use ronwood_arena::Scene;
use serde::Serialize;
use serde_json::{Value, json};

use super::runs::{Runs, Subject};
use crate::coverage::{Coverage, CoveredFile, CoveredNode, NodeCounts, TreeCoverage};
use crate::editing::run_observed_cases;
use crate::explore::Explorer;
use crate::sim::play_scene;
use crate::stop::stoppable;
use crate::studio::folder::Folder;

const SEARCH_TIME: Duration = Duration::from_secs(10);

/// What is needed to run one file, on any thread.
pub struct Runner<'a> {
    pub name: String,
    pub folder: Folder,
    pub runs: Runs,
    pub must_stop: &'a (dyn Fn() -> bool + Sync),
}

#[derive(Default, Serialize)]
pub struct Outcome {
    rows: Vec<Row>,
    note: String,
    coverage: Vec<Value>,
}

/// A case, a property, an expectation or a warning.
#[derive(Default, Serialize)]
struct Row {
    name: String,
    /// `passed`, `failed`, `stopped`, `warning` or `ran`.
    status: &'static str,
    summary: String,
    details: String,
    /// A file and a line.
    place: Option<(String, usize)>,
    subject: Option<u64>,
    /// Whether a search has found its case, which is in no file yet.
    is_found: bool,
}

#[derive(Default)]
struct Counts(BTreeMap<PathBuf, TreeCoverage>);

impl Counts {
    fn add(&mut self, tree: &Tree, seen: &[Observation]) {
        self.0.entry(tree.path().into()).or_insert_with(|| TreeCoverage::new(tree)).count(seen);
    }
}

impl Runner<'_> {
    /// The cases, and a short search for the properties, as in `ronwood test`.
    pub fn tests(&self, file: &Arc<TestFile>) -> Result<Outcome, Error> {
        let mut counts = Counts::default();
        let ran = run_observed_cases(file, None, self.must_stop, |tree, it| counts.add(tree, it))?;
        let (mut rows, mut is_stopped) = (Vec::new(), false);
        for (case, name) in file.cases().enumerate() {
            is_stopped |= ran.stopped.as_deref() == Some(name);
            let failure = ran.failures.iter().find(|it| it.found.is_none() && it.case == case);
            let line = failure.map_or(1, |it| it.step.line());
            let subject =
                Subject::Case { name: (&self.name).into(), line, file: file.clone(), case };
            let subject = Some(self.runs.keep(subject));
            rows.push(Row { subject, ..self.row(name, failure, is_stopped) });
        }
        rows.extend(self.properties(file, &ran.failures, ran.stopped.is_some()));
        Ok(Outcome { rows, coverage: self.coverage(&counts), ..Outcome::default() })
    }

    /// A long search, as in `ronwood explore`.
    pub fn explore(&self, file: &Arc<TestFile>) -> Result<Outcome, Error> {
        let explorer = Explorer {
            time: Some(SEARCH_TIME),
            is_cancelled: self.must_stop,
            ..Explorer::default()
        };
        let found = explorer.explore(file)?;
        let mut rows = self.properties(file, &found.failures, (self.must_stop)());
        rows.extend(found.notices.iter().map(|notice| Row {
            name: self.folder.shorten(notice.warning.message()),
            status: "warning",
            details: notice.steps.join("\n"),
            place: self.place(&notice.warning),
            ..Row::default()
        }));
        let note =
            format!("{} runs reached {} of {} nodes", found.runs, found.reached, found.nodes);
        Ok(Outcome { rows, note, ..Outcome::default() })
    }

    pub fn scene(&self, scene: &Scene) -> Result<Outcome, Error> {
        let mut counts = Counts::default();
        let ran = stoppable(self.must_stop, |check| {
            play_scene(scene.clone(), Some(&mut |tree, seen| counts.add(tree, seen)), check)
        });
        let whole = |status| Row { name: "The scene".into(), status, ..Row::default() };
        let Some(ran) = ran.transpose()? else {
            return Ok(Outcome { rows: vec![whole("stopped")], ..Outcome::default() });
        };
        let subject = Subject::Scene { name: (&self.name).into(), scene: ran.scene };
        let subject = Some(self.runs.keep(subject));
        let rows = ran.expectations.iter().map(|it| Row {
            name: it.expectation.clone(),
            status: if it.is_broken() { "failed" } else { "passed" },
            summary: it.happened.clone().or(it.warning.clone()).unwrap_or_default(),
            details: it.details(),
            place: Some((self.name.clone(), it.line)),
            subject,
            is_found: false,
        });
        let mut rows: Vec<_> = rows.collect();
        if rows.is_empty() {
            rows.push(Row { subject, summary: "it expects nothing".into(), ..whole("ran") });
        }
        Ok(Outcome { rows, coverage: self.coverage(&counts), ..Outcome::default() })
    }

    fn properties(&self, file: &Arc<TestFile>, all: &[CaseFailure], is_stopped: bool) -> Vec<Row> {
        let row = |property: &str| {
            let mut broken = all.iter().filter_map(|it| Some((it, it.found.clone()?)));
            let Some((failure, found)) = broken.find(|(_, found)| found.property == property)
            else {
                return self.row(property, None, is_stopped);
            };
            let (name, line) = ((&self.name).into(), failure.step.line());
            let subject = self.runs.keep(Subject::Found { name, line, file: file.clone(), found });
            Row {
                subject: Some(subject),
                is_found: true,
                ..self.row(property, Some(failure), false)
            }
        };
        file.properties().map(row).collect()
    }

    fn row(&self, name: &str, failure: Option<&CaseFailure>, is_stopped: bool) -> Row {
        let status = if is_stopped { "stopped" } else { "passed" };
        let row = Row { name: name.into(), status, ..Row::default() };
        let Some(failure) = failure else { return row };
        Row {
            status: "failed",
            summary: self.folder.shorten(&summary(failure)),
            details: self.folder.shorten(&failure.details()),
            place: self.place(&failure.step),
            ..row
        }
    }

    fn place(&self, found: &Diagnostic) -> Option<(String, usize)> {
        Some((self.folder.name(place_of(found).0.path())?, found.line()))
    }

    fn coverage(&self, counts: &Counts) -> Vec<Value> {
        let mut coverage = Coverage::default();
        counts.0.values().for_each(|tree| coverage.add(tree));
        let node = |node: &CoveredNode| {
            let NodeCounts { started, succeeded, failed, halted } = node.counts;
            (node.offset, [started, succeeded, failed, halted])
        };
        let file = |file: &CoveredFile| {
            let nodes: Vec<_> = file.nodes().map(node).collect();
            let path = self.folder.name(file.source.path());
            json!({"path": path, "text": file.source.text(), "nodes": nodes})
        };
        coverage.files().map(file).collect()
    }
}

/// A failure in one sentence.
pub fn summary(CaseFailure { tick, expected, happened, .. }: &CaseFailure) -> String {
    format!("tick {tick}: expected {expected}, but {happened}")
}
