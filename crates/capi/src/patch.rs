//! What a game says has changed since a snapshot was taken.

use std::ffi::c_char;

use ronwood::{Entity, Patch};

use crate::arguments::{Desc, array, text};
use crate::error::Result;
use crate::tree::rw_tree;
use crate::value::rw_entity;

/// Puts the agents of the tree that was saved under `old_path` on `tree`.
#[repr(C)]
pub struct rw_renamed_tree {
    pub old_path: *const c_char,
    pub tree: rw_tree,
}

/// Says that the key `new_name` of today's `tree`, or of its subtrees, was called `old_name`.
#[repr(C)]
pub struct rw_renamed_key {
    pub tree: rw_tree,
    pub old_name: *const c_char,
    pub new_name: *const c_char,
}

/// Gives an entity a new id: as an agent's own, and in keys, events and claims. The bytes of a
/// task's `state` stay as they are.
#[repr(C)]
pub struct rw_mapped_entity {
    pub old_id: rw_entity,
    pub new_id: rw_entity,
}

/// What has changed between a save game and today. What does not apply to a snapshot is passed over.
#[repr(C)]
pub struct rw_patch_desc {
    pub size: usize,
    /// Leaves out the agents whose tree is gone, each with an `RW_OUTPUT_LOSS`.
    pub skip_missing_trees: bool,
    pub trees: *const rw_renamed_tree,
    pub tree_count: usize,
    pub keys: *const rw_renamed_key,
    pub key_count: usize,
    pub entities: *const rw_mapped_entity,
    pub entity_count: usize,
}

// SAFETY: it is `repr(C)`, and holds only pointers, numbers and a bool.
unsafe impl Desc for rw_patch_desc {}

/// # Safety
///
/// The contract.
pub(crate) unsafe fn read_patch(desc: *const rw_patch_desc) -> Result<Patch> {
    // SAFETY: the contract.
    unsafe {
        let desc = rw_patch_desc::read_or_zero(desc, "patch")?;
        let entities = array(desc.entities, desc.entity_count, "entities")?.iter();
        let mut patch =
            Patch::new().map_entities(entities.map(|it| (Entity(it.old_id), Entity(it.new_id))));
        for renamed in array(desc.trees, desc.tree_count, "trees")? {
            patch = patch.rename_tree(text(renamed.old_path, "old_path")?, &renamed.tree.get()?);
        }
        for renamed in array(desc.keys, desc.key_count, "keys")? {
            let (old, new) =
                (text(renamed.old_name, "old_name")?, text(renamed.new_name, "new_name")?);
            patch = patch.rename_key(&renamed.tree.get()?, old, new);
        }
        Ok(if desc.skip_missing_trees { patch.skip_missing_trees() } else { patch })
    }
}
