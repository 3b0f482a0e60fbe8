//! Which nodes ran, and how they ended.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::path::PathBuf;

use super::find::identity;
use crate::engine::EngineEvent;
use crate::model::Node;
use crate::source::Source;
use crate::value::Text;
use crate::{Observation, Tree};

/// How often a node did each thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// It started.
    pub started: u64,
    /// It succeeded.
    pub succeeded: u64,
    /// It failed.
    pub failed: u64,
    /// It was interrupted.
    pub halted: u64,
}

/// The counts of one loaded tree's nodes.
pub struct Tally {
    tree: Tree,
    counts: Vec<Counts>,
}

/// Counts by place in the source, so that every use of a branch or a subtree adds to one node.
#[derive(Default)]
pub struct Coverage(BTreeMap<PathBuf, CoveredFile>);

/// One tree file's share of a [`Coverage`].
pub struct CoveredFile {
    /// The file.
    pub source: Source,
    nodes: BTreeMap<u32, CoveredNode>,
}

/// A node as it is written.
pub struct CoveredNode {
    /// Its name.
    pub name: Text,
    /// Where it starts in its file.
    pub offset: u32,
    /// What it did.
    pub counts: Counts,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.started += other.started;
        self.succeeded += other.succeeded;
        self.failed += other.failed;
        self.halted += other.halted;
    }
}

impl Tally {
    /// A tree of which nothing has run.
    pub fn new(tree: &Tree) -> Self {
        Self { tree: tree.clone(), counts: vec![Counts::default(); tree.model().nodes.len()] }
    }

    /// Counts what an agent of this tree did.
    pub fn note(&mut self, observations: &[Observation]) {
        for observation in observations {
            match observation.event {
                EngineEvent::Started { node } => self.counts[node as usize].started += 1,
                EngineEvent::Succeeded { node } => self.counts[node as usize].succeeded += 1,
                EngineEvent::Failed { node, .. } => self.counts[node as usize].failed += 1,
                EngineEvent::Halted { node, .. } => self.counts[node as usize].halted += 1,
                _ => {}
            }
        }
    }
}

impl Coverage {
    /// Adds a tree's nodes, with what they did.
    pub fn add(&mut self, tally: &Tally) {
        let model = tally.tree.model();
        let files: Vec<_> = model.sources.iter().map(|source| identity(source.path())).collect();
        // A subtree that is loaded alone gets a `Subtree` node above its root, in the root's place.
        let place = |node: &Node| (node.source, node.span);
        let is_wrapped = matches!(&model.nodes[..], [top, root, ..] if place(top) == place(root));
        for (node, &counts) in model.nodes.iter().zip(&tally.counts).skip(is_wrapped.into()) {
            let file = self.0.entry(files[node.source as usize].clone()).or_insert_with(|| {
                let source = model.sources[node.source as usize].clone();
                CoveredFile { source, nodes: BTreeMap::new() }
            });
            let (name, offset) = (node.name.clone(), node.span.start);
            let unseen = CoveredNode { name, offset, counts: Counts::default() };
            file.nodes.entry(offset).or_insert(unseen).counts += counts;
        }
    }

    /// The files, sorted.
    pub fn files(&self) -> impl Iterator<Item = &CoveredFile> {
        self.0.values()
    }
}

impl CoveredFile {
    /// The nodes, in the file's order.
    pub fn nodes(&self) -> impl Iterator<Item = &CoveredNode> {
        self.nodes.values()
    }
}
