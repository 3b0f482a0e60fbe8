//! Errors and warnings from several loads, each kept once.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use ronwood::tools::identity;
use ronwood::{Diagnostic, Error, Severity};

/// Errors and warnings, in the order in which they were added.
#[derive(Default)]
pub struct Findings {
    list: Vec<Finding>,
    /// The file, line, column and message of each.
    seen: HashSet<(PathBuf, usize, usize, String)>,
    identities: HashMap<PathBuf, PathBuf>,
}

/// One error or warning.
#[derive(Clone, Debug)]
pub enum Finding {
    /// One with a place in a file.
    Placed(Diagnostic),
    /// An error about a whole file, such as that it cannot be read.
    Unplaced(Option<PathBuf>, String),
}

impl Findings {
    /// Adds an error or a warning that has a place.
    pub fn add(&mut self, diagnostic: &Diagnostic) {
        // One file may be reached by several paths.
        let file = self.identities.entry(diagnostic.path().into());
        let file = file.or_insert_with_key(|path| identity(path)).clone();
        let key = (file, diagnostic.line(), diagnostic.column(), diagnostic.message().into());
        if self.seen.insert(key) {
            self.list.push(Finding::Placed(diagnostic.clone()));
        }
    }

    /// Adds all that is in an error. `file` is what was being loaded.
    pub fn add_error(&mut self, file: Option<&Path>, error: &Error) {
        match error.diagnostics() {
            [] => self.add_message(file, error.message()),
            all => all.iter().for_each(|diagnostic| self.add(diagnostic)),
        }
    }

    /// Adds an error that has no place.
    pub fn add_message(&mut self, file: Option<&Path>, message: &str) {
        if self.seen.insert((PathBuf::new(), 0, 0, message.into())) {
            self.list.push(Finding::Unplaced(file.map(Into::into), message.into()));
        }
    }

    /// How many errors there are.
    pub fn errors(&self) -> usize {
        self.list.iter().filter(|finding| finding.is_error()).count()
    }

    /// How many warnings there are.
    pub fn warnings(&self) -> usize {
        self.list.len() - self.errors()
    }

    /// Every error and warning.
    pub fn all(&self) -> &[Finding] {
        &self.list
    }
}

impl Finding {
    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        !matches!(self, Self::Placed(found) if found.severity() == Severity::Warning)
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        match self {
            Self::Placed(found) => found.message(),
            Self::Unplaced(_, message) => message,
        }
    }
}
