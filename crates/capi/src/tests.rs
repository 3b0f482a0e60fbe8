//! What C cannot provoke portably: panics and threads. The other tests are in tests/c.

use std::ffi::{CStr, c_char, c_void};
use std::mem::zeroed;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crate::agent::rw_spawn;
use crate::bytes::{rw_bytes, rw_bytes_destroy};
use crate::context::{rw_call, rw_context, rw_context_random};
use crate::error::*;
use crate::runtime::*;
use crate::state::{rw_restore, rw_snapshot};
use crate::task::rw_task_desc;
use crate::tasks::*;
use crate::tree::{rw_tree_destroy, rw_tree_load_from};

fn message() -> String {
    // SAFETY: it is never null, and is copied at once.
    unsafe { CStr::from_ptr(rw_error_message()) }.to_str().unwrap().to_owned()
}

/// A runtime with one agent, which calls `run` on every tick.
fn runtime_of(
    run: unsafe extern "C-unwind" fn(*mut rw_call) -> bool,
    world: *mut c_void,
) -> rw_runtime {
    unsafe extern "C-unwind" fn read(
        _: *mut c_void,
        _: *const c_char,
        data: *mut *const c_void,
        size: *mut usize,
    ) -> bool {
        let text = "Tree(root: Work)";
        // SAFETY: the library passes valid pointers.
        unsafe { (*data, *size) = (text.as_ptr().cast(), text.len()) };
        true
    }

    // SAFETY: handles and options are valid as zero, and every pointer points to a local.
    unsafe {
        let (mut tasks, mut tree, mut runtime, mut agent) = zeroed();
        let (size, name) = (size_of::<rw_task_desc>(), c"Work".as_ptr());
        let task = rw_task_desc { size, name, run: Some(run), ..zeroed() };
        let desc = rw_runtime_desc { size: size_of::<rw_runtime_desc>(), world, seed: 0 };
        let path = c"work.ron".as_ptr();
        assert_eq!(rw_tasks_create(&mut tasks), RW_OK);
        assert_eq!(rw_tasks_add(tasks, &task), RW_OK);
        assert_eq!(rw_tree_load_from(tasks, path, Some(read), null_mut(), &mut tree), RW_OK);
        assert_eq!(rw_runtime_create(tasks, &desc, &mut runtime), RW_OK);
        assert_eq!(rw_spawn(runtime, tree, null(), &mut agent), RW_OK);
        assert_eq!((rw_tree_destroy(tree), rw_tasks_destroy(tasks)), (RW_OK, RW_OK));
        runtime
    }
}

#[test]
fn a_panic_is_an_error_and_the_runtime_refuses_until_it_is_restored() {
    static BROKEN: AtomicBool = AtomicBool::new(true);

    unsafe extern "C-unwind" fn run(call: *mut rw_call) -> bool {
        // SAFETY: the call is valid, and its world is the test's `context`.
        unsafe { *(*call).world.cast() = (*call).context };
        assert!(!BROKEN.swap(false, Ordering::Relaxed), "the gears jammed");
        true
    }

    let mut context = rw_context { id: 0 };
    let runtime = runtime_of(run, (&raw mut context).cast());
    // SAFETY: every pointer points to a local, or to the snapshot before it is destroyed.
    unsafe {
        let mut saved: rw_bytes = zeroed();
        assert_eq!(rw_snapshot(runtime, &mut saved), RW_OK);
        assert_eq!(rw_tick(runtime, 0.1), RW_ERROR_PANIC);
        assert_eq!(message(), "panic: the gears jammed");
        assert_eq!(rw_context_random(context, &mut 0.0), RW_ERROR_STALE);
        assert_eq!(rw_tick(runtime, 0.1), RW_ERROR_POISONED);
        assert_eq!(rw_restore(runtime, saved.data.cast(), saved.size, null(), 0), RW_OK);
        assert_eq!(rw_tick(runtime, 0.1), RW_OK);
        assert_eq!((rw_bytes_destroy(saved), rw_runtime_destroy(runtime)), (RW_OK, RW_OK));
    }
}

#[test]
fn a_second_thread_is_refused_during_a_call_and_served_after_it() {
    unsafe extern "C-unwind" fn run(call: *mut rw_call) -> bool {
        // SAFETY: the call is valid, and its world is the test's `runtime`.
        let (runtime, context) = unsafe { (*(*call).world.cast::<rw_runtime>(), (*call).context) };
        let other = thread::spawn(move || {
            // SAFETY: the pointer points to a temporary.
            let drawn = unsafe { rw_context_random(context, &mut 0.0) };
            (drawn, rw_tick(runtime, 0.1), rw_runtime_destroy(runtime))
        });
        assert_eq!(other.join().unwrap(), (RW_ERROR_STALE, RW_ERROR_BUSY, RW_ERROR_BUSY));
        true
    }

    let mut runtime = rw_runtime { id: 0 };
    let world = &raw mut runtime;
    // SAFETY: it points to a local.
    unsafe { *world = runtime_of(run, world.cast()) };
    assert_eq!(rw_tick(runtime, 0.1), RW_OK);
    assert_eq!(message(), "", "the other thread's errors are its own");
    assert_eq!(thread::spawn(move || rw_runtime_destroy(runtime)).join().unwrap(), RW_OK);
}
