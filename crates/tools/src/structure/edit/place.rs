//! The places in a tree that nodes can be put in.

use serde::Deserialize;

/// Where nodes go. Where only one fits and one is there, they share a sequence.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields)]
#[expect(missing_docs, reason = "each field but `slot` is the id of a node")]
pub enum Place {
    /// Before a node.
    Before { before: String },
    /// After a node.
    After { after: String },
    /// In the place of a node.
    Replace { replace: String },
    /// At the end of a slot: by default the node's list, or else its first free one.
    Into { into: String, slot: Option<String> },
}

impl Place {
    /// Before the node that has this id.
    pub fn before(id: String) -> Self {
        Self::Before { before: id }
    }

    pub(super) fn node_mut(&mut self) -> &mut String {
        match self {
            Self::Before { before: id } | Self::After { after: id } => id,
            Self::Replace { replace: id } | Self::Into { into: id, .. } => id,
        }
    }
}
