//! Running the library's checker on files in memory, and keeping what it says of each.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use ronwood::map::Map;
use ronwood::tools::{
    Links, Loader, ParsedFile, Probe, Reader, Report, Source, Span, TASKS_FILE, TestFile,
    check_part, check_tree, place_of, read_error, read_tasks,
};
use ronwood::{Diagnostic, Error, Signatures, Tree};
use ronwood_arena::Scene;

use super::document::Document;
use super::results::Results;
use super::symbol::{Mentions, Note, OwnedMention};
use super::{Symbol, SymbolKind};
use crate::FileKind;
use crate::check::{FileResult, test_warnings};

/// Gives a file. It is asked at most once for each.
type Fetch<'a> = &'a mut dyn FnMut(&Path) -> Result<Rc<Document>, Error>;
type Cache<K, V> = RefCell<HashMap<K, V>>;

/// One run of the analysis. The checker calls back into it through a shared reference.
struct Session<'a> {
    fetch: RefCell<Fetch<'a>>,
    contents: Cache<PathBuf, Result<Rc<Document>, Error>>,
    /// By their tasks file.
    tasks: Cache<Option<PathBuf>, Result<Rc<TaskSet>, Error>>,
    trees: Cache<PathBuf, CheckedTree>,
    /// Whether the file that is being checked has named a tree with errors.
    met_broken_tree: Cell<bool>,
    /// What each file that was reached has been read as.
    kinds: Cache<PathBuf, FileKind>,
    mentions: RefCell<Vec<OwnedMention>>,
    notes: RefCell<Vec<(Source, Span, Note)>>,
    links: Links,
    probe: Option<&'a Probe>,
    /// The test files that can be run.
    tests: Cache<PathBuf, Arc<TestFile>>,
    /// And the scenes.
    scenes: Cache<PathBuf, Scene>,
    standard: Signatures,
}

/// A tree, or its errors and perhaps a stand-in for it.
type CheckedTree = Result<Tree, (Error, Option<Tree>)>;

/// The standard tasks, and those of a tasks file that are free of errors.
struct TaskSet {
    file: Option<Rc<Path>>,
    signatures: Arc<Signatures>,
    /// The tasks that the file names, with or without errors.
    declared: HashSet<String>,
    errors: Vec<Diagnostic>,
}

impl TaskSet {
    fn broken(&self) -> Vec<Symbol> {
        let left_out = self.declared.iter().filter(|task| self.signatures.get(task).is_none());
        let symbol = |name: &String| Symbol {
            kind: SymbolKind::Task,
            name: name.clone(),
            file: self.file.clone(),
        };
        left_out.map(symbol).collect()
    }
}

/// Checks `roots`, whose paths are normalized, and the files that they lead to.
pub(super) fn analyze<'a>(
    roots: BTreeSet<PathBuf>,
    fetch: Fetch<'a>,
    links: Links,
    probe: Option<&'a Probe>,
) -> Results {
    let (contents, tasks, trees, met_broken_tree, kinds, mentions, tests) = Default::default();
    let (fetch, standard) = (RefCell::new(fetch), Signatures::standard());
    let session = Session {
        notes: RefCell::default(),
        links,
        probe,
        fetch,
        contents,
        tasks,
        trees,
        met_broken_tree,
        kinds,
        mentions,
        tests,
        scenes: Cache::default(),
        standard,
    };
    let (mut outcomes, mut incomplete) = (Vec::new(), HashSet::new());
    for path in roots {
        // A file that cannot be read is taken for a tree, so that it is reported.
        let kind = session.contents(&path).map_or(Some(FileKind::Tree), |it| it.kind());
        if let Some(kind) = kind.filter(|&kind| kind != FileKind::Trace) {
            session.kinds.borrow_mut().insert(path.clone(), kind);
            outcomes.push((path.clone(), session.check(&path, kind)));
            if session.met_broken_tree.take() {
                incomplete.insert(path);
            }
        }
    }
    for (path, tree) in session.trees.take() {
        if let Err((error, Some(_))) = tree {
            outcomes.push((path, Err(error)));
        }
    }
    let sets: Vec<_> = session.tasks.take().into_values().flatten().collect();
    Results {
        contents: session.contents.take(),
        kinds: session.kinds.take(),
        mentions: session.mentions.take(),
        notes: session.notes.take(),
        outcomes,
        incomplete,
        broken_tasks: sets.iter().flat_map(|set| set.broken()).collect(),
        tasks: sets.iter().map(|set| (set.file.clone(), set.signatures.clone())).collect(),
        tests: session.tests.take(),
        scenes: session.scenes.take(),
        standard: session.standard,
    }
}

