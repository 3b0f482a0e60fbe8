//! The texts of users' files, their paths, and diagnostics that point into them.

mod diagnostic;
mod path;
mod suggest;
mod text;

#[cfg(feature = "unstable-tools")]
pub use diagnostic::place_of;
pub use diagnostic::{Diagnostic, Report, Severity};
#[cfg(feature = "unstable-tools")]
pub use path::referenced_files;
pub(crate) use path::{MOST_LINKS, nearest_file, shared_ending};
pub use path::{beside, normalize, relative};
pub use suggest::nearest;
pub use text::{Source, Span};
