//! Counting what each node did.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::path::PathBuf;

use ronwood::tools::{EngineEvent, ObservationView, Source, identity, model_of};
use ronwood::{Observation, Text, Tree};

/// How often a node did each thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NodeCounts {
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
pub struct TreeCoverage {
    tree: Tree,
    counts: Vec<NodeCounts>,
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
    pub counts: NodeCounts,
}

impl AddAssign for NodeCounts {
    fn add_assign(&mut self, other: Self) {
        self.started += other.started;
        self.succeeded += other.succeeded;
        self.failed += other.failed;
        self.halted += other.halted;
    }
}

impl TreeCoverage {
    /// A tree of which nothing has run.
    pub fn new(tree: &Tree) -> Self {
        Self { tree: tree.clone(), counts: vec![NodeCounts::default(); model_of(tree).nodes.len()] }
    }

    /// Counts what an agent of this tree did.
    pub fn count(&mut self, observations: &[Observation]) {
        for observation in observations {
            match *ObservationView::of(observation).event {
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
    pub fn add(&mut self, counted: &TreeCoverage) {
        let model = model_of(&counted.tree);
        let files: Vec<_> = model.sources.iter().map(|source| identity(source.path())).collect();
        let written = model.nodes.iter().zip(&counted.counts);
        for (node, &counts) in written.filter(|(it, _)| it.is_written()) {
            let file = self.0.entry(files[node.source as usize].clone()).or_insert_with(|| {
                let source = model.sources[node.source as usize].clone();
                CoveredFile { source, nodes: BTreeMap::new() }
            });
            let (name, offset) = (node.name.clone(), node.span.start);
            let unseen = CoveredNode { name, offset, counts: NodeCounts::default() };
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

    /// The nodes, by the line that they start on.
    pub fn lines(&self) -> Vec<(usize, Vec<&CoveredNode>)> {
        let line = |node: &CoveredNode| self.source.line(node.offset).0;
        let nodes: Vec<_> = self.nodes().collect();
        let same_line = nodes.chunk_by(|a, b| line(a) == line(b));
        same_line.map(|nodes| (line(nodes[0]), nodes.to_vec())).collect()
    }
}

/// The number of nodes that ran, and of all nodes.
pub fn totals<'a>(files: impl IntoIterator<Item = &'a CoveredFile>) -> (usize, usize) {
    let nodes = files.into_iter().flat_map(CoveredFile::nodes);
    nodes.fold((0, 0), |(ran, all), node| (ran + usize::from(node.counts.started > 0), all + 1))
}
