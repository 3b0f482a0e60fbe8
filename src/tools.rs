//! Internals for the `ronwood` command and its arena.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

pub use crate::explain::*;
pub use crate::files::{Replacement, replace_file};
pub use crate::load::*;
pub use crate::source::{
    Report, Source, Span, beside, nearest, normalize, place_of, referenced_files, relative,
};
pub use crate::syntax::*;
pub use crate::testing::tools::*;
