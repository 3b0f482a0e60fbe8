//! How each node is ticked. `walk` calls these.

mod arguments;
mod choice;
pub(super) mod claim;
mod composite;
mod decorator;
mod drift;
mod leaf;
mod loops;
pub(super) mod outro;
pub(super) mod pause;
mod task;
mod timers;

pub(super) use task::update;
