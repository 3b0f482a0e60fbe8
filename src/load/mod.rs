//! From a tree file to a checked [`Tree`].
//!
//! 1. `files` reads the file and every subtree that it names, each once.
//! 2. `outline` reads each file's declarations, and `draft` checks each node where it is written.
//!    A call of a branch or a subtree is a link, so the drafts form a graph.
//! 3. `survey` measures that graph, and so finds cycles and oversized trees without building them.
//! 4. `expand` copies the drafts into the flat tree, and `warnings` looks for what is suspect.
//!
//! No stage recurses over nodes, so a deep tree needs no more stack than a flat one.

mod declare;
mod draft;
mod expand;
mod expression;
mod files;
mod foreign;
mod limits;
mod markdown;
mod names;
mod operation;
mod outline;
mod ports;
mod probe;
mod rebind;
mod reference;
mod shape;
mod survey;
mod tasks_file;
mod warnings;

use std::io;
use std::path::Path;

use crate::engine::Tree;
use crate::error::{Error, Result};
use crate::signature::{Signature, Signatures};
use crate::source::{Report, Source, normalize};

pub use crate::model::{BUILT_INS, BuiltIn, Group, Parameter, find_built_in};
use draft::Drafts;
use files::Files;
pub use foreign::{Advice, LIBRARIES, Library, node_help};
pub(crate) use names::is_identifier;
pub(crate) use probe::Probe;
pub use reference::{reference, task_usage};
pub use tasks_file::port_type;

impl Tree {
    /// Loads a tree file and the subtrees that it calls, and checks them against `tasks`.
    ///
    /// A file with `params` loads too: they become keys.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has mistakes. [`Error::diagnostics`] then holds all of them.
    pub fn load(path: impl AsRef<Path>, tasks: &Signatures) -> Result<Self> {
        let read = |path: &Path| Source::read_bytes(path, Source::RON_LIMIT);
        load(Source::read(path.as_ref())?, tasks, read)
    }

    /// Loads a tree from text. Messages call it `<tree>`.
    ///
    /// ```
    /// use ronwood::{Signatures, Tree};
    ///
    /// assert!(Tree::parse("Tree(root: Wait(1.5))", &Signatures::new()).is_ok());
    /// let error = Tree::parse("Tree(root: Wiat(1.5))", &Signatures::new()).unwrap_err();
    /// assert_eq!(error.diagnostics()[0].help(), Some("did you mean `Wait`?"));
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Tree::load`]. A `Subtree` is one, since text has no folder: see [`Tree::load_from`].
    pub fn parse(text: &str, tasks: &Signatures) -> Result<Self> {
        let source =
            Source::decode(Path::new(Self::NO_PATH), text.as_bytes(), Source::RON_LIMIT, None)?;
        load(source, tasks, |_| {
            Err(io::Error::other(
                "`Tree::parse` reads no files; use `Tree::load` or `Tree::load_from`",
            ))
        })
    }

    /// Loads a tree from the game's own store of assets. `read` is asked once for each file, by a
    /// path in which `.` and `..` have been resolved.
    ///
    /// ```
    /// use ronwood::{Signatures, Tree};
    ///
    /// let tree = Tree::load_from("ai/dog.ron", &Signatures::new(), |path| {
    ///     Ok(match path.ends_with("dog.ron") {
    ///         true => r#"Tree(root: Subtree("../moves/nap.ron"))"#.into(),
    ///         false => "Tree(root: Wait(60))".into(),
    ///     })
    /// });
    /// assert!(tree.is_ok());
    /// ```
    ///
    /// # Errors
    ///
    /// As [`Tree::load`].
    pub fn load_from(
        path: impl AsRef<Path>,
        tasks: &Signatures,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let path = normalize(path.as_ref());
        let bytes = read(&path).map_err(|cause| Error::io("read", &path, &cause))?;
        load(Source::decode(&path, &bytes, Source::RON_LIMIT, None)?, tasks, read)
    }
}

/// The tasks that a tree and its subtrees call.
pub fn tasks_called(tree: &Tree) -> &[Signature] {
    &tree.model().tasks
}

fn load(
    source: Source,
    tasks: &Signatures,
    mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Tree> {
    let mut report = Report::default();
    let files = Files::gather(source, tasks, &mut read, &mut report)?;
    let model = Drafts::of(&files, tasks, &mut report).and_then(|mut drafts| {
        let survey = survey::survey(&mut drafts, &mut report)?;
        let model = expand::expand(&mut drafts, &mut report)?;
        // What looks suspect in a tree with errors is mostly their shadow.
        if report.errors() == 0 {
            warnings::warn(&drafts, &survey, &model, &mut report);
        }
        Some(model)
    });
    let warnings = report.finish()?;
    let mut model = model.expect("a stage that gives up has reported an error");
    model.warnings = warnings;
    Ok(Tree::new(model))
}
