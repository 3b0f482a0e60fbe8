//! The trees that a scene names, and the tasks that they use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ronwood::tools::{Loader, Reader, Referent, Role, Span, Syntax, model_of};
use ronwood::{Signatures, Tree};

use super::bindings;
use super::included::report_loaded;
use crate::config::BoundTree;

/// Loads each tree file once.
pub(super) struct TreeLoader<'a> {
    loader: &'a dyn Loader,
    /// The trees with the standard tasks alone, or none if the scene needs the game's.
    standard: BTreeMap<PathBuf, Tree>,
    loaded: BTreeMap<PathBuf, Option<usize>>,
    pub tasks: SceneTasks,
}

/// The tasks of a scene's trees.
#[derive(Default)]
pub(super) struct SceneTasks {
    /// Those that the trees use.
    pub used: Signatures,
    /// Those that they could use. Where two have a name, the one that is used.
    pub known: Signatures,
    /// A tree or a tasks file did not load, so the others may be incomplete.
    pub is_broken: bool,
    /// The first tree that uses each task.
    users: BTreeMap<String, PathBuf>,
}

impl<'a> TreeLoader<'a> {
    /// `names` are those of all the scene's trees. A scene that has no stubs, and whose trees need
    /// only the standard tasks, reads no tasks file.
    pub fn new<'s>(
        loader: &'a dyn Loader,
        scene: &Path,
        names: impl Iterator<Item = &'s str>,
        has_stubs: bool,
    ) -> Self {
        let known = Signatures::standard();
        let paths = names.filter(|_| !has_stubs).map(|name| loader.links().beside(scene, name));
        let load = |path: PathBuf| loader.tree(&path, &known).ok().map(|tree| (path, tree));
        let standard: Option<_> = paths.collect::<BTreeSet<_>>().into_iter().map(load).collect();
        let tasks = SceneTasks { known, ..SceneTasks::default() };
        Self { loader, standard: standard.unwrap_or_default(), loaded: BTreeMap::new(), tasks }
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
            self.tasks.add_used(reader, name.span, &tree);
            all.push(bindings::bind(tree, reader, name.span));
            all.len() - 1
        });
        self.tasks.is_broken |= index.is_none();
        self.loaded.insert(path, index);
        index
    }

    fn read(&mut self, reader: &mut Reader<'_>, span: Span, path: &Path) -> Option<Tree> {
        let loaded = match self.standard.remove(path) {
            Some(tree) => Ok(tree),
            None => {
                let tasks = report_loaded(reader, span, "tasks", self.loader.tasks(path), |_| &[])?;
                let SceneTasks { used, known, .. } = &mut self.tasks;
                known.extend(tasks.iter().filter(|it| used.get(it.name()).is_none()).cloned());
                self.loader.tree(path, &tasks)
            }
        };
        report_loaded(reader, span, "tree", loaded, Tree::warnings)
    }
}

impl SceneTasks {
    /// Those that are used and are not standard. A game's tasks file may list standard tasks too.
    pub fn of_game(&self) -> Signatures {
        let (standard, mut own) = (Signatures::standard(), Signatures::new());
        own.extend(self.used.iter().filter(|it| standard.get(it.name()) != Some(it)).cloned());
        own
    }

    /// One runtime ticks all the trees, so a name must stand for one task.
    fn add_used(&mut self, reader: &mut Reader<'_>, span: Span, tree: &Tree) {
        for task in &model_of(tree).tasks {
            let name = task.name();
            let first = self.users.entry(name.into()).or_insert_with(|| tree.path().into());
            if self.used.get(name).is_some_and(|used| used != task) {
                let first = first.display();
                let message = format!("this tree's task `{name}` differs from that of {first}");
                let help = "give the trees of a scene one `tasks.ron`".to_owned();
                reader.error(span, message, Some(help));
            } else {
                self.used.extend([task.clone()]);
                self.known.extend([task.clone()]);
            }
        }
    }
}
