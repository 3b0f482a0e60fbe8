//! Reading a tree's file and the files that it calls.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::limits;
use crate::error::Result;
use crate::signature::Signatures;
use crate::source::{Links, Report, Source, Span};
use crate::syntax::{Form, Reader, Syntax};

/// A RON file and its value.
pub struct ParsedFile {
    /// Its text.
    pub source: Source,
    /// Its value.
    pub syntax: Syntax,
}

/// The tree's own file, and then every subtree's that is well-formed.
pub(super) struct Files {
    pub all: Vec<Rc<ParsedFile>>,
    pub links: Links,
    /// For each path, an index into `all`, or what to say where it is called. A file that is not
    /// RON has been reported in place, and leaves nothing to say.
    found: HashMap<PathBuf, Result<usize, Option<String>>>,
}

/// Gives a subtree's file. It may report errors in a file that it gives all the same.
pub(super) type Open<'a> = &'a mut dyn FnMut(&Path, &mut Report) -> Result<Rc<ParsedFile>>;

impl Files {
    pub(super) fn gather(
        root: Rc<ParsedFile>,
        tasks: &Signatures,
        links: Links,
        open: Open<'_>,
        report: &mut Report,
    ) -> Self {
        let found = HashMap::from([(links.normalize(root.source.path()), Ok(0))]);
        let mut files = Self { all: vec![root], links, found };
        let mut next = 0;
        while let Some(file) = files.all.get(next).filter(|_| tasks.get("Subtree").is_none()) {
            let caller = file.source.clone();
            for (path, span) in file.calls(links) {
                if files.found.contains_key(&path) {
                    continue;
                }
                let mut reader = Reader::new(&caller, report);
                if limits::FILES.check(files.found.len() + 1, &mut reader, span).is_none() {
                    return files;
                }
                let opened = open(&path, report).map(|file| files.all.push(file));
                let index = opened.map(|()| files.all.len() - 1).map_err(|error| {
                    error.diagnostics().iter().for_each(|found| report.add(found.clone()));
                    error.diagnostics().is_empty().then(|| error.message().to_owned())
                });
                files.found.insert(path, index);
            }
            next += 1;
        }
        files
    }

    /// The index of the file at `path`, or the error that is still to be reported.
    pub(super) fn find(&self, path: &Path) -> Result<usize, Option<String>> {
        self.found.get(path).cloned().unwrap_or(Err(None))
    }
}

impl ParsedFile {
    pub(super) fn new(source: Source) -> Result<Rc<Self>> {
        Ok(Rc::new(Self { syntax: Syntax::parse(&source)?, source }))
    }

    /// The path in each `Subtree(...)`, in the order of the text.
    fn calls(&self, links: Links) -> Vec<(PathBuf, Span)> {
        let mut calls = Vec::new();
        let mut pending = vec![&self.syntax];
        while let Some(value) = pending.pop() {
            let positional = value.positional().unwrap_or_default();
            let fields = value.fields().iter().map(|(_, value)| value);
            match &value.form {
                Form::List(items) => pending.extend(items.iter().rev()),
                Form::Map(entries) => pending.extend(entries.iter().rev().map(|(_, value)| value)),
                _ if value.name() == Some("Subtree") => {
                    let file = value.field("file").or(positional.first());
                    calls.extend(file.and_then(|file| {
                        Some((links.beside(self.source.path(), file.as_text()?), file.span))
                    }));
                }
                _ => pending.extend(positional.iter().chain(fields).rev()),
            }
        }
        calls
    }
}
