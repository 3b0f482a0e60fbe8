//! Running the unsaved texts: tests, searches, scenes and the sandbox.
//!
//! The sandbox is a test case under construction. The page keeps its steps, and each request runs
//! them from the start. So it follows every edit of the tree, and what is saved is what was seen.
//!
//! page/trying/format.d.ts describes what the page gets.

mod facts;
pub mod fields;
pub mod outcome;
mod runs;
pub mod sandbox;
pub mod steps;

pub use runs::{Runs, Subject};
