//! Snapshots, the state hash, and reloading.

use std::ffi::c_void;

use ronwood::Snapshot;

use crate::arguments::{OutParam, array};
use crate::bytes::rw_bytes;
use crate::error::{CallError, RW_ERROR_FORMAT, Result, rw_result};
use crate::ids::rw_agent;
use crate::patch::{read_patch, rw_patch_desc};
use crate::runtime::rw_runtime;
use crate::tree::rw_tree;

/// Postcard follows it. The snapshot has its own version and checksum.
const MAGIC: &[u8] = b"RWSNAP\0\x01";

fn encode(snapshot: &Snapshot) -> Result<rw_bytes> {
    let bytes = postcard::to_extend(snapshot, MAGIC.to_vec());
    bytes.map(Into::into).map_err(|cause| {
        CallError::new(RW_ERROR_FORMAT, format!("cannot write the snapshot: {cause}"))
    })
}

fn decode(bytes: &[u8]) -> Result<Snapshot> {
    let refused = |cause| CallError::new(RW_ERROR_FORMAT, cause);
    let body = bytes.strip_prefix(MAGIC).ok_or_else(|| refused("the bytes are not a snapshot"))?;
    match postcard::take_from_bytes(body) {
        Ok((snapshot, [])) => Ok(snapshot),
        Ok(_) => Err(refused("the snapshot is followed by other bytes")),
        Err(postcard::Error::DeserializeUnexpectedEnd) => Err(refused("the snapshot is cut short")),
        Err(_) => Err(refused("the snapshot is damaged, or comes from a newer Ronwood")),
    }
}

/// Saves the clock and every agent in mid-run, with their tasks' states and tickets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_snapshot(runtime: rw_runtime, bytes: *mut rw_bytes) -> rw_result {
    // SAFETY: the contract.
    runtime
        .with(|it| unsafe { OutParam::new(bytes, "bytes") }?.put(encode(&it.runtime.snapshot()?)?))
}

/// Replaces the clock and all agents with a snapshot's, and calls no task. Its trees are looked
/// for by path among `trees`, which may be null if there are none, and then among those running.
/// If it fails, nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_restore(
    runtime: rw_runtime,
    data: *const c_void,
    size: usize,
    trees: *const rw_tree,
    tree_count: usize,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { rw_restore_with(runtime, data, size, trees, tree_count, std::ptr::null()) }
}

/// As `rw_restore`, for a save game from before the changes in `patch`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_restore_with(
    runtime: rw_runtime,
    data: *const c_void,
    size: usize,
    trees: *const rw_tree,
    tree_count: usize,
    patch: *const rw_patch_desc,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (bytes, trees, patch) = unsafe {
            (
                array(data.cast(), size, "data")?,
                array(trees, tree_count, "trees")?,
                read_patch(patch)?,
            )
        };
        let trees = trees.iter().map(|tree| tree.get()).collect::<Result<Vec<_>>>()?;
        it.outputs.report_losses(it.runtime.restore_with(&decode(bytes)?, &trees, &patch)?);
        Ok(())
    })
}

/// Saves one agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_snapshot_agent(
    runtime: rw_runtime,
    agent: rw_agent,
    bytes: *mut rw_bytes,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(bytes, "bytes") }?
            .put(encode(&it.runtime.snapshot_agent(agent.into())?)?)
    })
}

/// Gives an agent the state from `rw_snapshot_agent`, and calls no task. It keeps its handle,
/// entity and tree, so put that handle into any ticket that was saved with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_restore_agent(
    runtime: rw_runtime,
    agent: rw_agent,
    data: *const c_void,
    size: usize,
) -> rw_result {
    // SAFETY: the contract.
    unsafe { rw_restore_agent_with(runtime, agent, data, size, std::ptr::null()) }
}

/// As `rw_restore_agent`, with the keys and the entities of `patch`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_restore_agent_with(
    runtime: rw_runtime,
    agent: rw_agent,
    data: *const c_void,
    size: usize,
    patch: *const rw_patch_desc,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (snapshot, patch) =
            unsafe { (decode(array(data.cast(), size, "data")?)?, read_patch(patch)?) };
        it.outputs.report_losses([it.runtime.restore_agent_with(
            agent.into(),
            &snapshot,
            &patch,
        )?]);
        Ok(())
    })
}

/// A hash of the clock and every agent. Peers that have had the same inputs get the same number.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_state_hash(runtime: rw_runtime, hash: *mut u64) -> rw_result {
    // SAFETY: the contract.
    runtime.with(|it| unsafe { OutParam::new(hash, "hash") }?.put(it.runtime.state_hash()))
}

/// One agent's part of `rw_state_hash`. When peers' hashes differ, this finds the agents that do.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_agent_hash(
    runtime: rw_runtime,
    agent: rw_agent,
    hash: *mut u64,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        unsafe { OutParam::new(hash, "hash") }?.put(it.runtime.agent_hash(agent.into())?)
    })
}

/// Moves every agent of one tree to another, usually the same file loaded again. Keys and running
/// nodes that the edit did not touch carry over, and the others are halted.
#[unsafe(no_mangle)]
pub extern "C" fn rw_reload(runtime: rw_runtime, from: rw_tree, to: rw_tree) -> rw_result {
    runtime.with(|it| {
        it.outputs.report_losses(it.runtime.reload(&from.get()?, &to.get()?, &mut it.host)?);
        Ok(())
    })
}

/// As `rw_reload`, for one agent. The trees need not be alike.
#[unsafe(no_mangle)]
pub extern "C" fn rw_reload_agent(runtime: rw_runtime, agent: rw_agent, to: rw_tree) -> rw_result {
    runtime.with(|it| {
        it.outputs.report_losses([it.runtime.reload_agent(
            agent.into(),
            &to.get()?,
            &mut it.host,
        )?]);
        Ok(())
    })
}
