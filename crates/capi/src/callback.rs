//! What the game's callbacks are given and answer.

use std::ffi::c_void;

/// What a lasting task or an ability answers. Any other number is a failure, and is reported as an
/// `RW_OUTPUT_PROBLEM`. A change to an input wakes a task that sleeps or is parked.
pub type rw_progress = i32;
/// The run has ended badly.
pub const RW_FAILURE: rw_progress = 0;
/// The run has ended well.
pub const RW_SUCCESS: rw_progress = 1;
/// Call again on the next tick.
pub const RW_RUNNING: rw_progress = 2;
/// Call again after the time in the `sleep` field.
pub const RW_SLEEP: rw_progress = 3;
/// Do not call again: the game will finish or wake the ticket.
pub const RW_PARK: rw_progress = 4;

/// A `user` or `world` pointer of the game's.
#[derive(Clone, Copy)]
pub(crate) struct UserPointer(pub *mut c_void);

// SAFETY: it is never dereferenced, only handed back on the thread that the game called from.
unsafe impl Send for UserPointer {}
// SAFETY: as above.
unsafe impl Sync for UserPointer {}
