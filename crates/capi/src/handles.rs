//! The objects behind handles.
//!
//! All kinds share one slot map, so a handle of one kind never finds an object of another.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::error::{CallError, RW_ERROR_STALE, Result};

type Object = Arc<dyn Any + Send + Sync>;

/// A call holds an `Arc`, never the lock, so callbacks may use handles, and an object that is
/// destroyed during a call outlasts that call.
static OBJECTS: RwLock<Objects> = RwLock::new(Objects::new());

/// A handle is a key of `slots` in its FFI form, which has the slot's version in the high half and
/// its index in the low half, plus `first_index`. A version is odd, so a handle is never zero.
struct Objects {
    /// Freed when it is empty, since a game's leak checker would report it.
    slots: Option<SlotMap<DefaultKey, Object>>,
    /// Past the indexes of the freed maps, whose keys a new map gives out again.
    first_index: u64,
}

impl Objects {
    /// From here on the map is kept, so that an index always fits its half of a handle.
    const LAST_FIRST_INDEX: u64 = 1 << 31;

    const fn new() -> Self {
        Self { slots: None, first_index: 0 }
    }

    fn add(&mut self, object: Object) -> u64 {
        self.slots.get_or_insert_default().insert(object).data().as_ffi() + self.first_index
    }

    fn find<T: Any + Send + Sync>(&self, handle: u64) -> Option<(DefaultKey, Arc<T>)> {
        let bits = handle.checked_sub(self.first_index)?;
        // `from_ffi` makes an even version odd, which would give an object a second handle.
        let key = Some(KeyData::from_ffi(bits)).filter(|key| key.as_ffi() == bits)?.into();
        Some((key, self.slots.as_ref()?.get(key)?.clone().downcast().ok()?))
    }

    fn remove<T: Any + Send + Sync>(&mut self, handle: u64) -> Option<Arc<T>> {
        let (key, object) = self.find(handle)?;
        let slots = self.slots.as_mut()?;
        // A detached slot is not used again. This one's version would wrap around to an old one.
        let is_last_version = key.data().as_ffi() >> 32 == u64::from(u32::MAX);
        if is_last_version {
            slots.detach(key)
        } else {
            slots.remove(key)
        };
        let first_index = self.first_index + slots.capacity() as u64;
        if slots.is_empty() && first_index <= Self::LAST_FIRST_INDEX {
            *self = Self { slots: None, first_index };
        }
        Some(object)
    }
}

/// Access to the objects of one kind. No two kinds have the same `T`.
pub(crate) struct HandleKind<T> {
    /// The handle's type, for messages.
    name: &'static str,
    object: PhantomData<fn() -> T>,
}

impl<T: Any + Send + Sync> HandleKind<T> {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, object: PhantomData }
    }

    pub(crate) fn add(&self, object: T) -> u64 {
        OBJECTS.write().unwrap_or_else(PoisonError::into_inner).add(Arc::new(object))
    }

    pub(crate) fn get(&self, id: u64) -> Result<Arc<T>> {
        let found = OBJECTS.read().unwrap_or_else(PoisonError::into_inner).find(id);
        found.map(|(_, object)| object).ok_or_else(|| self.stale(id))
    }

    /// Like `free`, it accepts zero.
    pub(crate) fn remove(&self, id: u64) -> Result {
        // The object is dropped after the lock is released.
        let object = OBJECTS.write().unwrap_or_else(PoisonError::into_inner).remove::<T>(id);
        if object.is_none() && id != 0 { Err(self.stale(id)) } else { Ok(()) }
    }

    pub(crate) fn stale(&self, id: u64) -> CallError {
        let cause = if id == 0 { "is zero" } else { "has been destroyed, or is not one" };
        CallError::new(RW_ERROR_STALE, format!("the {} {cause}", self.name))
    }
}

/// A handle for a context, which lives on the stack during one task call and so takes no slot. Its
/// high half is even, so it is no object's handle.
pub(crate) fn next_context_id() -> u64 {
    // Every task call takes one, so a thread reserves a batch rather than contend for the count.
    const BATCH: u64 = 1 << 16;
    static NEXT_BATCH: AtomicU64 = AtomicU64::new(BATCH);
    thread_local! {
        static NEXT: Cell<u64> = const { Cell::new(0) };
    }

    let count = match NEXT.get() {
        spent if spent % BATCH == 0 => NEXT_BATCH.fetch_add(BATCH, Ordering::Relaxed),
        next => next,
    };
    NEXT.set(count + 1);
    (2 * count).rotate_left(32)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::thread;

    use super::*;

    #[test]
    fn no_handle_is_given_twice_though_slots_are_reused_and_the_map_is_freed() {
        let (mut objects, mut given) = (Objects::new(), Vec::new());
        for count in [1, 1, 9, 2, 40, 3] {
            let kept = objects.add(Arc::new(0_u8));
            for _ in 0..2 {
                let live: Vec<_> = (0..count).map(|_| objects.add(Arc::new(0_u8))).collect();
                assert!(given.iter().all(|&old| objects.find::<u8>(old).is_none()));
                live.iter().for_each(|&handle| _ = objects.remove::<u8>(handle).unwrap());
                given.extend(live);
            }
            objects.remove::<u8>(kept).unwrap();
            given.push(kept);
            assert!(objects.slots.is_none());
        }
    }

    #[test]
    fn only_an_objects_own_handle_and_kind_find_it() {
        let mut objects = Objects::new();
        let handle = objects.add(Arc::new(7_u8));
        assert!(objects.remove::<u16>(handle).is_none());
        for other in (0..64).map(|bit| handle ^ 1 << bit).chain([0, u64::MAX]) {
            assert!(objects.find::<u8>(other).is_none(), "{other:x}");
        }
        assert_eq!(*objects.remove::<u8>(handle).unwrap(), 7);
    }

    #[test]
    fn the_map_is_kept_once_the_indexes_run_low() {
        let mut objects = Objects { slots: None, first_index: Objects::LAST_FIRST_INDEX };
        let old = objects.add(Arc::new(0_u8));
        objects.remove::<u8>(old).unwrap();
        assert!(objects.slots.is_some());
        assert_ne!(objects.add(Arc::new(0_u8)), old);
    }

    #[test]
    fn a_contexts_handle_is_neither_zero_nor_another_threads_nor_an_objects() {
        let draw = || thread::spawn(|| (0..70_000).map(|_| next_context_id()).collect::<Vec<_>>());
        let all: HashSet<_> =
            [draw(), draw()].into_iter().flat_map(|ids| ids.join().unwrap()).collect();
        assert_eq!((all.len(), all.contains(&0)), (140_000, false));
        assert!(all.iter().all(|&id| KeyData::from_ffi(id).as_ffi() != id));
    }
}
