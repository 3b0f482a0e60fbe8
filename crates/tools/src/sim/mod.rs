//! Running a scene in the arena: one match, or one for each of many seeds.

mod record;
mod runner;
mod summary;
mod tested;
mod trace_names;

pub use runner::{FinishedMatch, SceneRunner, hash_text};
pub use summary::{BrokenShare, ExpectationShare, MatchResult, StateShare, Summary, Unstubbed};
pub use tested::{TestedScene, has_expect, test_scene, view_failures};
pub(crate) use tested::{play_scene, scene_view};

pub use crate::expectations::seconds;
