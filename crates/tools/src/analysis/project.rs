//! A project's files while they are edited, with only what a change affects checked again.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use ronwood::tools::{Links, Probe, TestFile, Wanted, is_trace, place_of};
use ronwood::{Error, Signatures};
use ronwood_arena::Scene;

use super::aliases::Aliases;
use super::answers::{FileAnalysis, Problem};
use super::checked_file::CheckedFile;
use super::document::Document;
use super::loading;
use super::symbol::Occurrence;
use crate::FileKind;
use crate::check::Finding;
use crate::syntax::SyntaxNode;

type Read = Rc<dyn Fn(&Path) -> io::Result<Vec<u8>>>;

/// The open documents and the listed files. Each is checked on its own, with the files that it
/// leads to, and again when one of those changes.
///
/// A clone shares what has been checked, so an edit can be tried on one. In the paths that a
/// project is given and gives, `.` and `..` are resolved.
#[derive(Clone)]
pub struct Project {
    read: Read,
    aliases: Aliases,
    open: HashMap<PathBuf, Rc<Document>>,
    stored: HashMap<PathBuf, Result<Rc<Document>, Error>>,
    listed: BTreeSet<PathBuf>,
    /// One for each open or listed file that has been checked, even if it is stale.
    checks: BTreeMap<PathBuf, Rc<Check>>,
    /// The open or listed files that are still to be checked.
    stale: BTreeSet<PathBuf>,
}

/// What came of checking one file.
#[derive(Default)]
struct Check {
    /// Every other path that was asked for, whether or not a file was there.
    inputs: HashSet<PathBuf>,
    files: BTreeMap<PathBuf, FileAnalysis>,
    tasks: BTreeMap<Option<Rc<Path>>, Arc<Signatures>>,
    tests: Option<Arc<TestFile>>,
    scene: Option<Scene>,
}

/// What the checker has said of one place.
pub struct Probed {
    /// What may be written there, each with the range that it is about.
    pub wanted: Vec<(Range<usize>, Wanted)>,
    /// The file that the place is in.
    pub file: CheckedFile,
}

/// Changes.
impl Project {
    /// An empty project, which gets the files that are not open from `read`, and keeps them.
    pub fn new(read: impl Fn(&Path) -> io::Result<Vec<u8>> + 'static) -> Self {
        let (aliases, open, stored, listed, checks, stale) = Default::default();
        Self { read: Rc::new(read), aliases, open, stored, listed, checks, stale }
    }

    /// Follows symbolic links on the disk, as `ronwood check` does. `resolve` gives a file's path
    /// without links. An open document then stands in for its file at every path that leads there.
    pub fn follow_links(&mut self, resolve: fn(&Path) -> Option<PathBuf>) {
        self.aliases.resolve = Some(resolve);
    }

    /// Opens a document, or changes the one that is open at `path`.
    pub fn open(&mut self, path: impl AsRef<Path>, text: &str) {
        let path = Links::Ignore.normalize(path.as_ref());
        let document = match self.open.get(&path) {
            Some(old) => old.changed(text),
            None => {
                self.aliases.update(&path);
                Document::of_text(path.clone(), text)
            }
        };
        self.open.insert(path.clone(), Rc::new(document));
        self.invalidate(&path);
        self.reread_aliases(&path);
    }

    /// Goes back to the document's file.
    pub fn close(&mut self, path: &Path) {
        self.open.remove(path);
        self.reread_aliases(path);
    }

    fn reread_aliases(&mut self, path: &Path) {
        let all: Vec<PathBuf> = self.aliases.of(path).map(Into::into).collect();
        all.iter().for_each(|path| self.reread(path));
    }

    /// Takes note that a file has been written, created or removed.
    pub fn reread(&mut self, path: &Path) {
        self.stored.remove(path);
        if !self.open.contains_key(path) {
            self.invalidate(path);
        }
    }

    /// Sets the files that belong to the project without being open.
    pub fn list(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        let listed = paths.into_iter().map(|path| Links::Ignore.normalize(&path)).collect();
        let old = std::mem::replace(&mut self.listed, listed);
        let changed: Vec<_> = old.symmetric_difference(&self.listed).cloned().collect();
        changed.iter().for_each(|path| self.renew_root(path));
    }

    fn invalidate(&mut self, path: &Path) {
        let users = self.checks.iter().filter(|(_, check)| check.inputs.contains(path));
        self.stale.extend(users.map(|(root, _)| root.clone()));
        self.renew_root(path);
    }

    fn renew_root(&mut self, path: &Path) {
        if self.open.contains_key(path) || self.listed.contains(path) {
            self.stale.insert(path.into());
        } else {
            self.stale.remove(path);
            self.checks.remove(path);
        }
    }
}

