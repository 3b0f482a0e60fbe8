//! From a tree file to a checked [`Tree`].
//!
//! 1. `files` reads the file and every other that it calls or includes, each once.
//! 2. `tree_file` merges the declarations of each tree or subtree with those that it includes, and
//!    `graph` checks each node where it is written. A call of a branch or a subtree is a link, so
//!    the written nodes form a graph.
//! 3. `measure` measures that graph, and so finds cycles and oversized trees without building them.
//!    `placement` then finds the nodes that stand where they are not allowed.
//! 4. `expand` copies its nodes into the flat tree, and `warnings` looks for what is suspect.
//!
//! No stage recurses over nodes, so a deep tree needs no more stack than a flat one.

mod broken;
mod calls;
mod declare;
mod expand;
mod expression;
mod fields;
mod files;
mod foreign;
mod graph;
mod holders;
mod limits;
mod measure;
mod names;
mod node_params;
mod operation;
#[cfg(feature = "unstable-tools")]
mod part;
mod placement;
mod ports;
mod rebind;
mod shape;
mod tasks_file;
mod tasks_text;
mod tree_file;
mod tree_scope;
mod warnings;

use std::io;
use std::path::Path;
use std::rc::Rc;

use crate::engine::Tree;
use crate::error::Result;
use crate::model::{BUILT_INS, find_built_in};
use crate::signature::Signatures;
use crate::source::{Links, Report, Source};

pub use broken::BrokenTree;
pub use files::ParsedFile;
use files::{Files, Open};
pub use foreign::node_help;
use graph::NodeGraph;
pub use names::is_identifier;
pub(crate) use tree_scope::TreeScope;
#[cfg(feature = "unstable-tools")]
pub use {
    expression::{FUNCTIONS, TokenKind, expression_tokens},
    fields::TREE_FIELDS,
    foreign::{Advice, LIBRARIES, Library},
    part::{check_part, load_part},
    ports::is_required,
    tasks_file::read_tasks,
    tasks_text::port_type,
};

impl Tree {
    /// Loads a tree file and the files that it calls or includes, and checks them against `tasks`.
    ///
    /// A file with `params` loads too: they become keys, and a `Node` among them succeeds at once.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or has mistakes. [`Error::diagnostics`](crate::Error::diagnostics)
    /// then holds all of them.
    pub fn load(path: impl AsRef<Path>, tasks: &Signatures) -> Result<Self> {
        load(Source::read(path.as_ref())?, tasks, Links::Follow, read_from_disk)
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
    /// As [`Tree::load`]. A `Subtree` or an `include` is one, since text has no folder: see
    /// [`Tree::load_from`].
    pub fn parse(text: &str, tasks: &Signatures) -> Result<Self> {
        let source = Source::decode(Path::new(Self::NO_PATH), text.as_bytes(), Source::RON_LIMIT)?;
        load(source, tasks, Links::Ignore, |_| {
            Err(io::Error::other(
                "`Tree::parse` reads no files; use `Tree::load` or `Tree::load_from`",
            ))
        })
    }

    /// Loads a tree from the game's own store of assets. `read` is asked once for each file, by a
    /// path in which `.` and `..` have been resolved as text, with no look at the disk.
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
        read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        Self::load_with(path.as_ref(), tasks, Links::Ignore, read)
    }

    pub(crate) fn load_with(
        path: &Path,
        tasks: &Signatures,
        links: Links,
        mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let path = links.normalize(path);
        load(Source::new(&path, &Source::decode_ron(&path, read(&path))?), tasks, links, read)
    }
}

fn read_from_disk(path: &Path) -> io::Result<Vec<u8>> {
    Source::read_bytes(path, Source::RON_LIMIT)
}

fn load(
    source: Source,
    tasks: &Signatures,
    links: Links,
    mut read: impl FnMut(&Path) -> io::Result<Vec<u8>>,
) -> Result<Tree> {
    let mut open = |path: &Path, _: &mut Report| ParsedFile::decode(path, read(path));
    check_tree(ParsedFile::new(source)?, tasks, links, &mut open, Report::default())
        .map_err(|broken| broken.error)
}

/// Checks a tree file and the files that it leads to. `report` may hold errors already.
pub fn check_tree(
    root: Rc<ParsedFile>,
    tasks: &Signatures,
    links: Links,
    open: Open<'_>,
    mut report: Report,
) -> std::result::Result<Tree, BrokenTree> {
    let files = Files::gather(root, tasks, links, open, &mut report);
    let model = NodeGraph::of(&files, tasks, false, &mut report).and_then(|mut graph| {
        let measurements = measure::measure(&mut graph, &mut report)?;
        let model = expand::expand(&mut graph, &mut report)?;
        // Most of what these would find in a tree with errors is caused by those errors.
        if report.errors() == 0 {
            placement::check_expanded(&model, &mut report);
        }
        if report.errors() == 0 {
            warnings::warn(&graph, &measurements, &model, &mut report);
        }
        Some(model)
    });
    let warnings = match report.finish() {
        Ok(warnings) => warnings,
        Err(error) => return Err(BrokenTree::new(error, model)),
    };
    let mut model = model.expect("a stage that gives up has reported an error");
    model.warnings = warnings;
    Ok(Tree::new(model))
}
