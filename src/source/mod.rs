//! Users' files: reading them however they were saved, pointing into them, and replacing them
//! safely.

mod diagnostic;
mod path;
mod replace;
mod suggest;
mod text;

pub use diagnostic::{Diagnostic, Report, Severity};
#[cfg(feature = "unstable-tools")]
pub use path::referenced_files;
pub use path::{beside, normalize, relative};
pub(crate) use path::{nearest_file, shared_ending};
pub use replace::{Replacement, replace_file};
pub use suggest::nearest;
pub use text::{Source, Span};