/// Checking.
impl Project {
    /// Checks one file that a change has affected. False if there was none left.
    pub fn check_next(&mut self) -> bool {
        let next = self.stale.first().cloned();
        next.map(|root| self.check_root(&root)).is_some()
    }

    /// Checks every file that a change has affected.
    pub fn check_all(&mut self) {
        while self.check_next() {}
    }

    /// Checks one file if it needs that, and for a part also the trees that include it.
    pub fn check(&mut self, path: &Path) {
        for root in self.roots_for(path) {
            self.check_root(&root);
        }
    }

    /// Asks the checker what it would accept at one byte of a RON file.
    pub fn probe(&mut self, path: &Path, offset: usize) -> Option<Probed> {
        let document = self.document(path).ok()?;
        let parse = &document.ron().ok()?.parse;
        let offset = parse.offsets().in_source(offset) as u32;
        let probe = Probe { path: path.into(), offset, answers: Rc::default() };
        let (roots, links) = (self.roots_for(path), self.links());
        let results = loading::analyze(roots, &mut |path| self.document(path), links, Some(&probe));
        let (text, files) = (document.text()?.into(), results.by_file());
        let wanted = probe.answers.take().into_iter().map(|(span, it)| (parse.range(span), it));
        let file = CheckedFile::of(text, parse.tree(), &[files.get(path)?])?;
        Some(Probed { wanted: wanted.collect(), file })
    }

    fn roots_for(&mut self, path: &Path) -> BTreeSet<PathBuf> {
        let is_part = self.document(path).is_ok_and(|it| it.kind() == Some(FileKind::Part));
        let includers = self.checks.iter().filter(|(root, check)| {
            is_part
                && check.inputs.contains(path)
                && check.files.get(*root).is_some_and(|file| file.kind == FileKind::Tree)
        });
        includers.map(|(root, _)| root.clone()).chain([path.into()]).collect()
    }

    fn check_root(&mut self, root: &Path) {
        if !self.stale.remove(root) {
            return;
        }
        self.checks.remove(root);
        if !self.is_ours(root) {
            // A game may have many large files of other programs.
            if !self.checks.values().any(|check| check.inputs.contains(root)) {
                self.stored.remove(root);
            }
            return;
        }
        let links = self.links();
        let mut results =
            loading::analyze([root.into()].into(), &mut |path| self.document(path), links, None);
        let check = Check {
            files: results.by_file(),
            tests: results.tests.remove(root),
            scene: results.scenes.remove(root),
            tasks: results.tasks,
            inputs: results.contents.into_keys().collect(),
        };
        self.checks.insert(root.into(), Rc::new(check));
    }

    fn links(&self) -> Links {
        if self.aliases.resolve.is_some() { Links::Follow } else { Links::Ignore }
    }

    fn is_ours(&mut self, path: &Path) -> bool {
        FileKind::may_be_ours(path)
            && !is_trace(path)
            && self.document(path).is_ok_and(|document| document.is_ours())
    }

    fn document(&mut self, path: &Path) -> Result<Rc<Document>, Error> {
        if let Some(open) = self.open.get(path) {
            return Ok(open.clone());
        }
        let read = || {
            self.aliases.update(path);
            match self.aliases.of(path).find_map(|it| self.open.get(it)?.text()) {
                Some(text) => Ok(Rc::new(Document::of_text(path.into(), &text))),
                None => Document::read(path, (self.read)(path)),
            }
        };
        self.stored.entry(path.into()).or_insert_with(read).clone()
    }
}

/// Answers. They leave out what is still to be checked.
impl Project {
    fn fresh(&self) -> impl Iterator<Item = (&PathBuf, &Check)> {
        let fresh = self.checks.iter().filter(|(root, _)| !self.stale.contains(*root));
        fresh.map(|(root, check)| (root, &**check))
    }

    /// What each check has found in a file.
    fn analyses(&self, path: &Path) -> impl Iterator<Item = &FileAnalysis> {
        self.fresh().filter_map(move |(_, check)| check.files.get(path))
    }

    /// A RON file, after [`Project::check`]. `None` if it is not ours, or is too large.
    pub fn file(&mut self, path: &Path) -> Option<CheckedFile> {
        self.check(path);
        let all: Vec<_> = self.analyses(path).collect();
        all.first().filter(|file| file.kind != FileKind::Map)?;
        CheckedFile::of(self.text(path)?.into(), self.syntax(path)?, &all)
    }

    /// The root of the syntax tree of a file that has been read.
    pub fn syntax(&self, path: &Path) -> Option<SyntaxNode> {
        Some(self.known(path)?.ron().ok()?.parse.tree())
    }

