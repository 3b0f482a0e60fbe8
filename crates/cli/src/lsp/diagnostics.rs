//! Telling the editor of the mistakes in each file.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use lsp_types::notification::PublishDiagnostics;
use lsp_types::{Diagnostic, DiagnosticSeverity, DiagnosticTag, PublishDiagnosticsParams, Url};
use ronwood_tools::analysis::Problem;
use ronwood_tools::check::Finding;

use super::documents::Documents;
use super::lines::Lines;
use super::transport::notify;

/// What the editor has been told.
#[derive(Default)]
pub struct Published {
    shown: HashMap<PathBuf, (Url, Vec<Diagnostic>)>,
    /// The steps at which cases failed, until the next change.
    pub failures: HashMap<PathBuf, Vec<Problem>>,
}

pub fn diagnostic(problem: &Problem, lines: &Lines) -> Diagnostic {
    let Problem { range, finding } = problem;
    let help = if let Finding::Placed(found) = finding { found.help() } else { None };
    let help = help.map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    let is_unused = finding.message().starts_with("unused ");
    Diagnostic {
        range: lines.range(range),
        severity: Some(match finding.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        source: Some("ronwood".into()),
        message: format!("{}{help}", finding.message()),
        tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    }
}

impl Published {
    /// Publishes for a document that has just been edited, even if nothing is different.
    pub fn edited(&mut self, documents: &Documents, path: &Path) {
        self.publish(documents, path, documents.project.problems(path), true);
    }

    /// Publishes for every file in which something is different.
    pub fn all(&mut self, documents: &Documents) {
        let mut all = documents.project.all_problems();
        let known = all.keys().chain(self.shown.keys()).chain(self.failures.keys());
        for path in known.cloned().collect::<BTreeSet<_>>() {
            self.publish(documents, &path, all.remove(&path).unwrap_or_default(), false);
        }
    }

    fn publish(&mut self, documents: &Documents, path: &Path, found: Vec<Problem>, always: bool) {
        let old = self.shown.remove(path);
        let Some(uri) = documents.uri(path) else { return };
        // A document that was never saved has its URI only while it is open.
        let is_open = documents.version(path).is_some();
        let uri = old.as_ref().filter(|_| !is_open).map_or(uri, |(uri, _)| uri.clone());
        let lines = documents.lines(path);
        let problems = found.iter().chain(self.failures.get(path).into_iter().flatten());
        let diagnostics: Vec<_> = problems.map(|problem| diagnostic(problem, &lines)).collect();
        if !diagnostics.is_empty() {
            self.shown.insert(path.into(), (uri.clone(), diagnostics.clone()));
        }
        if always || old.unzip().1.unwrap_or_default() != diagnostics {
            let version = documents.version(path);
            notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version });
        }
    }
}