fn cached<K: Eq + std::hash::Hash, V: Clone>(
    cache: &Cache<K, V>,
    key: K,
    make: impl FnOnce() -> V,
) -> V {
    let known = cache.borrow().get(&key).cloned();
    known.unwrap_or_else(|| {
        let made = make();
        cache.borrow_mut().insert(key, made.clone());
        made
    })
}

impl Session<'_> {
    /// A report whose listener keeps the names.
    fn listening(&self) -> (Report, Rc<RefCell<Mentions>>) {
        let (mut report, mentions) = (Report::default(), Rc::<RefCell<Mentions>>::default());
        let kept = mentions.clone();
        report.listener = Some(Box::new(move |mention| kept.borrow_mut().add(mention)));
        report.probe = self.probe.cloned();
        (report, mentions)
    }

    /// Keeps the notes, and gives the names.
    fn take(&self, mentions: &RefCell<Mentions>) -> Vec<OwnedMention> {
        let mentions = mentions.take();
        self.notes.borrow_mut().extend(mentions.notes);
        mentions.all
    }

    fn contents(&self, path: &Path) -> Result<Rc<Document>, Error> {
        cached(&self.contents, path.into(), || self.fetch.borrow_mut()(path))
    }

    fn reach(&self, path: &Path, kind: FileKind) -> Result<Rc<Document>, Error> {
        let contents = self.contents(path)?;
        // What a tree names may be a part.
        let is_part = || kind == FileKind::Tree && contents.kind() == Some(FileKind::Part);
        let kind = || if is_part() { FileKind::Part } else { kind };
        self.kinds.borrow_mut().entry(path.into()).or_insert_with(kind);
        Ok(contents)
    }

    /// Gives a RON file with holes where it is broken, and reports its syntax errors.
    fn open(
        &self,
        path: &Path,
        kind: FileKind,
        report: &mut Report,
    ) -> Result<Rc<ParsedFile>, Error> {
        let contents = self.reach(path, kind)?;
        let ron = contents.ron()?;
        ron.parse.errors().iter().for_each(|error| report.add(error.clone()));
        Ok(ron.lowered.clone())
    }

    fn check(&self, path: &Path, kind: FileKind) -> FileResult {
        Ok(match kind {
            FileKind::Tree => self.own_tree(path).map_err(|(error, _)| error)?.warnings().into(),
            FileKind::Part => self.part(path)?,
            FileKind::Tasks => self.task_set(Some(path.into()))?.errors.clone(),
            FileKind::Map => self.map(path)?.warnings().into(),
            FileKind::Tests => {
                let (mut report, mentions) = self.listening();
                let file = self.open(path, kind, &mut report)?;
                let tests = TestFile::check(&file.source, &file.syntax, self, report);
                let mentions = self.take(&mentions);
                let mut files = mentions.iter().filter(|it| it.symbol.kind == SymbolKind::File);
                // The tree is read after the map.
                let tree = files.next_back().and_then(|it| it.symbol.file.clone());
                self.keep(mentions, tree.and_then(|tree| self.tasks_for(&tree).ok()).as_deref());
                let tests = Arc::new(tests?);
                if !self.met_broken_tree.get() {
                    self.tests.borrow_mut().insert(path.into(), tests.clone());
                }
                test_warnings(&tests, || Ok(file.source.clone()))?
            }
            FileKind::Scene => {
                let (mut report, mentions) = self.listening();
                let file = self.open(path, kind, &mut report)?;
                let scene = Scene::check(&file.source, &file.syntax, self, report);
                self.keep_of_scene(self.take(&mentions));
                let scene = scene?;
                if !self.met_broken_tree.get() {
                    self.scenes.borrow_mut().insert(path.into(), scene.clone());
                }
                scene.warnings().into()
            }
            FileKind::Trace => Vec::new(),
        })
    }

    fn tasks_for(&self, tree: &Path) -> Result<Rc<TaskSet>, Error> {
        let mut candidates = tree.ancestors().skip(1).map(|folder| folder.join(TASKS_FILE));
        self.task_set(candidates.find(|file| self.contents(file).is_ok()))
    }

    fn task_set(&self, file: Option<PathBuf>) -> Result<Rc<TaskSet>, Error> {
        cached(&self.tasks, file.clone(), || {
            let (mut report, mentions) = self.listening();
            let mut game = Signatures::new();
            if let Some(path) = &file {
                let file = self.open(path, FileKind::Tasks, &mut report)?;
                game = read_tasks(&mut Reader::new(&file.source, &mut report), &file.syntax);
            }
            let errors = report.finish().unwrap_or_else(|error| error.diagnostics().into());
            let mentions = self.take(&mentions);
            let tasks: Vec<_> =
                mentions.iter().filter(|it| it.symbol.kind == SymbolKind::Task).collect();
            // An error belongs to the last task that begins before it.
            let owner = |error: &Diagnostic| {
                let before = tasks.partition_point(|it| it.span.start <= place_of(error).1.start);
                Some(tasks[before.checked_sub(1)?].symbol.name.as_str())
            };
            let broken: HashSet<_> = errors.iter().filter_map(owner).collect();
            let mut signatures = self.standard.clone();
            signatures.extend(game.iter().filter(|task| !broken.contains(task.name())).cloned());
            let declared = tasks.iter().map(|task| task.symbol.name.clone()).collect();
            let (file, signatures) = (file.map(Into::into), Arc::new(signatures));
            let set = TaskSet { file, signatures, declared, errors };
            self.keep(mentions, Some(&set));
            Ok(Rc::new(set))
        })
    }

    /// The checker does not know where a signature comes from, so tasks get their file here.
    fn keep(&self, mut mentions: Vec<OwnedMention>, tasks: Option<&TaskSet>) {
        for OwnedMention { symbol, .. } in &mut mentions {
            if let Some((task, set)) = symbol.task().zip(tasks)
                && (set.declared.contains(task) || set.signatures.get(task).is_none())
            {
                symbol.file = set.file.clone();
            }
        }
        self.mentions.borrow_mut().extend(mentions);
    }

    /// A task in a scene is that of the first of its trees whose tasks file declares it.
    fn keep_of_scene(&self, mentions: Vec<OwnedMention>) {
        let files = mentions.iter().filter(|it| it.symbol.kind == SymbolKind::File);
        let trees = files.filter_map(|it| it.symbol.file.as_deref());
        let trees = trees.filter(|file| self.trees.borrow().contains_key(*file));
        let sets: Vec<_> = trees.filter_map(|tree| self.tasks_for(tree).ok()).collect();
        for mention in mentions {
            let task = mention.symbol.task();
            let set = task.and_then(|task| sets.iter().find(|set| set.declared.contains(task)));
            self.keep(vec![mention], set.or(sets.first()).map(|set| &**set));
        }
    }

    fn check_tree(&self, path: &Path, tasks: &Signatures, mut report: Report) -> CheckedTree {
        let mut open = |path: &Path, report: &mut Report| self.open(path, FileKind::Tree, report);
        let root = open(path, &mut report).map_err(|error| (error, None))?;
        check_tree(root, tasks, self.links, &mut open, report)
            .map_err(|broken| (broken.error.clone(), broken.stand_in()))
    }

    fn part(&self, path: &Path) -> FileResult {
        let set = self.tasks_for(path)?;
        let (mut report, mentions) = self.listening();
        set.errors.iter().for_each(|error| report.add(error.clone()));
        let mut open = |path: &Path, report: &mut Report| self.open(path, FileKind::Tree, report);
        let part = open(path, &mut report)?;
        let warnings = check_part(part, &set.signatures, self.links, &mut open, report);
        self.keep(self.take(&mentions), Some(&set));
        warnings
    }

    /// Checks a tree with the tasks of its nearest tasks file.
    fn own_tree(&self, path: &Path) -> CheckedTree {
        cached(&self.trees, path.into(), || {
            let set = self.tasks_for(path).map_err(|error| (error, None))?;
            let (mut report, mentions) = self.listening();
            set.errors.iter().for_each(|error| report.add(error.clone()));
            let tree = self.check_tree(path, &set.signatures, report);
            self.keep(self.take(&mentions), Some(&set));
            tree
        })
    }
}

