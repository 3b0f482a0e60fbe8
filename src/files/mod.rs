//! Reading users' files, and replacing them safely.

mod read;
mod replace;

pub use replace::{Replacement, replace_file};
