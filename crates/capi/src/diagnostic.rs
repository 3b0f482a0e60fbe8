//! Errors and warnings about a place in a file.

use std::ffi::c_char;
use std::ptr;

use ronwood::{Diagnostic, Severity};

use crate::strings::StringStore;

/// An error or a warning about a place in a file.
#[repr(C)]
pub struct rw_diagnostic {
    /// The file, by the path that it was loaded with.
    pub file: *const c_char,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// What is wrong.
    pub message: *const c_char,
    /// What to write in its place. It may be empty.
    pub help: *const c_char,
    /// All of the above with the source line, ready to print.
    pub rendered: *const c_char,
    /// False for an error.
    pub is_warning: bool,
}

/// Diagnostics as C reads them.
pub(crate) struct Diagnostics {
    all: Vec<rw_diagnostic>,
    _strings: StringStore,
}

// SAFETY: the pointers in `all` point into `_strings`, which moves with them and never changes.
unsafe impl Send for Diagnostics {}
// SAFETY: as above; nothing is written after `new`.
unsafe impl Sync for Diagnostics {}

impl Diagnostics {
    pub(crate) fn new(found: &[Diagnostic]) -> Self {
        let mut strings = StringStore::default();
        let convert = |found: &Diagnostic| rw_diagnostic {
            file: strings.add(&found.path().to_string_lossy()),
            line: found.line(),
            column: found.column(),
            message: strings.add(found.message()),
            help: strings.add(found.help().unwrap_or_default()),
            rendered: strings.add(&found.to_string()),
            is_warning: found.severity() == Severity::Warning,
        };
        Self { all: found.iter().map(convert).collect(), _strings: strings }
    }

    /// Null past the last.
    pub(crate) fn get(&self, index: usize) -> *const rw_diagnostic {
        self.all.get(index).map_or(ptr::null(), ptr::from_ref)
    }
}
