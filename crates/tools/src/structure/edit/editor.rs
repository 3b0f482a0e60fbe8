//! A draft of a tree file, and finding things in it by their ids.

use std::path::Path;

use crate::analysis::Project;
use crate::editing::text::draft::{Draft, Result, range};
use crate::structure::declarations::Item;
use crate::structure::written::{Reader, Written};

pub(super) struct Editor<'a> {
    pub reader: Reader<'a>,
    pub draft: &'a mut Draft,
}

/// Whether a node is the one that has the id `outer`, or is below it.
pub(super) fn is_within(id: &str, outer: &str) -> bool {
    id.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl<'a> Editor<'a> {
    pub fn run<T>(
        project: &mut Project,
        path: &Path,
        work: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<T> {
        project.check(path);
        let text = project.text(path).filter(|_| project.syntax(path).is_some());
        let text = text.ok_or("the file cannot be read")?;
        let root = project
            .sound_syntax(path)
            .map_err(|cause| format!("mend the file's syntax error first: {cause}"))?;
        let draft = &mut Draft::of_parsed(&text, root);
        let tasks = project.tasks(path);
        work(&mut Editor { reader: Reader::new(project, path, &tasks), draft })
    }

    pub fn node(&self, id: &str) -> Result<Written<'a>> {
        self.reader.find(&self.draft.root, id).ok_or_else(|| "that node is no longer there".into())
    }

    pub fn item(&self, id: &str) -> Result<Item> {
        Item::find(&self.draft.root, id).ok_or_else(|| "this file does not declare that".into())
    }

    /// The nodes in the order of the text, without those that are missing or are below another.
    pub fn outermost(&self, ids: &[String]) -> Result<Vec<Written<'a>>> {
        let mut nodes = ids.iter().map(|id| self.node(id)).collect::<Result<Vec<_>>>()?;
        nodes.retain(|node| node.value.is_some());
        nodes.sort_by_key(|node| node.value.as_ref().map(|value| range(value).start));
        nodes.dedup_by(|later, earlier| is_within(&later.id, &earlier.id));
        if nodes.is_empty() { Err("select a node first".into()) } else { Ok(nodes) }
    }

    /// Where the contents begin of the first string from `start` on.
    pub fn inside_quotes(&self, start: usize) -> usize {
        self.draft.text[start..].find('"').map_or(start, |quote| start + quote + 1)
    }
}
