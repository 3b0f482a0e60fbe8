//! Buffers that the game keeps until it frees them.

use crate::error::{catch_errors, rw_result};
use crate::handles::HandleKind;

/// Bytes that last until `rw_bytes_destroy`. A NUL follows them, so text can be used as a string.
#[repr(C)]
pub struct rw_bytes {
    pub id: u64,
    pub data: *const u8,
    /// Without the NUL.
    pub size: usize,
}

static BUFFERS: HandleKind<Vec<u8>> = HandleKind::new("rw_bytes");

impl From<Vec<u8>> for rw_bytes {
    fn from(mut bytes: Vec<u8>) -> Self {
        let size = bytes.len();
        bytes.push(0);
        Self { data: bytes.as_ptr(), size, id: BUFFERS.add(bytes) }
    }
}

/// Frees bytes. Like every `destroy`, it accepts a zeroed handle.
#[unsafe(no_mangle)]
pub extern "C" fn rw_bytes_destroy(bytes: rw_bytes) -> rw_result {
    catch_errors(|| BUFFERS.remove(bytes.id))
}
