//! Running a scene in the arena: one match, or one for each of many seeds.

mod record;
mod runner;
mod summary;
mod trace_names;

pub use runner::{FinishedMatch, SceneRunner, hash_text};
pub use summary::{MatchResult, StateShare, Summary, seconds};
