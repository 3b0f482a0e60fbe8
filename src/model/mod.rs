//! What a tree is made of: the table of nodes, and a checked tree as data. It says nothing of how
//! an agent is stored.

mod argument;
mod fingerprint;
mod nodes;
mod op;
mod parameter;
mod rules;
mod table;

pub(crate) use argument::{Binding, Checked, PartMut, Structure, Tag, TaskCall};
pub use argument::{LogPart, Part};
pub(crate) use fingerprint::{Fingerprint, NodeFingerprint};
pub(crate) use nodes::ScopedName;
pub(crate) use nodes::{EventDef, KeyDef, MOST_NODES, Node};
pub use nodes::{KeyRole, Model, NodeId};
#[cfg(feature = "unstable-tools")]
pub use parameter::Parameter;
pub use parameter::{BuiltIn, Group, Takes, find_built_in};
pub(crate) use rules::{ChildEndings, Endings, NodeState, OnEdit, Watches, Word, always, never};
pub use rules::{Children, Gate, Remembers};
pub use table::{BUILT_INS, Op};
