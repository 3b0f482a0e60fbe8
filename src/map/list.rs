//! A list that is always one slice, and is cheap to edit at either end.

use std::ops::{Deref, DerefMut};

/// A value for a place that is not in use. `Default` would be public on a public type.
pub(super) trait Filler {
    fn filler() -> Self;
}

/// An edit moves the entries on its shorter side. A `VecDeque` does too, but wraps around.
#[derive(Clone)]
pub(super) struct SlidingList<T> {
    places: Vec<T>,
    /// The places before this one hold fillers.
    start: usize,
}

impl<T> Default for SlidingList<T> {
    fn default() -> Self {
        Self { places: Vec::new(), start: 0 }
    }
}

impl<T: Filler> SlidingList<T> {
    pub fn push(&mut self, value: T) {
        self.places.push(value);
    }

    pub fn insert(&mut self, id: usize, value: T) {
        if id >= self.len() / 2 {
            return self.places.insert(self.start + id, value);
        }
        if self.start == 0 {
            self.start = self.places.len();
            self.places.splice(..0, std::iter::repeat_with(T::filler).take(self.start));
        }
        self.start -= 1;
        self[0] = value;
        self[..=id].rotate_left(1);
    }

    pub fn remove(&mut self, id: usize) -> T {
        if id >= self.len() / 2 {
            return self.places.remove(self.start + id);
        }
        self[..=id].rotate_right(1);
        let removed = std::mem::replace(&mut self[0], T::filler());
        self.start += 1;
        if self.start > 2 * self.len() {
            self.places.drain(..std::mem::take(&mut self.start));
        }
        removed
    }
}

impl<T> Deref for SlidingList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.places[self.start..]
    }
}

impl<T> DerefMut for SlidingList<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.places[self.start..]
    }
}
