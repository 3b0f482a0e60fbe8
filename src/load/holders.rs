//! What the nodes of an expanded tree hold, for the checks that need more than a written node.

use crate::model::{Model, Node, Op};

impl Node {
    /// Whether it is lasting whatever its children are. A stand-in may be for a node that is.
    pub(super) fn may_last(&self) -> bool {
        match &self.op {
            Op::Task { call } => call.lasting,
            op => op.built_in().lasting || self.is_stand_in(),
        }
    }
}

impl Model {
    /// For each node, what `holds` makes of it and of whether it is true of any child.
    pub(super) fn holders(&self, holds: impl Fn(&Node, bool) -> bool) -> Vec<bool> {
        let mut all = vec![false; self.nodes.len()];
        for (id, node) in self.nodes.iter().enumerate().rev() {
            all[id] = holds(node, node.children.iter().any(|&child| all[child as usize]));
        }
        all
    }
}
