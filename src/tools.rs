//! Internals for the `ronwood` command and its arena.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

pub use crate::explain::*;
pub use crate::files::{Replacement, replace_file};
pub use crate::load::*;
pub use crate::source::{
    Links, Mention, Referent, Report, Role, Source, Span, beside, nearest, place_of,
    referenced_files, relative,
};
pub use crate::syntax::*;
pub use crate::testing::tools::*;

/// The error for a file that cannot be read.
pub fn read_error(path: &std::path::Path, cause: &std::io::Error) -> crate::Error {
    crate::Error::io("read", path, cause)
}
