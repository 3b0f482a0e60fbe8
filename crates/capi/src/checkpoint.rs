//! Rollback in memory.

use std::sync::{Mutex, PoisonError};

use ronwood::Checkpoint;

use crate::arguments::OutParam;
use crate::error::{Result, catch_errors, rw_result};
use crate::handles::HandleKind;
use crate::runtime::rw_runtime;

/// A copy of a runtime's agents and clock. It is far cheaper than a snapshot, and cannot be saved.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_checkpoint {
    pub id: u64,
}

static CHECKPOINTS: HandleKind<Mutex<Checkpoint>> = HandleKind::new("rw_checkpoint");

impl rw_checkpoint {
    fn with(self, work: impl FnOnce(&mut Checkpoint) -> Result) -> Result {
        work(&mut CHECKPOINTS.get(self.id)?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Copies the state of every agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_checkpoint_create(
    runtime: rw_runtime,
    checkpoint: *mut rw_checkpoint,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let checkpoint = unsafe { OutParam::new(checkpoint, "checkpoint") }?;
        checkpoint.put(rw_checkpoint { id: CHECKPOINTS.add(Mutex::new(it.runtime.checkpoint()?)) })
    })
}

/// As `rw_checkpoint_create`, into the memory of an old one.
#[unsafe(no_mangle)]
pub extern "C" fn rw_checkpoint_update(
    runtime: rw_runtime,
    checkpoint: rw_checkpoint,
) -> rw_result {
    runtime.with(|it| checkpoint.with(|old| Ok(it.runtime.checkpoint_into(old)?)))
}

/// Goes back to a checkpoint of a runtime with the same `rw_tasks`, and calls no task. Take all
/// outputs after each tick, or none until this: it drops those of the ticks that it undoes.
#[unsafe(no_mangle)]
pub extern "C" fn rw_rollback(runtime: rw_runtime, checkpoint: rw_checkpoint) -> rw_result {
    runtime.with(|it| checkpoint.with(|earlier| Ok(it.runtime.rollback(earlier)?)))
}

/// A checkpoint may outlast its runtime.
#[unsafe(no_mangle)]
pub extern "C" fn rw_checkpoint_destroy(checkpoint: rw_checkpoint) -> rw_result {
    catch_errors(|| CHECKPOINTS.remove(checkpoint.id))
}
