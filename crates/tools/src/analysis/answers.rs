//! What an analysis answers.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ronwood::tools::Links;

use super::symbol::{LeftOutPort, Occurrence, Symbol};
use crate::FileKind;
use crate::check::Finding;

/// All that is known of some files at one moment. Its ranges count the bytes of each file's text in
/// UTF-8, with its byte-order mark and line ends as they are.
pub struct Analysis {
    pub(super) files: BTreeMap<PathBuf, FileAnalysis>,
}

/// All that is known of one file.
#[derive(Debug)]
pub struct FileAnalysis {
    /// What it was read as.
    pub kind: FileKind,
    /// The mistakes in it, in the order of the text.
    pub problems: Vec<Problem>,
    /// The names in it, in the order of the text.
    pub occurrences: Vec<Occurrence>,
    /// The strings that are expressions, with their quotes. One may come more than once.
    pub expressions: Vec<Range<usize>>,
    /// The ports that its calls leave to their default keys. One may come more than once.
    pub left_out: Vec<LeftOutPort>,
    /// Whether it is a test or a scene that names a tree with errors. It is then checked against
    /// what could be read of that tree, and may have more mistakes and names than these.
    pub names_broken_tree: bool,
}

/// An error or a warning.
#[derive(Clone, Debug)]
pub struct Problem {
    /// Where it is. For an error about the whole file, this is empty and at the start.
    pub range: Range<usize>,
    /// What `ronwood check` would say.
    pub finding: Finding,
}

impl Analysis {
    /// Every file that was analysed, by its path.
    pub fn files(&self) -> impl Iterator<Item = (&Path, &FileAnalysis)> {
        self.files.iter().map(|(path, file)| (path.as_path(), file))
    }

    /// `None` if the file was not reached, or is not ours.
    pub fn file(&self, path: impl AsRef<Path>) -> Option<&FileAnalysis> {
        self.files.get(&Links::Ignore.normalize(path.as_ref()))
    }

    /// Where a name is declared. A standard task, a file and an unknown name have no declaration,
    /// and a variant has one in each declaration of its enum.
    pub fn declarations(&self, symbol: &Symbol) -> impl Iterator<Item = &Occurrence> {
        self.occurrences(symbol).filter(|found| found.is_declaration())
    }

    /// Where a name is used.
    pub fn uses(&self, symbol: &Symbol) -> impl Iterator<Item = &Occurrence> {
        self.occurrences(symbol).filter(|found| !found.is_declaration())
    }

    fn occurrences(&self, symbol: &Symbol) -> impl Iterator<Item = &Occurrence> {
        let all = self.files.values().flat_map(|file| &file.occurrences);
        all.filter(move |found| found.symbol == *symbol)
    }
}

impl FileAnalysis {
    /// The names that are written at a byte offset, or end there. One word can be several: a scene
    /// may set a key in many trees.
    pub fn at(&self, offset: usize) -> impl Iterator<Item = &Occurrence> {
        let is_there = move |it: &&Occurrence| (it.range.start..=it.range.end).contains(&offset);
        self.occurrences.iter().filter(|found| !found.is_implied).filter(is_there)
    }
}
