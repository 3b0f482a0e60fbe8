//! Ticking one agent.
//!
//! A [`Walk`] is the plain top-down walk of the language, except that a running node does not look
//! again at what has not changed. As it goes, it gathers what could make the next walk do anything:
//! the watched keys, the earliest deadline, and the tasks that want every tick. That is the
//! agent's [`Rest`]. Until one of those comes about the agent sleeps, or has its one polling task
//! called directly. So a needless walk is always harmless, and only a missed one is a bug.

mod agent;
mod call;
mod choice;
mod composite;
mod context;
mod decorator;
mod happening;
mod leaf;
mod output;
mod random;
mod ticket;
mod time;
mod view;
mod walk;

pub use agent::AgentId;
pub(crate) use agent::{Agent, Detail, Poll, Rest, flag};
pub(crate) use call::{Bound, BoundTask, Host, Phase, TaskState, word};
pub use context::{Context, Progress, Status};
pub(crate) use happening::{Cause, Decision, Ending, Happening, ListEdit};
pub use output::Output;
pub(crate) use output::{Cost, Scratch};
pub(crate) use random::{Streams, mix};
pub use ticket::Ticket;
pub(crate) use ticket::run_number;
pub(crate) use time::{LATEST, NEVER, Nanos, TOLERANCE, from_seconds, nanos, reached};
pub(crate) use view::{AgentCopy, AgentView, GateState};
pub(crate) use walk::{Walk, tick};
