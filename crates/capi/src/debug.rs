//! Debugging a running game. Every build has these functions.

use std::ffi::c_char;
use std::ptr;

use crate::arguments::{OutParam, text};
use crate::debug_port::{edited, open};
use crate::error::{CallError, RW_ERROR_USAGE, rw_result};
use crate::ids::rw_agent;
use crate::runtime::rw_runtime;
use crate::tree::rw_tree;

/// Opens the runtime's debug port, for `ronwood studio --attach`. `address` is `[TOKEN@][HOST:]PORT`.
///
/// A port that is taken is `RW_ERROR_IO`, and a library that was built without the feature
/// `debug-port` gives `RW_ERROR_UNSUPPORTED`. A game can go on: the other `rw_debug_` functions work
/// with no port, as if nobody ever attached.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_open(runtime: rw_runtime, address: *const c_char) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let address = unsafe { text(address, "address") }?;
        if it.debug_port.is_some() {
            return Err(CallError::new(RW_ERROR_USAGE, "the runtime's debug port is open already"));
        }
        open(address).map(|port| it.debug_port = Some(port))
    })
}

/// Gives what `ronwood studio --attach` takes, or null with no port. It lasts until the next such
/// call on this runtime.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_address(
    runtime: rw_runtime,
    address: *mut *const c_char,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let address = unsafe { OutParam::new(address, "address") }?;
        it.debug_address.clear();
        let port = it.debug_port.as_ref();
        address.put(port.map_or(ptr::null(), |port| it.debug_address.add(port.address())))
    })
}

/// Gives an agent the name that a debugger lists. Open the port first, for it keeps the names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_set_name(
    runtime: rw_runtime,
    agent: rw_agent,
    name: *const c_char,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let name = unsafe { text(name, "name") }?;
        it.runtime.tree(agent.into())?;
        it.debug_port.iter_mut().for_each(|port| port.set_name(agent.into(), name));
        Ok(())
    })
}

/// Answers the debugger, and never blocks. Call it before each tick. While it gives true, skip the
/// tick and the game's own update, but go on calling it in each frame. A debugger's edit halts tasks
/// as `rw_reload` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_serve(runtime: rw_runtime, is_held: *mut bool) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let is_held = unsafe { OutParam::new(is_held, "is_held") }?;
        let port = it.debug_port.as_mut();
        is_held.put(port.is_some_and(|port| port.serve(&mut it.runtime, &mut it.host)))
    })
}

/// Whether a debugger was there at the last `rw_debug_serve`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_is_attached(
    runtime: rw_runtime,
    is_attached: *mut bool,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let is_attached = unsafe { OutParam::new(is_attached, "is_attached") }?;
        is_attached.put(it.debug_port.as_ref().is_some_and(|port| port.is_attached()))
    })
}

/// Gives a new handle for the version that a debugger has reloaded in place of `tree`, or zero if it
/// has not. `rw_spawn` and `rw_reload` take `tree` to mean that version, but `rw_tree_node` and the
/// other listings do not, and the indexes of its agents' nodes are those of the new handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_debug_edited(
    runtime: rw_runtime,
    tree: rw_tree,
    version: *mut rw_tree,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let version = unsafe { OutParam::new(version, "version") }?;
        version.put(edited(&it.runtime, &tree.get()?).map_or(rw_tree { id: 0 }, rw_tree::new))
    })
}

/// Closes the debug port, if there is one, and so does `rw_runtime_destroy`. A debugger's edits stay.
#[unsafe(no_mangle)]
pub extern "C" fn rw_debug_close(runtime: rw_runtime) -> rw_result {
    runtime.with(|it| {
        it.debug_port = None;
        Ok(())
    })
}
