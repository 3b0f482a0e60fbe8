//! An allocator that counts, for each thread, what is taken from the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// All but `calls` are in bytes.
#[derive(Clone, Copy, Default)]
pub struct Count {
    pub calls: usize,
    /// With those that were freed again.
    pub allocated: usize,
    pub held: isize,
    pub peak: isize,
}

thread_local! {
    static COUNT: Cell<Count> =
        const { Cell::new(Count { calls: 0, allocated: 0, held: 0, peak: 0 }) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes straight to `System`, and the counter needs no allocation or destructor.
#[expect(unsafe_code, reason = "an allocator cannot be written without it")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Count { calls, allocated, held, peak } = COUNT.get();
        let (allocated, held) = (allocated + layout.size(), held + layout.size() as isize);
        COUNT.set(Count { calls: calls + 1, allocated, held, peak: peak.max(held) });
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        COUNT.set(Count { held: COUNT.get().held - layout.size() as isize, ..COUNT.get() });
        unsafe { System.dealloc(block, layout) }
    }
}

/// What this thread allocates during `work`.
pub fn count(work: impl FnOnce()) -> Count {
    COUNT.set(Count::default());
    work();
    COUNT.get()
}
