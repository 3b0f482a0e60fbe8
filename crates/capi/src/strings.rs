//! Strings that C is given pointers to.

use std::ffi::c_char;

/// Each string has an allocation of its own, so its pointer lasts until `clear` or the drop.
#[derive(Default)]
pub(crate) struct StringStore(Vec<Vec<u8>>);

impl StringStore {
    /// A NUL would cut the text short, so it becomes U+FFFD.
    pub(crate) fn add(&mut self, text: &str) -> *const c_char {
        let mut bytes = text.replace('\0', "\u{fffd}").into_bytes();
        bytes.push(0);
        self.0.push_mut(bytes).as_ptr().cast()
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
