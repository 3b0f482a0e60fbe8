//! Why an agent did what it did, in sentences built from the engine's own record.
//!
//! A [`TreeInfo`] describes a tree once. An [`Explainer`] follows one agent and reports what
//! changed, as [`TickReport`]s. It keeps only each node's latest run, so its memory does not grow.
//!
//! A reason for a start or an end is in the past tense, and was true at the instant of the
//! decision. A reason for not running, or for waiting, is true now or gives its time.
//!
//! A node's gate, the roles of its children and its arguments come from the table of nodes. A node
//! is matched by name only where it has a sentence of its own.

mod arguments;
mod captions;
mod causes;
mod claims;
mod conditions;
mod endings;
mod explainer;
mod expression_text;
mod idle;
mod key_history;
mod key_info;
mod node_history;
mod pauses;
mod period;
mod report;
mod starts;
mod table;
mod tree_info;
mod waits;
mod wind_downs;
mod wording;

pub use arguments::ArgumentInfo;
pub use explainer::{Explainer, input_notes};
pub use key_info::KeyInfo;
pub use report::{KeyWriter, Note, Stance, TickReport, Topic, Transition};
pub use tree_info::{NodeInfo, TreeInfo, TreeInfoCache};
pub(crate) use wording::value as value_text;
