//! One task that is written in C.

use std::ffi::{c_char, c_void};

use ronwood::{Context, Progress, Signature, Task, Tasks};
use serde::{Deserialize, Serialize};

use crate::arguments::{Desc, at_most, null, optional_text};
use crate::callback::{UserPointer, rw_progress};
use crate::context::{rw_call, with_context};
use crate::error::{CallError, RW_ERROR_ARGUMENT, Result};
use crate::host::Host;
use crate::port::{PortAccess, rw_port};

const STATE_LIMIT: usize = 65_536;

/// A task. It has either `run` or `update`.
///
/// Every start of a lasting task gets exactly one ending: an answer that ends it, a finished
/// ticket, or `halt`.
#[repr(C)]
pub struct rw_task_desc {
    pub size: usize,
    /// The name that trees use.
    pub name: *const c_char,
    /// For `ronwood nodes`.
    pub doc: *const c_char,
    /// A call names a port by its index here.
    pub ports: *const rw_port,
    pub port_count: usize,
    /// `sizeof(rw_port)`
    pub port_size: usize,
    /// Handed to every call. It must outlast the runtimes that have this task.
    pub user: *mut c_void,
    /// An instant task, which answers whether it succeeded.
    pub run: Option<unsafe extern "C-unwind" fn(call: *mut rw_call) -> bool>,
    /// Begins a run of a lasting task. If null, `update` does.
    pub start: Option<unsafe extern "C-unwind" fn(call: *mut rw_call) -> rw_progress>,
    /// Goes on with a run.
    pub update: Option<unsafe extern "C-unwind" fn(call: *mut rw_call) -> rw_progress>,
    /// Stops a run that has not ended. It may be null.
    pub halt: Option<unsafe extern "C-unwind" fn(call: *mut rw_call)>,
    /// How many bytes a run remembers, up to 65,536. Snapshots and the state hash take them as
    /// they are, so keep pointers and uninitialised padding out. A run that was saved with
    /// another size starts over.
    pub state_size: usize,
}

// SAFETY: it is `repr(C)`, and holds only pointers and numbers.
unsafe impl Desc for rw_task_desc {}

/// What one run of a lasting task remembers.
#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    size: usize,
    blocks: Vec<Block>,
}

/// Aligned as `malloc` would.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C, align(16))]
struct Block([u8; 16]);

impl State {
    /// Whether it had to be zeroed anew, because it came from a build with another `size`.
    fn reset_if_resized(&mut self, size: usize) -> bool {
        let blocks = size.div_ceil(size_of::<Block>());
        let differs = (self.size, self.blocks.len()) != (size, blocks);
        if differs {
            *self = Self { size, blocks: vec![Block::default(); blocks] };
        }
        differs
    }
}

type StepFn = unsafe extern "C-unwind" fn(*mut rw_call) -> rw_progress;

struct Callee {
    name: String,
    ports: Vec<PortAccess>,
    user: UserPointer,
}

impl Callee {
    /// Returns the callback's answer, and the `sleep` that it left.
    fn call<T>(
        &self,
        callback: unsafe extern "C-unwind" fn(*mut rw_call) -> T,
        state: &mut [Block],
        cx: &mut Context<'_>,
        host: &Host,
    ) -> (T, f64) {
        let state = if state.is_empty() { std::ptr::null_mut() } else { state.as_mut_ptr().cast() };
        let mut call = rw_call::new(cx, state, self.user.0, host.world.0);
        let answer = with_context(cx, &self.ports, |context| {
            call.context = context;
            // SAFETY: the contract. `call` and the state outlive the callback.
            unsafe { callback(&raw mut call) }
        });
        (answer, call.sleep)
    }
}

struct LastingTask {
    callee: Callee,
    start: StepFn,
    update: StepFn,
    halt: Option<unsafe extern "C-unwind" fn(*mut rw_call)>,
    state_size: usize,
}

impl LastingTask {
    fn step(&self, step: StepFn, state: &mut State, cx: &mut Context<'_>, host: &Host) -> Progress {
        let step = if state.reset_if_resized(self.state_size) { self.start } else { step };
        let (answer, sleep) = self.callee.call(step, &mut state.blocks, cx, host);
        host.progress(answer, sleep, &self.callee.name, Some(cx.ticket()))
    }
}

impl Task<Host> for LastingTask {
    type State = State;

    fn start(&self, state: &mut State, cx: &mut Context<'_>, host: &mut Host) -> Progress {
        self.step(self.start, state, cx, host)
    }

    fn update(&self, state: &mut State, cx: &mut Context<'_>, host: &mut Host) -> Progress {
        self.step(self.update, state, cx, host)
    }

    fn halt(&self, state: &mut State, cx: &mut Context<'_>, host: &mut Host) {
        if let Some(halt) = self.halt {
            state.reset_if_resized(self.state_size);
            self.callee.call(halt, &mut state.blocks, cx, host);
        }
    }
}

impl rw_task_desc {
    /// # Safety
    ///
    /// The contract.
    pub(crate) unsafe fn add_to(&self, name: &str, tasks: &mut Tasks<Host>) -> Result {
        // SAFETY: the contract.
        let doc = unsafe { optional_text(self.doc, "doc") }?;
        let mut signature = Signature::new(name).with_doc(doc.unwrap_or_default());
        if self.port_count != 0 && self.ports.is_null() {
            return Err(null("ports"));
        }
        let add_port = |index: usize| {
            let start = self.ports.wrapping_byte_add(index * self.port_size);
            // SAFETY: by the contract, `ports` is `port_count` structs of `port_size` bytes.
            unsafe { rw_port::read_sized(start, self.port_size, "ports[]")?.add_to(&mut signature) }
                .map_err(|error| error.within(&format!("port {index}")))
        };
        let ports = (0..self.port_count).map(add_port).collect::<Result<_>>()?;
        signature.check().map_err(|error| CallError::new(RW_ERROR_ARGUMENT, error.message()))?;

        let callee = Callee { name: name.to_owned(), ports, user: UserPointer(self.user) };
        let state_size = at_most(self.state_size, STATE_LIMIT, "state_size")?;
        match (self.run, self.start, self.update, self.halt) {
            (Some(run), None, None, None) if state_size == 0 => {
                tasks.instant(signature, move |cx, host| callee.call(run, &mut [], cx, host).0)
            }
            (None, start, Some(update), halt) => {
                let start = start.unwrap_or(update);
                tasks.lasting(signature, LastingTask { callee, start, update, halt, state_size })
            }
            (None, ..) => return Err(null("update").within("it has no `run`")),
            (Some(_), ..) => {
                let message = "with `run` it is instant: it has no other callback and no state";
                return Err(CallError::new(RW_ERROR_ARGUMENT, message));
            }
        };
        Ok(())
    }
}
