//! Recording and replaying.

use std::ffi::{c_char, c_void};
use std::io::{self, Write};

use ronwood::Destination;

use crate::arguments::{Desc, duration, null, optional_text, text};
use crate::callback::UserPointer;
use crate::error::{CallError, RW_ERROR_ARGUMENT, Result, catch_errors, rw_result};
use crate::ids::rw_agent;
use crate::runtime::rw_runtime;

/// Where a trace goes: to either `path` or `write`.
#[repr(C)]
pub struct rw_trace_desc {
    pub size: usize,
    /// A file, whose name should end in `.trace.ron`. An old one is replaced only at the end.
    pub path: *const c_char,
    /// Takes whole lines, which last until it returns. False ends the recording.
    pub write: Option<
        unsafe extern "C-unwind" fn(user: *mut c_void, data: *const c_char, size: usize) -> bool,
    >,
    /// Handed to `write`. It must outlast the recording, and every checkpoint that was taken during it.
    pub user: *mut c_void,
    /// Where a replay will find the tree, if not at the path that it was loaded by. With `write`,
    /// it is relative to wherever the trace will be kept.
    pub tree_file: *const c_char,
}

// SAFETY: it is `repr(C)`, and holds only nullable pointers and a number.
unsafe impl Desc for rw_trace_desc {}

struct Writer(unsafe extern "C-unwind" fn(*mut c_void, *const c_char, usize) -> bool, UserPointer);

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the contract, and `bytes` outlives the callback.
        let taken = unsafe { self.0(self.1.0, bytes.as_ptr().cast(), bytes.len()) };
        taken.then_some(bytes.len()).ok_or_else(|| io::Error::other("`write` answered false"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// # Safety
///
/// The contract.
unsafe fn destination(desc: *const rw_trace_desc) -> Result<Destination> {
    // SAFETY: the contract.
    let (path, tree_file, desc) = unsafe {
        let desc = rw_trace_desc::read(desc, "desc")?;
        (optional_text(desc.path, "path")?, optional_text(desc.tree_file, "tree_file")?, desc)
    };
    let to = match (path, desc.write) {
        (Some(path), None) => Destination::file(path),
        (None, Some(write)) => Destination::writer(Writer(write, UserPointer(desc.user))),
        (None, None) => return Err(null("path").within("the trace has no `write`")),
        (Some(_), Some(_)) => {
            return Err(CallError::new(
                RW_ERROR_ARGUMENT,
                "a trace has `path` or `write`, not both",
            ));
        }
    };
    Ok(tree_file.into_iter().fold(to, Destination::tree_file))
}

/// Records an agent until `rw_stop_recording`, or until it or the runtime ends. If writing fails
/// later, the recording ends with an `RW_OUTPUT_PROBLEM`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_record(
    runtime: rw_runtime,
    agent: rw_agent,
    desc: *const rw_trace_desc,
) -> rw_result {
    // SAFETY: the contract.
    runtime.with(|it| Ok(it.runtime.record(agent.into(), unsafe { destination(desc) }?)?))
}

/// Turns on an agent's flight recorder, which keeps at least its last `seconds` in memory.
#[unsafe(no_mangle)]
pub extern "C" fn rw_record_last(runtime: rw_runtime, agent: rw_agent, seconds: f64) -> rw_result {
    runtime.with(|it| Ok(it.runtime.record_last(agent.into(), duration(seconds, "seconds")?)?))
}

/// Writes what an agent's flight recorder holds. The recorder runs on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_dump(
    runtime: rw_runtime,
    agent: rw_agent,
    desc: *const rw_trace_desc,
) -> rw_result {
    // SAFETY: the contract.
    runtime.with(|it| Ok(it.runtime.dump(agent.into(), unsafe { destination(desc) }?)?))
}

/// Ends an agent's recording, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn rw_stop_recording(runtime: rw_runtime, agent: rw_agent) -> rw_result {
    runtime.with(|it| Ok(it.runtime.stop_recording(agent.into())?))
}

/// Replays a trace against its tree as that is now, without the game. `RW_ERROR_MISMATCH` tells
/// where the two part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_replay(path: *const c_char) -> rw_result {
    // SAFETY: the contract.
    catch_errors(|| Ok(ronwood::replay(unsafe { text(path, "path") }?).map(drop)?))
}
