//! Reading from the game's asset store.

use std::ffi::{c_char, c_void};
use std::io;
use std::path::{MAIN_SEPARATOR, Path};

use crate::arguments::{array, null};
use crate::error::Result;
use crate::strings::StringStore;

/// Finds a file in the game's asset store, or answers false. `path` has forward slashes, and its
/// `.` and `..` are resolved. The bytes stay the game's. They must last until the next call of
/// this callback, or the end of the load.
pub type rw_read_fn = Option<
    unsafe extern "C-unwind" fn(
        user: *mut c_void,
        path: *const c_char,
        data: *mut *const c_void,
        size: *mut usize,
    ) -> bool,
>;

/// # Safety
///
/// The contract, for as long as the result is used.
pub(crate) unsafe fn reader(
    read: rw_read_fn,
    user: *mut c_void,
) -> Result<impl Fn(&Path) -> io::Result<Vec<u8>>> {
    let read = read.ok_or_else(|| null("read"))?;
    Ok(move |file: &Path| {
        let (mut strings, mut data, mut size) = (StringStore::default(), std::ptr::null(), 0);
        let file = strings.add(&file.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        // SAFETY: the contract. The pointers point to locals.
        if !unsafe { read(user, file, &raw mut data, &raw mut size) } {
            return Err(io::Error::new(io::ErrorKind::NotFound, "the game has no such file"));
        }
        // SAFETY: the contract; the bytes are copied at once.
        let bytes = unsafe { array(data.cast::<u8>(), size, "data") };
        bytes.map(<[u8]>::to_vec).map_err(|error| io::Error::other(error.message))
    })
}
