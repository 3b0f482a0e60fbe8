//! What is known of a tree that has errors.

use crate::error::Error;
use crate::model::Model;
#[cfg(feature = "unstable-tools")]
use crate::{
    engine::Tree,
    model::{Op, Structure},
};

/// A tree that did not pass its check.
pub struct BrokenTree {
    /// All its mistakes.
    pub error: Error,
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code, reason = "only tools read it"))]
    model: Option<Box<Model>>,
}

impl BrokenTree {
    pub(super) fn new(error: Error, model: Option<Model>) -> Self {
        Self { error, model: model.map(Box::new) }
    }

    /// A tree with the keys, events, branches and task calls that could be read, against which a
    /// test or a scene can be checked. It does not behave as the file would.
    #[cfg(feature = "unstable-tools")]
    pub fn stand_in(self) -> Option<Tree> {
        let mut model = *self.model?;
        for node in &mut model.nodes {
            // A node may lack children that its kind must have.
            match (&node.op, node.children.is_empty()) {
                (Op::Task { .. }, true) | (Op::Subtree { .. }, false) => {}
                (_, true) => node.op = Op::Success {},
                (_, false) => node.op = Op::Race { children: Structure },
            }
        }
        Some(Tree::new(model))
    }
}
