//! What the `ronwood` command needs beyond the public API.

pub use super::coverage::{Counts, Coverage, CoveredFile, CoveredNode, Tally};
pub use super::failure::Failure;
pub use super::file::TestFile;
pub use super::find::{
    Found, find_files, has_ending, identity, is_test, is_test_or_trace, is_trace, search_files,
};
pub use super::known_tasks::{KnownTasks, Loader};
pub use super::run::{Ran, run_file};
