//! The viewer: one HTML file that shows trees, a level, and runs with their explanations.
//!
//! All that the page says about a run is worked out here. The page only looks it up by tick.

mod html;
mod level;
mod runs;
mod scene;
mod series;
mod timeline;
mod title;

pub use html::View;
pub use runs::{ViewBuilder, failed_replays, failed_tests};
pub(crate) use runs::{case_view, trace_view};
pub use scene::SceneViewBuilder;