    /// As [`Project::syntax`], or else the first syntax error.
    pub(crate) fn sound_syntax(&self, path: &Path) -> Result<SyntaxNode, &str> {
        let ron = self.known(path).and_then(|it| it.ron().ok()).ok_or("the file cannot be read")?;
        ron.parse
            .errors()
            .first()
            .map_or_else(|| Ok(ron.parse.tree()), |error| Err(error.message()))
    }

    fn known(&self, path: &Path) -> Option<&Rc<Document>> {
        self.open.get(path).or_else(|| self.stored.get(path)?.as_ref().ok())
    }

    /// The path by which to edit a file that links give several: the open one, or else the listed one.
    pub fn main_path<'a>(&'a self, path: &'a Path) -> &'a Path {
        let known = self.aliases.of(path).filter(|it| self.known(it).is_some());
        let rank = |it: &&Path| {
            let is_open = self.open.contains_key(*it);
            (!is_open, !(is_open && *it == path), !self.listed.contains(*it))
        };
        known.min_by_key(rank).unwrap_or(path)
    }

    /// Each open or listed file that is ours.
    pub fn files(&self) -> impl Iterator<Item = (&Path, FileKind)> {
        self.fresh().filter_map(|(root, check)| Some((&**root, check.files.get(root)?.kind)))
    }

    /// The files that are checked together with the one at `path`, and that one.
    pub fn related(&self, path: &Path) -> BTreeSet<&Path> {
        let checks = self.fresh().filter(|(_, check)| check.files.contains_key(path));
        checks.flat_map(|(_, check)| check.files.keys()).map(PathBuf::as_path).collect()
    }

    /// The names that pass `test`, by file and in the order of the text.
    pub fn occurrences(&self, test: impl Fn(&Occurrence) -> bool) -> Vec<&Occurrence> {
        let files = self.fresh().flat_map(|(_, check)| check.files.values());
        let mut all: Vec<_> = files.flat_map(|it| &it.occurrences).filter(|it| test(it)).collect();
        all.sort_by_key(|it| (&it.path, it.range.start, it.is_implied, &it.symbol, it.role));
        all.dedup();
        all
    }

    /// The mistakes in one file, in the order of the text.
    pub fn problems(&self, path: &Path) -> Vec<Problem> {
        each_once(self.analyses(path).flat_map(|file| &file.problems))
    }

    /// The first error of a file, or else of one that is checked with it, as a sentence.
    pub fn first_error(&self, path: &Path) -> Option<String> {
        let error = |file: &Path| {
            let problem = self.problems(file).into_iter().find(|it| it.finding.is_error())?;
            Some(format!("`{}` has an error: {}", file.display(), problem.finding.message()))
        };
        error(path).or_else(|| self.related(path).into_iter().find_map(error))
    }

    /// The mistakes of each file that has any.
    pub fn all_problems(&self) -> BTreeMap<PathBuf, Vec<Problem>> {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for (path, file) in self.fresh().flat_map(|(_, check)| &check.files) {
            if !file.problems.is_empty() {
                all.entry(path).or_default().extend(&file.problems);
            }
        }
        all.into_iter().map(|(path, found)| (path.clone(), each_once(found))).collect()
    }

    /// The text that a file's ranges count in. `None` if it has not been read.
    pub fn text(&self, path: &Path) -> Option<Cow<'_, str>> {
        self.known(path)?.text().or_else(|| {
            let mut problems = self.analyses(path).flat_map(|file| &file.problems);
            problems.find_map(|problem| match &problem.finding {
                Finding::Placed(found) => Some(place_of(found).0.text().into()),
                Finding::Unplaced(..) => None,
            })
        })
    }

    /// The tasks that the file at `path` can name, or declares.
    pub fn tasks(&self, path: &Path) -> Arc<Signatures> {
        let declared = || self.fresh().find_map(|(_, check)| check.tasks.get(&Some(path.into())));
        let own = self.checks.get(path).and_then(|check| check.tasks.values().next_back());
        own.or_else(declared).cloned().unwrap_or_else(|| Arc::new(Signatures::standard()))
    }

    /// A test file that is ready to run. `None` if it has errors, or its tree has.
    pub fn tests(&mut self, path: &Path) -> Option<Arc<TestFile>> {
        self.check(path);
        self.checks.get(path)?.tests.clone()
    }

    /// The same for a scene.
    pub fn scene(&mut self, path: &Path) -> Option<Scene> {
        self.check(path);
        self.checks.get(path)?.scene.clone()
    }
}

fn each_once<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Vec<Problem> {
    let mut seen = HashSet::new();
    let is_new = |it: &&'a Problem| seen.insert((it.range.clone(), it.finding.message()));
    let mut problems: Vec<_> = problems.into_iter().filter(is_new).cloned().collect();
    problems.sort_by_key(|problem| problem.range.start);
    problems
}
