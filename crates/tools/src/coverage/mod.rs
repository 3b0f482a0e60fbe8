//! Which nodes ran in tests, replays and scenes, and how they ended.

mod counts;
mod lcov;
mod measure;

pub use counts::{Coverage, CoveredFile, CoveredNode, NodeCounts, TreeCoverage, totals};
pub use lcov::write_lcov;
pub use measure::{add_untested, run_counted, test_scene_counted};
