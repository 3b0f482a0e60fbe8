//! The trees that a scene names.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ronwood::tools::{Loader, Reader, Referent, Role, Span, Syntax, model_of};
use ronwood::{Signatures, Tree};

use super::bindings;
use super::included::report_loaded;
use crate::config::BoundTree;

/// Loads each tree file once.
pub(super) struct TreeLoader<'a> {
    standard: Signatures,
    loader: &'a dyn Loader,
    loaded: BTreeMap<PathBuf, Option<usize>>,
}

impl<'a> TreeLoader<'a> {
    pub fn new(loader: &'a dyn Loader) -> Self {
        let standard = Signatures::standard();
        Self { standard, loader, loaded: BTreeMap::new() }
    }

    /// The tree's index in `all`.
    pub fn load(
        &mut self,
        reader: &mut Reader<'_>,
        name: &Syntax,
        all: &mut Vec<BoundTree>,
    ) -> Option<usize> {
        let path = self.loader.links().beside(reader.source.path(), reader.text(name)?);
        reader.mention(name.span, Role::Refer, Referent::File(&path));
        if let Some(&index) = self.loaded.get(&path) {
            return index;
        }
        let index = self.read(reader, name.span, &path).map(|tree| {
            all.push(bindings::bind(tree, reader, name.span));
            all.len() - 1
        });
        self.loaded.insert(path, index);
        index
    }

    fn read(&self, reader: &mut Reader<'_>, span: Span, path: &Path) -> Option<Tree> {
        let loaded = self.loader.tree(path, &self.standard);
        if loaded.as_ref().err().is_none_or(|error| error.diagnostics().is_empty()) {
            return report_loaded(reader, span, "tree", loaded, Tree::warnings);
        }
        // The tree's own mistakes are those that it has with its game's tasks.
        let tasks = report_loaded(reader, span, "tasks", self.loader.tasks(path), |_| &[])?;
        let tree =
            report_loaded(reader, span, "tree", self.loader.tree(path, &tasks), Tree::warnings)?;
        let own =
            model_of(&tree).tasks.iter().filter(|it| self.standard.get(it.name()) != Some(it));
        let own: Vec<_> = own.map(|task| format!("`{}`", task.name())).collect();
        let mut message = "the arena cannot run this tree: it needs the game's own ".to_owned();
        message += &if own.is_empty() { "tasks".into() } else { own.join(", ") };
        let help = "the tree is valid, but a scene has only the standard tasks; \
            try it in a test file, where you decide what each task answers";
        reader.fail(span, message, Some(help.into()))
    }
}
