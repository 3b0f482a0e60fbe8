//! Error codes, each thread's last error, and catching panics before they reach C.

use std::cell::RefCell;
use std::ffi::c_char;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr;

use ronwood::{Diagnostic, Error, ErrorKind};

use crate::diagnostic::{Diagnostics, rw_diagnostic};
use crate::strings::StringStore;

/// What a call answers. Treat a code that you do not know as a failure.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum rw_result {
    /// It worked.
    RW_OK = 0,
    /// A pointer is null.
    RW_ERROR_NULL = 1,
    /// A string is not UTF-8.
    RW_ERROR_UTF8 = 2,
    /// A number, an enum or a struct's `size` is out of range.
    RW_ERROR_ARGUMENT = 3,
    /// A handle, an agent, a ticket or a context has ended, or never was.
    RW_ERROR_STALE = 4,
    /// The runtime is in another call: this one comes from its callback, or from a second thread.
    RW_ERROR_BUSY = 5,
    /// Rust code panicked. If that is Ronwood's, it is a bug.
    RW_ERROR_PANIC = 6,
    /// A panic cut a tick short. Restore the runtime or destroy it.
    RW_ERROR_POISONED = 7,
    /// A file holds mistakes, which `rw_error_diagnostic` lists.
    RW_ERROR_INVALID = 8,
    /// A file could not be read or written.
    RW_ERROR_IO = 9,
    /// There is no key, event, port or track of that name.
    RW_ERROR_UNKNOWN_NAME = 10,
    /// A value has the wrong type or is not finite.
    RW_ERROR_WRONG_TYPE = 11,
    /// A tree needs a task that the runtime lacks, or has with other ports.
    RW_ERROR_UNBOUND = 12,
    /// A documented limit was reached.
    RW_ERROR_LIMIT = 13,
    /// A trace or a snapshot is damaged, or comes from a newer release.
    RW_ERROR_FORMAT = 14,
    /// A replay did not go as recorded.
    RW_ERROR_MISMATCH = 15,
    /// The call makes no sense in this state.
    RW_ERROR_USAGE = 16,
    /// The library was built without the feature that the call needs.
    #[cfg_attr(feature = "debug-port", expect(dead_code, reason = "every build has one header"))]
    RW_ERROR_UNSUPPORTED = 17,
}

pub(crate) use rw_result::*;

pub(crate) type Result<T = (), E = CallError> = std::result::Result<T, E>;

pub(crate) struct CallError {
    pub code: rw_result,
    pub message: String,
    diagnostics: Vec<Diagnostic>,
}

impl CallError {
    #[cold]
    pub(crate) fn new(code: rw_result, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), diagnostics: Vec::new() }
    }

    pub(crate) fn within(self, place: &str) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        let code = match error.kind() {
            ErrorKind::Invalid => RW_ERROR_INVALID,
            ErrorKind::Io => RW_ERROR_IO,
            ErrorKind::UnknownName => RW_ERROR_UNKNOWN_NAME,
            ErrorKind::WrongType => RW_ERROR_WRONG_TYPE,
            ErrorKind::Stale => RW_ERROR_STALE,
            ErrorKind::Unbound => RW_ERROR_UNBOUND,
            ErrorKind::Limit => RW_ERROR_LIMIT,
            ErrorKind::Format => RW_ERROR_FORMAT,
            ErrorKind::Mismatch => RW_ERROR_MISMATCH,
            ErrorKind::Poisoned => RW_ERROR_POISONED,
            _ => RW_ERROR_USAGE,
        };
        Self { code, message: error.to_string(), diagnostics: error.diagnostics().to_vec() }
    }
}

struct LastError {
    message: *const c_char,
    diagnostics: Diagnostics,
    _message: StringStore,
}

thread_local! {
    // Always reached by `try_with`: a C++ destructor may call in after this has been dropped.
    static LAST: RefCell<Option<LastError>> = const { RefCell::new(None) };
}

/// Runs the body of an exported function. An error or a panic becomes the thread's last error.
pub(crate) fn catch_errors(body: impl FnOnce() -> Result) -> rw_result {
    // What a panic can leave half done is a runtime, which then refuses further calls itself.
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => RW_OK,
        Ok(Err(error)) => set_last_error(&error),
        Err(payload) => {
            let cause = payload.downcast_ref::<String>().map(String::as_str);
            let cause = cause.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
            set_last_error(&CallError::new(RW_ERROR_PANIC, format!("panic: {cause}")))
        }
    }
}

#[cold]
fn set_last_error(error: &CallError) -> rw_result {
    let mut strings = StringStore::default();
    let (message, diagnostics) =
        (strings.add(&error.message), Diagnostics::new(&error.diagnostics));
    let _ = LAST
        .try_with(|last| last.replace(Some(LastError { message, diagnostics, _message: strings })));
    error.code
}

fn last<T>(read: impl FnOnce(&LastError) -> T) -> Option<T> {
    LAST.try_with(|last| last.borrow().as_ref().map(read)).ok().flatten()
}

/// Why this thread's last failed call failed. Never null. It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn rw_error_message() -> *const c_char {
    last(|last| last.message).unwrap_or(c"".as_ptr())
}

/// One of the errors and warnings behind an `RW_ERROR_INVALID`, or null past the last. It lasts as
/// long as the message.
#[unsafe(no_mangle)]
pub extern "C" fn rw_error_diagnostic(index: usize) -> *const rw_diagnostic {
    last(|last| last.diagnostics.get(index)).unwrap_or(ptr::null())
}
