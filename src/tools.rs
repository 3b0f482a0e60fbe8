//! Internals for the `ronwood` command and its arena.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

pub use crate::explain::*;
pub use crate::load::*;
pub use crate::source::{
    Replacement, Report, Source, Span, beside, nearest, normalize, referenced_files, relative,
    replace_file,
};
pub use crate::syntax::*;
pub use crate::testing::tools::*;
