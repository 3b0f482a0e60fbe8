//! Where a subtree runs the nodes that it is given.
//!
//! This is worked out once for each subtree. With it, a call is measured and checked from the
//! measures of the nodes that it passes, and nothing has to be expanded.

use std::collections::HashMap;

use super::graph::{NodeGraph, NodeKind, WrittenId};

/// The places of a node below another, in the expanded tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
    pub count: usize,
    /// The most levels above one of them.
    pub above: usize,
    /// If one must be instant, the reason, as an index into `NodeGraph::instant`.
    pub instant: Option<usize>,
    pub is_under_each: bool,
}

impl Places {
    const TOP: Self = Self { count: 1, above: 0, instant: None, is_under_each: false };

    /// The places of a node that is at `next` below each of these.
    fn then(self, next: Self) -> Self {
        Self {
            count: self.count.saturating_mul(next.count),
            above: self.above + next.above,
            instant: next.instant.or(self.instant),
            is_under_each: self.is_under_each || next.is_under_each,
        }
    }

    fn add(&mut self, more: Self) {
        self.count = self.count.saturating_add(more.count);
        self.above = self.above.max(more.above);
        self.instant = self.instant.or(more.instant);
        self.is_under_each |= more.is_under_each;
    }
}

pub(super) struct NodeParams {
    /// For each file that has been worked out, the places of each parameter below its root.
    places: HashMap<usize, Vec<Places>>,
    /// For each file with such parameters, its nodes so far, each after its descendants.
    orders: HashMap<usize, Vec<WrittenId>>,
    /// From a node to its index in `NodeGraph::instant`.
    instant: HashMap<WrittenId, usize>,
}

impl NodeParams {
    pub(super) fn new(graph: &NodeGraph<'_>) -> Self {
        let instant = graph.instant.iter().map(|&(id, _)| id).zip(0..).collect();
        Self { places: HashMap::new(), orders: HashMap::new(), instant }
    }

    /// Takes note of a node, after all its descendants.
    pub(super) fn visit(&mut self, graph: &NodeGraph<'_>, id: WrittenId) {
        let file = graph.all[id].file;
        if graph.files[file].fields.node_params.is_empty() {
            return;
        }
        self.orders.entry(file).or_default().push(id);
        if graph.files[file].root == Some(id) {
            let places = self.below_root(graph, file, id);
            self.places.insert(file, places);
        }
    }

    fn below_root(&self, graph: &NodeGraph<'_>, file: usize, root: WrittenId) -> Vec<Places> {
        let mut params = vec![Places::default(); graph.files[file].fields.node_params.len()];
        let mut found = HashMap::from([(root, Places::TOP)]);
        for &id in self.orders[&file].iter().rev() {
            let (Some(here), written) = (found.remove(&id), &graph.all[id]) else { continue };
            let mut reach = |below, step| found.entry(below).or_default().add(here.then(step));
            match written.kind {
                NodeKind::Parameter(index) => params[index].add(here),
                NodeKind::Subtree(_) => {
                    self.passed(graph, id).for_each(|(_, node, step)| reach(node, step));
                }
                _ => {
                    let (above, is_under_each) = (written.is_node().into(), written.is("Each"));
                    for &child in &written.children {
                        let instant = self.instant.get(&child).copied();
                        reach(child, Places { count: 1, above, instant, is_under_each });
                    }
                }
            }
        }
        params
    }

    /// Each node that `call` passes and the subtree runs: the index of its parameter, the node,
    /// and its places below `call`.
    pub(super) fn passed<'a>(
        &'a self,
        graph: &'a NodeGraph<'_>,
        call: WrittenId,
    ) -> impl Iterator<Item = (usize, WrittenId, Places)> + 'a {
        let written = &graph.all[call];
        let places = match written.kind {
            // A call that closes a cycle has lost its child.
            NodeKind::Subtree(file) if !written.children.is_empty() => self.places.get(&file),
            _ => None,
        };
        let all = written.passed.iter().zip(places.into_iter().flatten()).enumerate();
        all.filter(|(_, (_, places))| places.count > 0).filter_map(|(index, (node, &places))| {
            Some((index, (*node)?, Places { above: places.above + 1, ..places }))
        })
    }
}
