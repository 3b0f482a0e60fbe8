//! Sorting what the checker said by file, without what only follows from a syntax error.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use ronwood::tools::{Source, Span, TestFile, place_of};
use ronwood::{Diagnostic, Error, Port, Signatures};
use ronwood_arena::Scene;

use super::document::{Document, RonFile};
use super::symbol::{LeftOutPort, Note, OwnedMention};
use super::{FileAnalysis, Occurrence, Problem, Symbol, SymbolKind};
use crate::FileKind;
use crate::check::{FileResult, Finding};

/// What one run of the analysis has gathered.
pub(super) struct Results {
    pub contents: HashMap<PathBuf, Result<Rc<Document>, Error>>,
    /// What each file that was reached has been read as.
    pub kinds: HashMap<PathBuf, FileKind>,
    pub mentions: Vec<OwnedMention>,
    pub notes: Vec<(Source, Span, Note)>,
    /// The outcome of each file that was asked for.
    pub outcomes: Vec<(PathBuf, FileResult)>,
    /// The tests and scenes that name a tree with errors.
    pub incomplete: HashSet<PathBuf>,
    /// The tasks that were left out because their declarations have errors.
    pub broken_tasks: HashSet<Symbol>,
    /// The tasks that were used, by their tasks file.
    pub tasks: BTreeMap<Option<Rc<Path>>, Arc<Signatures>>,
    /// The test files that can be run.
    pub tests: HashMap<PathBuf, Arc<TestFile>>,
    /// And the scenes.
    pub scenes: HashMap<PathBuf, Scene>,
    pub standard: Signatures,
}

impl Results {
    pub fn by_file(&self) -> BTreeMap<PathBuf, FileAnalysis> {
        let declared = self.mentions.iter().filter(|it| it.role.declares()).map(|it| &it.symbol);
        let declared: HashSet<_> = declared.filter(|it| !self.broken_tasks.contains(it)).collect();
        let mut mentions = HashMap::<_, Vec<_>>::new();
        for mention in &self.mentions {
            mentions.entry(mention.source.path().as_os_str()).or_default().push(mention);
        }
        let mut notes = HashMap::<_, Vec<_>>::new();
        for (source, span, note) in &self.notes {
            notes.entry(source.path().as_os_str()).or_default().push((*span, note));
        }
        let mut findings = HashMap::<_, Vec<_>>::new();
        for (path, outcome) in &self.outcomes {
            for found in outcome.as_deref().unwrap_or_else(Error::diagnostics) {
                findings.entry(found.path()).or_default().push(Finding::Placed(found.clone()));
            }
            if let Some(error) = outcome.as_ref().err().filter(|it| it.diagnostics().is_empty()) {
                let finding = Finding::Unplaced(Some(path.clone()), error.message().into());
                findings.entry(path).or_default().push(finding);
            }
        }
        let analyze = |(path, &kind): (&PathBuf, &FileKind)| {
            let mut mentions = mentions.remove(path.as_os_str()).unwrap_or_default();
            mentions.sort_by_key(|mention| mention.span);
            let notes = notes.remove(path.as_os_str()).unwrap_or_default();
            let file = File { results: self, path, kind, mentions, notes, declared: &declared };
            (path.clone(), file.analysis(findings.remove(path.as_path()).unwrap_or_default()))
        };
        self.kinds.iter().map(analyze).collect()
    }

    fn contents(&self, path: &Path) -> Option<&Document> {
        self.contents.get(path)?.as_deref().ok()
    }

    fn ron(&self, path: &Path) -> Option<&RonFile> {
        self.contents(path)?.ron().ok()
    }
}

struct File<'a> {
    results: &'a Results,
    path: &'a Path,
    kind: FileKind,
    /// Sorted by span.
    mentions: Vec<&'a OwnedMention>,
    notes: Vec<(Span, &'a Note)>,
    declared: &'a HashSet<&'a Symbol>,
}

