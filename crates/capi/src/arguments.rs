//! Checking what C passes. Each `name` is the parameter's, for the message.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::time::Duration;

use crate::error::{
    CallError, RW_ERROR_ARGUMENT, RW_ERROR_LIMIT, RW_ERROR_NULL, RW_ERROR_UTF8, Result,
};

/// A `size` above this was never set.
const DESC_LIMIT: usize = 4096;

pub(crate) fn null(name: &str) -> CallError {
    CallError::new(RW_ERROR_NULL, format!("`{name}` is null"))
}

pub(crate) fn out_of_range(name: &str, number: i32, ty: &str) -> CallError {
    CallError::new(RW_ERROR_ARGUMENT, format!("`{name}` is {number}, which is not an {ty}"))
}

pub(crate) fn at_most(count: usize, limit: usize, name: &str) -> Result<usize> {
    if count > limit {
        return Err(CallError::new(
            RW_ERROR_LIMIT,
            format!("`{name}` is {count}; the limit is {limit}"),
        ));
    }
    Ok(count)
}

pub(crate) fn duration(seconds: f64, name: &str) -> Result<Duration> {
    Duration::try_from_secs_f64(seconds).map_err(|_| {
        let message = format!("`{name}` is {seconds}; a time is finite and not negative");
        CallError::new(RW_ERROR_ARGUMENT, message)
    })
}

/// # Safety
///
/// `start` is null, or a string that ends in NUL and does not change during `'a`.
pub(crate) unsafe fn optional_text<'a>(
    start: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    if start.is_null() {
        return Ok(None);
    }
    // SAFETY: it is not null, and the caller guarantees the rest.
    let text = unsafe { CStr::from_ptr(start) }.to_str();
    text.map(Some).map_err(|cause| {
        let message = format!("`{name}` is not UTF-8 from byte {}", cause.valid_up_to());
        CallError::new(RW_ERROR_UTF8, message)
    })
}

/// # Safety
///
/// As [`optional_text`].
pub(crate) unsafe fn text<'a>(start: *const c_char, name: &str) -> Result<&'a str> {
    // SAFETY: the caller's promise is the same.
    unsafe { optional_text(start, name) }?.ok_or_else(|| null(name))
}

/// # Safety
///
/// `start` is null, or `count` elements that do not change during `'a`.
pub(crate) unsafe fn array<'a, T>(start: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(null(name)),
        _ if count > isize::MAX as usize / size_of::<T>() => {
            Err(CallError::new(RW_ERROR_ARGUMENT, format!("`{name}` cannot have {count} elements")))
        }
        // SAFETY: it is not null nor too long, and the caller guarantees the rest.
        _ => Ok(unsafe { std::slice::from_raw_parts(start, count) }),
    }
}

/// An out parameter. It is checked before the work is done, and written after.
pub(crate) struct OutParam<T>(NonNull<T>);

impl<T> OutParam<T> {
    /// # Safety
    ///
    /// `place` is null, or can be written for as long as this lives.
    pub(crate) unsafe fn new(place: *mut T, name: &str) -> Result<Self> {
        NonNull::new(place).map(Self).ok_or_else(|| null(name))
    }

    pub(crate) fn put(self, value: T) -> Result {
        // SAFETY: promised to `new`.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// A struct of options, which a program may know in an older or a newer form.
///
/// # Safety
///
/// It is `repr(C)`, and all zeroes is a valid value. So that it can grow, it must also end without
/// padding, and a zero field must mean what the struct meant without it.
pub(crate) unsafe trait Desc: Sized {
    /// Reads one whose first field is its size.
    ///
    /// # Safety
    ///
    /// `start` is null, or as long as that field says.
    unsafe fn read(start: *const Self, name: &str) -> Result<Self> {
        // SAFETY: the caller guarantees the first field.
        let size = *unsafe { start.cast::<usize>().as_ref() }.ok_or_else(|| null(name))?;
        // SAFETY: and for `size` bytes.
        unsafe { Self::read_sized(start, size, name) }
    }

    /// As [`Desc::read`], where null stands for all the defaults.
    ///
    /// # Safety
    ///
    /// As [`Desc::read`].
    unsafe fn read_or_zero(start: *const Self, name: &str) -> Result<Self> {
        // SAFETY: all zeroes is valid, and the caller's promise is the same.
        unsafe { if start.is_null() { Ok(std::mem::zeroed()) } else { Self::read(start, name) } }
    }

    /// # Safety
    ///
    /// `start` is `size` bytes long.
    unsafe fn read_sized(start: *const Self, size: usize, name: &str) -> Result<Self> {
        // A size that cut a pointer in two would make another pointer of it.
        if size == 0 || size > DESC_LIMIT || !size.is_multiple_of(size_of::<usize>()) {
            let message = format!("the size of `{name}` is given as {size}; set it to the sizeof");
            return Err(CallError::new(RW_ERROR_ARGUMENT, message));
        }
        let (start, known) = (start.cast::<u8>(), size.min(size_of::<Self>()));
        // SAFETY: these are the last of the `size` bytes.
        let newer = unsafe { array(start.add(known), size - known, name) }?;
        if newer.iter().any(|&byte| byte != 0) {
            let message = format!("`{name}` sets an option that only a newer Ronwood has");
            return Err(CallError::new(RW_ERROR_ARGUMENT, message));
        }
        let mut desc = MaybeUninit::<Self>::zeroed();
        // SAFETY: `known` bytes fit both. They are whole fields, and the others are valid as zero.
        unsafe {
            start.copy_to_nonoverlapping(desc.as_mut_ptr().cast(), known);
            Ok(desc.assume_init())
        }
    }
}
