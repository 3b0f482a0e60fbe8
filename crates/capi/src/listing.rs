//! What a tree holds, as C reads it.

use std::ffi::c_char;

use ronwood::{Node, Tree, Type};

use crate::value::{
    RW_BOOL, RW_ENTITY, RW_ENUM, RW_FLOAT, RW_INT, RW_TEXT, RW_UNSET, RW_VEC3, ValueStore, rw_kind,
    rw_value,
};

/// A node's place among its tree's, each just before those below it. An edit can change it.
pub type rw_node_index = i32;
/// Stands where there is no node.
pub const RW_NO_NODE: rw_node_index = -1;

pub(crate) fn index_of(node: Option<Node<'_>>) -> rw_node_index {
    node.map_or(RW_NO_NODE, |node| node.index() as rw_node_index)
}

/// One node of a tree. A branch or a subtree has its own nodes at each place that calls it.
#[repr(C)]
pub struct rw_node {
    /// The node or task as written: "Sequence", "MoveTo".
    pub name: *const c_char,
    /// `RW_NO_NODE` for the root, and for the top of a handler.
    pub parent: rw_node_index,
    pub is_task: bool,
    /// A list of the names of the branches that it is the top of, outermost first.
    pub branches: rw_value,
    pub file: *const c_char,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// All of it as it is written. No NUL follows.
    pub text: *const u8,
    pub text_size: usize,
}

/// A key, or an event with the type of its payload.
#[repr(C)]
pub struct rw_declaration {
    pub name: *const c_char,
    /// For a list, the kind of its elements. `RW_UNSET` for an event without a payload.
    pub kind: rw_kind,
    pub is_list: bool,
    /// A list of the names of an `RW_ENUM`.
    pub variants: rw_value,
}

impl rw_declaration {
    fn new(name: &str, ty: Option<&Type>, values: &mut ValueStore) -> Self {
        let (element, is_list) = match ty {
            Some(Type::List(element)) => (Some(&**element), true),
            _ => (ty, false),
        };
        let (kind, variants) = match element {
            Some(Type::Bool) => (RW_BOOL, &[][..]),
            Some(Type::Int) => (RW_INT, &[][..]),
            Some(Type::Float) => (RW_FLOAT, &[][..]),
            Some(Type::Text) => (RW_TEXT, &[][..]),
            Some(Type::Vec3) => (RW_VEC3, &[][..]),
            Some(Type::Entity) => (RW_ENTITY, &[][..]),
            Some(Type::Enum(all)) => (RW_ENUM, all.names()),
            _ => (RW_UNSET, &[][..]),
        };
        Self {
            name: values.strings.add(name),
            kind,
            is_list,
            variants: values.add(&variants.to_vec().into()),
        }
    }
}

pub(crate) struct Listing {
    pub nodes: Vec<rw_node>,
    pub keys: Vec<rw_declaration>,
    pub events: Vec<rw_declaration>,
    pub files: Vec<*const c_char>,
    _owners: (ValueStore, Tree),
}

// SAFETY: the pointers point into `_owners`, which move with them and never change.
unsafe impl Send for Listing {}
// SAFETY: as above; nothing is written after `new`.
unsafe impl Sync for Listing {}

impl Listing {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut values = ValueStore::default();
        let node = |node: Node<'_>| {
            let (line, column) = node.line_and_column();
            rw_node {
                name: values.strings.add(node.name()),
                parent: index_of(node.parent()),
                is_task: node.is_task(),
                branches: values.add(&node.branches().collect::<Vec<_>>().into()),
                file: values.strings.add(&node.file().to_string_lossy()),
                line,
                column,
                text: node.text().as_ptr(),
                text_size: node.text().len(),
            }
        };
        Self {
            nodes: tree.nodes().map(node).collect(),
            keys: tree
                .keys()
                .map(|(name, ty)| rw_declaration::new(name, Some(ty), &mut values))
                .collect(),
            events: tree
                .events()
                .map(|(name, ty)| rw_declaration::new(name, ty, &mut values))
                .collect(),
            files: tree.files().map(|file| values.strings.add(&file.to_string_lossy())).collect(),
            _owners: (values, tree.clone()),
        }
    }
}
