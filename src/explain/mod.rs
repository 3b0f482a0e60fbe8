//! Why an agent did what it did, in sentences built from the engine's own record.
//!
//! A [`Chart`] describes a tree once. A [`Narrator`] follows one agent and tells what changed, as
//! [`Passage`]s. It keeps only each node's latest run, so its memory does not grow with time.
//!
//! A reason for a start or an end is in the past tense, and was true at the instant of the
//! decision. A reason for not running is true now, or gives its time.

mod blackboard;
mod causes;
mod chart;
mod expressions;
mod history;
mod idle;
mod inspect;
mod narrator;
mod note;
mod reruns;
mod wording;

pub use chart::{Chart, ChartArgument, ChartKey, ChartNode, Charts};
pub use inspect::{AgentState, Observed, all_observations};
pub use narrator::Narrator;
pub use note::{Note, Passage, Topic, Verb, Writer};
