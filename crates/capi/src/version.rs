//! The library's version.

use std::ffi::c_char;

/// The library's version, such as "1.2.0". It lasts for ever.
#[unsafe(no_mangle)]
pub extern "C" fn rw_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
