//! The texts of users' files, their paths, and diagnostics that point into them.

mod diagnostic;
mod mention;
mod path;
mod suggest;
mod text;

#[cfg(feature = "unstable-tools")]
pub use diagnostic::place_of;
pub use diagnostic::{Diagnostic, Report, Severity};
pub use mention::{Mention, Referent, Role};
pub use path::{Links, beside, relative};
pub(crate) use path::{MOST_LINKS, nearest_tasks_file, shared_ending};
#[cfg(feature = "unstable-tools")]
pub use path::{TASKS_FILE, referenced_files};
pub use suggest::nearest;
pub use text::{Source, Span};
