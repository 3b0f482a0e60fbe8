//! Loading trees, and listing what they hold.

use std::ffi::{c_char, c_void};
use std::ptr;
use std::sync::OnceLock;

use ronwood::Tree;

use crate::arguments::{OutParam, text};
use crate::diagnostic::{Diagnostics, rw_diagnostic};
use crate::error::{Result, catch_errors, rw_result};
use crate::handles::HandleKind;
use crate::listing::{Listing, rw_declaration, rw_node};
use crate::store::{reader, rw_read_fn};
use crate::tasks::rw_tasks;

/// A tree that has been checked. Any number of agents and runtimes can share it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_tree {
    pub id: u64,
}

static TREES: HandleKind<(Tree, Diagnostics, OnceLock<Listing>)> = HandleKind::new("rw_tree");

impl rw_tree {
    pub(crate) fn new(tree: Tree) -> Self {
        let warnings = Diagnostics::new(tree.warnings());
        Self { id: TREES.add((tree, warnings, OnceLock::new())) }
    }

    pub(crate) fn get(self) -> Result<Tree> {
        Ok(TREES.get(self.id)?.0.clone())
    }

    /// Runs the body of a function that gives one item of the listing.
    ///
    /// # Safety
    ///
    /// The contract, for `place`.
    unsafe fn give<T>(
        self,
        place: *mut *const T,
        name: &str,
        pick: impl FnOnce(&Listing) -> Option<*const T>,
    ) -> rw_result {
        catch_errors(|| {
            let (tree, _, listing) = &*TREES.get(self.id)?;
            let item = pick(listing.get_or_init(|| Listing::new(tree)));
            // SAFETY: the contract.
            unsafe { OutParam::new(place, name) }?.put(item.unwrap_or(ptr::null()))
        })
    }
}

/// Loads a tree file and its subtrees, and checks them against `tasks`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_load(
    tasks: rw_tasks,
    path: *const c_char,
    tree: *mut rw_tree,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (path, tree) = unsafe { (text(path, "path")?, OutParam::new(tree, "tree")?) };
        tree.put(rw_tree::new(Tree::load(path, tasks.copy()?.tasks.signatures())?))
    })
}

/// As `rw_tree_load`, and asks `read` once for each file. `user` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_load_from(
    tasks: rw_tasks,
    path: *const c_char,
    read: rw_read_fn,
    user: *mut c_void,
    tree: *mut rw_tree,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract. The path is copied, since the callback may reuse its memory.
        let (path, tree) =
            unsafe { (text(path, "path")?.to_owned(), OutParam::new(tree, "tree")?) };
        // SAFETY: the contract.
        let fetch = unsafe { reader(read, user) }?;
        tree.put(rw_tree::new(Tree::load_from(path, tasks.copy()?.tasks.signatures(), fetch)?))
    })
}

/// Gives one of a tree's warnings, or null past the last. It lasts until `rw_tree_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_warning(
    tree: rw_tree,
    index: usize,
    warning: *mut *const rw_diagnostic,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        unsafe { OutParam::new(warning, "warning") }?.put(TREES.get(tree.id)?.1.get(index))
    })
}

/// Gives one of a tree's nodes, or null past the last. It lasts until `rw_tree_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_node(
    tree: rw_tree,
    index: usize,
    node: *mut *const rw_node,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { tree.give(node, "node", |all| all.nodes.get(index).map(ptr::from_ref)) }
}

/// Gives one of the keys that a game can use, or null past the last. It lasts until `rw_tree_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_key(
    tree: rw_tree,
    index: usize,
    key: *mut *const rw_declaration,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { tree.give(key, "key", |all| all.keys.get(index).map(ptr::from_ref)) }
}

/// Gives one of a tree's events, or null past the last. It lasts until `rw_tree_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_event(
    tree: rw_tree,
    index: usize,
    event: *mut *const rw_declaration,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { tree.give(event, "event", |all| all.events.get(index).map(ptr::from_ref)) }
}

/// Gives the path of one of a tree's files, its own first, or null past the last. It lasts until `rw_tree_destroy`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tree_file(
    tree: rw_tree,
    index: usize,
    file: *mut *const c_char,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { tree.give(file, "file", |all| all.files.get(index).copied()) }
}

/// Agents that run the tree go on running it.
#[unsafe(no_mangle)]
pub extern "C" fn rw_tree_destroy(tree: rw_tree) -> rw_result {
    catch_errors(|| TREES.remove(tree.id))
}
