//! Calls and time for each node.

use std::time::Duration;

use super::Runtime;
use crate::engine::{Cost, Tree};
use crate::model::NodeId;
use crate::task::Game;

/// One thread's costs.
#[derive(Default)]
pub(crate) struct Profile(Vec<(Tree, Vec<Cost>)>);

impl Profile {
    pub(super) fn costs(&mut self, tree: &Tree) -> &mut Vec<Cost> {
        let at = self.0.iter().position(|(other, _)| other == tree).unwrap_or_else(|| {
            self.0.push((tree.clone(), vec![Cost::default(); tree.model().nodes.len()]));
            self.0.len() - 1
        });
        &mut self.0[at].1
    }
}

/// What one node has cost, over all its agents.
#[derive(Clone, Debug)]
pub struct NodeCost {
    tree: Tree,
    node: NodeId,
    cost: Cost,
}

impl NodeCost {
    /// The tree that it is a part of.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The node or task as written: `Sequence`, `MoveTo`.
    pub fn name(&self) -> &str {
        &self.tree.model().nodes[self.node as usize].name
    }

    /// `file:line:column`.
    pub fn place(&self) -> String {
        self.tree.place(self.node)
    }

    /// How often it was ticked. Ticks that its agent slept through do not count.
    pub fn calls(&self) -> u64 {
        self.cost.calls
    }

    /// The time spent in it and its task, without its children. Zero on wasm, which has no clock.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.cost.nanos)
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Starts a new profile, or drops the one under way. Agents behave the same either way, but
    /// ticks are slower while every node is timed.
    pub fn set_profiling(&mut self, on: bool) {
        self.core.workers.iter_mut().for_each(|worker| worker.profile = on.then(Profile::default));
    }

    /// Every node that has been ticked since profiling began, the most costly first.
    pub fn profile(&self) -> Vec<NodeCost> {
        let mut total = Profile::default();
        for (tree, costs) in self
            .core
            .workers
            .iter()
            .flat_map(|worker| &worker.profile)
            .flat_map(|profile| &profile.0)
        {
            for (sum, cost) in total.costs(tree).iter_mut().zip(costs) {
                *sum = Cost { calls: sum.calls + cost.calls, nanos: sum.nanos + cost.nanos };
            }
        }
        let mut nodes = Vec::new();
        for (tree, costs) in total.0 {
            let called = (0..).zip(costs).filter(|(_, cost)| cost.calls > 0);
            nodes.extend(called.map(|(node, cost)| NodeCost { tree: tree.clone(), node, cost }));
        }
        nodes.sort_by_key(|node| std::cmp::Reverse(node.cost.nanos));
        nodes
    }
}
