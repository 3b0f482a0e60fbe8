//! Changes to the text of files.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::analysis::Project;

/// One replacement. The edits of a list do not overlap, and their ranges are in the text before
/// any of them. Those that insert at one place do so in the order of the list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The file.
    pub path: PathBuf,
    /// What is replaced.
    pub range: Range<usize>,
    /// What takes its place.
    pub text: String,
}

impl Edit {
    pub(crate) fn new(path: &Path, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { path: path.into(), range, text: text.into() }
    }
}

/// The text of one file after its edits.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let (mut result, mut done) = (String::new(), 0);
    for edit in edits {
        result += &text[done..edit.range.start.max(done)];
        result += &edit.text;
        done = done.max(edit.range.end);
    }
    result + &text[done..]
}

/// A clone of the project with the edits made, and not yet checked.
pub(super) fn edited(project: &Project, edits: &[Edit]) -> Project {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    edits.iter().for_each(|edit| by_file.entry(&edit.path).or_default().push(edit));
    let mut trial = project.clone();
    for (path, edits) in by_file {
        if let Some(text) = project.text(path) {
            trial.open(path, &apply(&text, edits));
        }
    }
    trial
}
