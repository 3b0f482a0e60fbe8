//! The buffers that a tick works in.

use super::{AgentId, EngineEvent, Output, TaskState};
use crate::expr::KeyId;
use crate::value::{Entity, Text, Value};

/// One node's share of a profile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub calls: u64,
    /// Without its children.
    pub nanos: u64,
}

/// What an agent has done that concerns its group.
#[derive(PartialEq)]
pub(crate) enum Request {
    /// It has changed this shared key.
    Share(KeyId),
    Tell(Message),
    /// One of its claims has begun, changed or ended.
    Claims,
}

/// What a `Tell` sends.
#[derive(Clone, PartialEq)]
pub(crate) struct Message {
    pub event: Text,
    /// Unset if there is none.
    pub payload: Value,
    pub to: Option<Entity>,
}

/// One thread's buffers. They keep their capacity, so a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Scratch {
    pub outputs: Vec<Output>,
    /// The runtime takes these before anything else can change their agents.
    pub requests: Vec<(AgentId, Request)>,
    /// What the agent being ticked has done, if it has a listener.
    pub journal: Vec<EngineEvent>,
    /// A task's inputs, between evaluating them and finding them all defined.
    pub inputs: Vec<Value>,
    /// Boxes of ended runs, for each of the runtime's tasks.
    pub spare_states: Vec<Vec<Box<dyn TaskState>>>,
    /// While the agent being ticked is profiled: a cost for each node of its tree.
    pub costs: Vec<Cost>,
}

impl Scratch {
    /// Adds a request that says no more for being repeated.
    #[cold]
    pub(super) fn request_once(&mut self, agent: AgentId, request: Request) {
        let request = (agent, request);
        if self.requests.last() != Some(&request) {
            self.requests.push(request);
        }
    }
}
