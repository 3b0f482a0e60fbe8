//! One key of many agents in one call.

use std::ffi::c_char;
use std::sync::{Mutex, PoisonError};

use ronwood::{KeyTracker, Value};

use crate::arguments::{OutParam, array, text};
use crate::error::{catch_errors, rw_result};
use crate::handles::HandleKind;
use crate::ids::rw_agent;
use crate::runtime::rw_runtime;
use crate::value::{ValueStore, rw_value};

/// An agent, and its value of some key.
#[repr(C)]
pub struct rw_agent_value {
    pub agent: rw_agent,
    pub value: rw_value,
}

/// Remembers each agent's value of one key, for `rw_changes`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_tracker {
    pub id: u64,
}

struct Tracker {
    key: KeyTracker<Value>,
    /// What the last `rw_changes` gave.
    changes: Vec<rw_agent_value>,
    values: ValueStore,
}

// SAFETY: the pointers in `changes` point into `values`, which moves with them.
unsafe impl Send for Tracker {}

static TRACKERS: HandleKind<Mutex<Tracker>> = HandleKind::new("rw_tracker");

/// As `rw_set` for each of `writes`, but quicker. If some are refused, it gives the error of one and
/// makes all the others.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_set_each(
    runtime: rw_runtime,
    key: *const c_char,
    writes: *const rw_agent_value,
    count: usize,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (key, writes) = unsafe { (text(key, "key")?, array(writes, count, "writes")?) };
        let mut unread = Ok(());
        let writes = writes.iter().filter_map(|write| {
            // SAFETY: the contract.
            let value = unsafe { write.value.read() }.map_err(|error| unread = Err(error));
            Some((write.agent.into(), value.ok()?))
        });
        it.runtime.set_each(key, writes)?;
        unread
    })
}

/// Makes a tracker of `key` that has seen no agent yet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_tracker_create(
    key: *const c_char,
    tracker: *mut rw_tracker,
) -> rw_result {
    catch_errors(|| {
        // SAFETY: the contract.
        let (key, tracker) = unsafe { (text(key, "key")?, OutParam::new(tracker, "tracker")?) };
        let made = Tracker {
            key: KeyTracker::new(key),
            changes: Vec::new(),
            values: ValueStore::default(),
        };
        tracker.put(rw_tracker { id: TRACKERS.add(Mutex::new(made)) })
    })
}

/// Lists the agents whose value of the key is not what `tracker` last saw, in spawn order. A new agent
/// is among them, and one whose tree lacks the key is not. The list lasts until the tracker's next use.
/// After a rollback, call it before the next spawn, which may reuse an id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_changes(
    runtime: rw_runtime,
    tracker: rw_tracker,
    changes: *mut *const rw_agent_value,
    count: *mut usize,
) -> rw_result {
    runtime.with(|it| {
        // SAFETY: the contract.
        let (list, count) =
            unsafe { (OutParam::new(changes, "changes")?, OutParam::new(count, "count")?) };
        let tracker = TRACKERS.get(tracker.id)?;
        let Tracker { key, changes, values } =
            &mut *tracker.lock().unwrap_or_else(PoisonError::into_inner);
        changes.clear();
        values.clear();
        for (agent, value) in it.runtime.changes(key)? {
            changes.push(rw_agent_value { agent: (*agent).into(), value: values.add(value) });
        }
        list.put(changes.as_ptr()).and(count.put(changes.len()))
    })
}

/// A tracker may outlast its runtime.
#[unsafe(no_mangle)]
pub extern "C" fn rw_tracker_destroy(tracker: rw_tracker) -> rw_result {
    catch_errors(|| TRACKERS.remove(tracker.id))
}
