//! Reading a tree's file and the files that it calls or includes.

use std::collections::{HashMap, HashSet, VecDeque};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::fields::field;
use super::limits;
use crate::error::Result;
use crate::signature::Signatures;
use crate::source::{Links, Report, Source};
use crate::syntax::{Form, Reader, Syntax};

/// A RON file and its value.
pub struct ParsedFile {
    /// Its text.
    pub source: Source,
    /// Its value.
    pub syntax: Syntax,
}

/// The tree's own file, and then every other that it leads to and that is well-formed.
pub(super) struct Files {
    pub all: Vec<Rc<ParsedFile>>,
    /// Those whose `root` counts, as indices into `all`: the tree's own, and then its subtrees.
    pub trees: Vec<usize>,
    pub links: Links,
    /// For each path, an index into `all`, or what to say where it is named. A file that is not
    /// RON has been reported in place, and leaves nothing to say.
    found: HashMap<PathBuf, Result<usize, Option<String>>>,
    /// From an index into `all` to one into `trees`.
    tree_index: HashMap<usize, usize>,
    /// Those that were given with errors.
    damaged: HashSet<usize>,
}

/// Gives a file that another names. It may report errors in a file that it gives all the same.
pub(super) type Open<'a> = &'a mut dyn FnMut(&Path, &mut Report) -> Result<Rc<ParsedFile>>;

impl Files {
    pub(super) fn gather(
        root: Rc<ParsedFile>,
        tasks: &Signatures,
        links: Links,
        open: Open<'_>,
        report: &mut Report,
    ) -> Self {
        let mut files = Self {
            found: HashMap::from([(links.normalize(root.source.path()), Ok(0))]),
            all: vec![root],
            trees: vec![0],
            links,
            tree_index: HashMap::from([(0, 0)]),
            damaged: HashSet::new(),
        };
        let mut pending = VecDeque::from([0]);
        while let Some(next) = pending.pop_front() {
            let file = files.all[next].clone();
            let calls = match tasks.get("Subtree") {
                None => file.calls(files.tree_index.contains_key(&next)),
                Some(_) => Vec::new(),
            };
            let includes = file.includes().iter().map(|path| (path, false));
            for (written, is_call) in includes.chain(calls.into_iter().map(|path| (path, true))) {
                let Some(path) = written.as_text() else { continue };
                let path = links.beside(file.source.path(), path);
                let is_new = !files.found.contains_key(&path);
                if is_new {
                    let reader = &mut Reader::new(&file.source, report);
                    if limits::FILES.check(files.found.len() + 1, reader, written.span).is_none() {
                        return files;
                    }
                    files.add(&path, open, report);
                }
                let Ok(index) = files.find(&path) else { continue };
                // A file that has only been included so far still has its `root` to be searched.
                let is_new_tree = is_call && !files.tree_index.contains_key(&index);
                if is_new_tree {
                    files.tree_index.insert(index, files.trees.len());
                    files.trees.push(index);
                }
                if is_new || is_new_tree {
                    pending.push_back(index);
                }
            }
        }
        files
    }

    fn add(&mut self, path: &Path, open: Open<'_>, report: &mut Report) {
        let (index, errors) = (self.all.len(), report.errors());
        let opened = open(path, report).map(|file| self.all.push(file));
        if opened.is_ok() && report.errors() > errors {
            self.damaged.insert(index);
        }
        let found = opened.map(|()| index).map_err(|error| {
            error.diagnostics().iter().for_each(|found| report.add(found.clone()));
            error.diagnostics().is_empty().then(|| error.message().to_owned())
        });
        self.found.insert(path.into(), found);
    }

    /// The index of the file at `path`, or the error that is still to be reported.
    pub(super) fn find(&self, path: &Path) -> Result<usize, Option<String>> {
        self.found.get(path).cloned().unwrap_or(Err(None))
    }

    /// The index in `trees` of a file that is called. `None` if there were too many files.
    pub(super) fn tree(&self, file: usize) -> Option<usize> {
        self.tree_index.get(&file).copied()
    }

    pub(super) fn is_damaged(&self, file: usize) -> bool {
        self.damaged.contains(&file)
    }
}

impl ParsedFile {
    pub(super) fn new(source: Source) -> Result<Rc<Self>> {
        Ok(Rc::new(Self { syntax: Syntax::parse(&source)?, source }))
    }

    pub(super) fn decode(path: &Path, bytes: io::Result<Vec<u8>>) -> Result<Rc<Self>> {
        Self::new(Source::new(path, &Source::decode_ron(path, bytes)?))
    }

    /// The entries of `include`, also if its brackets are missing.
    fn includes(&self) -> &[Syntax] {
        match field(&self.syntax, "include") {
            Some(Syntax { form: Form::List(paths), .. }) => paths,
            other => other.map(std::slice::from_ref).unwrap_or_default(),
        }
    }

    /// The path in each `Subtree(...)`, in the order of the text.
    fn calls(&self, with_root: bool) -> Vec<&Syntax> {
        let skipped = field(&self.syntax, "root").filter(|_| !with_root);
        let mut calls = Vec::new();
        let mut pending = vec![&self.syntax];
        while let Some(value) = pending.pop() {
            let positional = value.positional().unwrap_or_default();
            let fields = value.fields().iter().map(|(_, value)| value);
            match &value.form {
                _ if skipped.is_some_and(|root| std::ptr::eq(root, value)) => {}
                Form::List(items) => pending.extend(items.iter().rev()),
                Form::Map(entries) => pending.extend(entries.iter().rev().map(|(_, value)| value)),
                _ => {
                    if value.name() == Some("Subtree") {
                        calls.extend(value.field("file").or(positional.first()));
                    }
                    pending.extend(positional.iter().chain(fields).rev());
                }
            }
        }
        calls
    }
}
