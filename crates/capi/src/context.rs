//! What a task can do during one call.

use std::cell::Cell;
use std::ffi::c_void;
use std::ptr;

use ronwood::{Context, In, Value};

use crate::arguments::OutParam;
use crate::error::{CallError, RW_ERROR_ARGUMENT, RW_ERROR_STALE, Result, catch_errors, rw_result};
use crate::handles::next_context_id;
use crate::ids::{rw_agent, rw_ticket};
use crate::port::PortAccess;
use crate::value::{ValueStore, rw_entity, rw_value};

/// A task's access to its agent. It is good only in the callback that was given it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct rw_context {
    pub id: u64,
}

/// One call of a task. It lasts until the callback returns.
#[repr(C)]
pub struct rw_call {
    pub context: rw_context,
    /// The task's, from its `rw_task_desc`.
    pub user: *mut c_void,
    /// The runtime's, from its `rw_runtime_desc`.
    pub world: *mut c_void,
    /// This run's `state_size` bytes: zeroed at the start, and aligned to 16. Null if it has none.
    pub state: *mut c_void,
    pub agent: rw_agent,
    pub entity: rw_entity,
    /// This run, for `rw_finish` and `rw_wake`. You may keep it.
    pub ticket: rw_ticket,
    pub now: f64,
    /// The time since this run was last called. Zero at the start.
    pub dt: f64,
    /// Set this before answering `RW_SLEEP`.
    pub sleep: f64,
}

impl rw_call {
    pub(crate) fn new(
        cx: &Context<'_>,
        state: *mut c_void,
        user: *mut c_void,
        world: *mut c_void,
    ) -> Self {
        Self {
            context: rw_context { id: 0 },
            user,
            world,
            state,
            agent: cx.agent().into(),
            entity: cx.entity().0,
            ticket: cx.ticket().into(),
            now: cx.now().as_secs_f64(),
            dt: cx.dt().as_secs_f64(),
            sleep: 0.0,
        }
    }
}

struct ActiveCall<'a> {
    cx: Context<'a>,
    ports: &'a [PortAccess],
    inputs: ValueStore,
}

thread_local! {
    /// The id of the innermost callback on this thread, and its `ActiveCall`.
    static CURRENT: Cell<(u64, *mut c_void)> = const { Cell::new((0, ptr::null_mut())) };
}

/// Makes `cx` reachable by a handle while `callback` runs.
pub(crate) fn with_context<T>(
    cx: &mut Context<'_>,
    ports: &[PortAccess],
    callback: impl FnOnce(rw_context) -> T,
) -> T {
    struct Restore((u64, *mut c_void));

    impl Drop for Restore {
        fn drop(&mut self) {
            CURRENT.set(self.0);
        }
    }

    let mut active = ActiveCall { cx: cx.reborrow(), ports, inputs: ValueStore::default() };
    let id = next_context_id();
    let _outer = Restore(CURRENT.replace((id, (&raw mut active).cast())));
    callback(rw_context { id })
}

impl rw_context {
    /// `work` must not call the game.
    fn with(self, work: impl FnOnce(&mut ActiveCall<'_>) -> Result) -> rw_result {
        catch_errors(|| {
            let (id, active) = CURRENT.get();
            // SAFETY: `CURRENT` is null, or points into a `with_context` further up this thread's stack,
            // which leaves it alone. `work` cannot come back here, so this is the only borrow.
            let active =
                unsafe { active.cast::<ActiveCall<'_>>().as_mut() }.filter(|_| id == self.id);
            let message = "the rw_context is used outside the callback that was given it";
            work(active.ok_or_else(|| CallError::new(RW_ERROR_STALE, message))?)
        })
    }
}

impl ActiveCall<'_> {
    fn input(&self, port: usize) -> Result<In<Value>> {
        self.ports.get(port).and_then(|port| port.input).ok_or_else(|| no_port("input", port))
    }
}

fn no_port(wanted: &str, port: usize) -> CallError {
    CallError::new(RW_ERROR_ARGUMENT, format!("the task has no {wanted} at index {port}"))
}

/// Reads an input as it was when this call began. Text and lists last until the callback returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_context_get(
    context: rw_context,
    port: usize,
    value: *mut rw_value,
) -> rw_result {
    context.with(|active| {
        let read = active.cx.get(active.input(port)?);
        // SAFETY: the contract.
        unsafe { OutParam::new(value, "value") }?.put(active.inputs.add(&read))
    })
}

/// Whether an input has changed since this run was last called. True at the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_context_changed(
    context: rw_context,
    port: usize,
    changed: *mut bool,
) -> rw_result {
    context.with(|active| {
        // SAFETY: the contract.
        unsafe { OutParam::new(changed, "changed") }?.put(active.cx.changed(active.input(port)?))
    })
}

/// Writes an output. A value that its key refuses gives `RW_ERROR_WRONG_TYPE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_context_set(
    context: rw_context,
    port: usize,
    value: rw_value,
) -> rw_result {
    context.with(|active| {
        let output = active.ports.get(port).and_then(|port| port.output);
        // SAFETY: the contract.
        let value = unsafe { value.read() }?;
        Ok(active.cx.try_set(output.ok_or_else(|| no_port("output", port))?, value)?)
    })
}

/// Draws a number in [0, 1) from the agent's own stream, which snapshots save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_context_random(context: rw_context, unit: *mut f32) -> rw_result {
    // SAFETY: the contract.
    context.with(|active| unsafe { OutParam::new(unit, "unit") }?.put(active.cx.random()))
}

/// Draws a number below `count` from the same stream, or 0 if `count` is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rw_context_random_below(
    context: rw_context,
    count: u32,
    number: *mut u32,
) -> rw_result {
    context.with(|active| {
        // SAFETY: the contract.
        unsafe { OutParam::new(number, "number") }?.put(active.cx.random_below(count))
    })
}
