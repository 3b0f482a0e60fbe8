//! The buffers that a tick works in.

use super::{EngineEvent, Output, TaskState};
use crate::value::Value;

/// One node's share of a profile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub calls: u64,
    /// Without its children.
    pub nanos: u64,
}

/// One thread's buffers. They keep their capacity, so a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub outputs: Vec<Output>,
    /// What the agent being ticked has done, if it has a listener.
    pub journal: Vec<EngineEvent>,
    /// A task's inputs, between evaluating them and finding them all defined.
    pub inputs: Vec<Value>,
    /// Boxes of ended runs, for each of the runtime's tasks.
    pub spare_states: Vec<Vec<Box<dyn TaskState>>>,
    /// While the agent being ticked is profiled: a cost for each node of its tree.
    pub costs: Vec<Cost>,
}
