//! How each node is ticked. `walk` calls these.

mod choice;
mod composite;
mod decorator;
mod leaf;
mod task;

pub(super) use task::update;
