//! The documentation of nodes and tasks, as data and as a Markdown page.

mod catalog;
pub(crate) mod markdown;
mod page;

pub(crate) use catalog::group_name;
pub use catalog::{ArgumentDoc, NodeDoc, built_in_usage, nodes, takes_text};
pub use page::markdown_page;