impl Loader for Session<'_> {
    fn links(&self) -> Links {
        self.links
    }

    fn tasks(&self, path: &Path) -> Result<Arc<Signatures>, Error> {
        Ok(self.tasks_for(path)?.signatures.clone())
    }

    fn tree(&self, path: &Path, tasks: &Signatures) -> Result<Tree, Error> {
        let own = match self.own_tree(path) {
            Ok(own) => own,
            Err((error, stand_in)) => {
                self.met_broken_tree.set(true);
                return stand_in.ok_or(error);
            }
        };
        // A scene tries a tree with the standard tasks alone.
        let is_own = |set: Rc<TaskSet>| {
            std::ptr::eq(&*set.signatures, tasks) || set.file.is_none() && *set.signatures == *tasks
        };
        if self.tasks_for(path).is_ok_and(is_own) {
            return Ok(own);
        }
        self.check_tree(path, tasks, Report::default()).map_err(|(error, _)| error)
    }

    fn map(&self, path: &Path) -> Result<Map, Error> {
        self.reach(path, FileKind::Map)?;
        Map::load_from(path, |file| {
            let cause = |error: Error| {
                let whole = error.message();
                let start = read_error(file, &std::io::Error::other(""));
                std::io::Error::other(whole.strip_prefix(start.message()).unwrap_or(whole))
            };
            self.contents(file).map(|contents| contents.xml()).map_err(cause)
        })
    }
}