impl File<'_> {
    fn analysis(&self, findings: Vec<Finding>) -> FileAnalysis {
        let offsets = self.results.contents(self.path).map(Document::offsets).unwrap_or_default();
        let problem = |finding: Finding| match &finding {
            Finding::Placed(found) if self.is_consequence(found) => None,
            Finding::Placed(found) => {
                Some(Problem { range: offsets.range(place_of(found).1), finding })
            }
            Finding::Unplaced(..) => Some(Problem { range: 0..0, finding }),
        };
        // A file is checked again for each tree that calls it.
        let mut seen = HashSet::new();
        let mut problems: Vec<_> = findings.into_iter().filter_map(problem).collect();
        problems.retain(|it| seen.insert((it.range.clone(), it.finding.message().to_owned())));
        problems.sort_by_key(|problem| problem.range.start);

        let path: Rc<Path> = self.path.into();
        let occurrence = |mention: &&OwnedMention| Occurrence {
            symbol: mention.symbol.clone(),
            role: mention.role,
            path: path.clone(),
            range: offsets.range(mention.name_span()),
            is_implied: mention.is_implied,
        };
        let mut occurrences: Vec<_> = self.mentions.iter().map(occurrence).collect();
        occurrences.sort_by(|a, b| order(a).cmp(&order(b)));
        occurrences.dedup();

        let (mut expressions, mut left_out) = (Vec::new(), Vec::new());
        for &(span, note) in &self.notes {
            let range = offsets.range(span);
            match note {
                Note::Expression => expressions.push(range),
                Note::LeftOut(port, position) => left_out.push(LeftOutPort {
                    call: range,
                    port: Port::clone(port),
                    position: *position,
                }),
            }
        }
        FileAnalysis {
            expressions,
            left_out,
            kind: self.kind,
            problems,
            occurrences,
            names_broken_tree: self.names_broken_tree(),
        }
    }

    fn names_broken_tree(&self) -> bool {
        self.results.incomplete.contains(self.path)
    }

    /// Whether a name is mentioned in the lines of `span`.
    fn has_name_in_lines(&self, source: &Source, span: Span) -> bool {
        let line = |at| source.line(at).0;
        let first = self.mentions.partition_point(|it| line(it.span.start) < line(span.start));
        self.mentions.get(first).is_some_and(|it| line(it.span.start) <= line(span.end))
    }

    /// Whether the checker may have said this only because of another error: some text could not
    /// be parsed, or the file was checked against the stand-in for a tree.
    fn is_consequence(&self, found: &Diagnostic) -> bool {
        let is_ron = self.kind != FileKind::Map;
        let Some(ron) = is_ron.then(|| self.results.ron(self.path)).flatten() else { return false };
        let span = place_of(found).1;
        let is_same = |it: &Diagnostic| place_of(it).1 == span && it.message() == found.message();
        if ron.parse.errors().iter().any(is_same) {
            return false;
        }
        if self.names_broken_tree() && self.has_name_in_lines(place_of(found).0, span) {
            let is_path =
                |it: &&OwnedMention| it.span == span && it.symbol.kind == SymbolKind::File;
            // A file that cannot be read is reported at its name.
            let mut files = self.mentions.iter().copied().filter(is_path);
            return files.all(|it| {
                it.symbol.file.as_deref().is_none_or(|file| self.results.contents(file).is_some())
            });
        }
        let mut is_unknown_node = false;
        for OwnedMention { symbol, .. } in self.unresolved(span) {
            let files = [symbol.file.as_deref().and_then(|file| self.results.ron(file)), Some(ron)];
            let is_lost = files.into_iter().flatten().any(|file| file.may_have_lost(&symbol.name));
            if is_lost || self.results.broken_tasks.contains(symbol) {
                return true;
            }
            is_unknown_node |= symbol.kind == SymbolKind::Task;
        }
        // No missing argument makes a node's name unknown.
        ron.doubtful.has_value(span) && !is_unknown_node || ron.doubtful.has_line(span)
    }

    /// The uses at `span` of names that nothing declares.
    fn unresolved(&self, span: Span) -> impl Iterator<Item = &OwnedMention> {
        let first = self.mentions.partition_point(|mention| mention.span < span);
        let there = self.mentions[first..].iter().copied().take_while(move |it| it.span == span);
        there.filter(|OwnedMention { symbol, .. }| {
            let is_standard = symbol.file.is_none()
                && symbol.task().is_some_and(|task| self.results.standard.get(task).is_some());
            symbol.kind != SymbolKind::File && !is_standard && !self.declared.contains(symbol)
        })
    }
}

fn order(occurrence: &Occurrence) -> impl Ord {
    (occurrence.range.start, occurrence.is_implied, &occurrence.symbol, occurrence.role)
}
