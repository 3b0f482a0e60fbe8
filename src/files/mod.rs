//! Reading users' files, and replacing them safely.

mod read;
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod replace;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod unsupported;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use replace::{Replacement, replace_file};
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use unsupported::{Replacement, replace_file};
