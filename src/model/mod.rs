//! What a tree is made of: the table of nodes, and a checked tree as data. It says nothing of how
//! an agent is stored.

mod argument;
mod fingerprint;
mod nodes;
mod op;
mod parameter;
mod rules;
mod table;

pub(crate) use argument::{Binding, Checked, LogPart, Part, PartMut, Structure, Tag, TaskCall};
pub(crate) use fingerprint::{Fingerprint, NodeFingerprint};
pub(crate) use nodes::{EventDef, KeyDef, KeyRole, MOST_NODES, Model, Node, NodeId};
pub use parameter::{BuiltIn, Group, Parameter, find_built_in};
pub(crate) use parameter::{Takes, usage};
pub(crate) use rules::{
    ChildEndings, Children, Endings, Gate, NodeState, OnEdit, Remembers, Watches, Word, always,
    never,
};
pub use table::BUILT_INS;
pub(crate) use table::Op;
