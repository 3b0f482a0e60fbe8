//! The texts of users' files, their paths, and diagnostics that point into them.

mod diagnostic;
#[cfg(feature = "excerpts")]
mod excerpt;
mod mention;
mod path;
mod probe;
mod suggest;
mod text;

#[cfg(feature = "unstable-tools")]
pub use diagnostic::place_of;
pub use diagnostic::{Diagnostic, Report, Severity};
pub use mention::{Mention, Referent, Role};
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) use path::MOST_LINKS;
pub use path::{Links, beside, relative};
#[cfg(feature = "unstable-tools")]
pub use path::{TASKS_FILE, referenced_files};
pub(crate) use path::{nearest_tasks_file, shared_ending};
pub use probe::{Probe, ScopeName, Wanted};
pub use suggest::nearest;
pub use text::{Source, Span};
