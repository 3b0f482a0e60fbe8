//! The ids of agents and of their tasks' runs.

use ronwood::{AgentId, Ticket};

/// One of a runtime's agents. Snapshots keep it, so it can go in a save game. In an unrelated
/// runtime it may stand for another agent.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct rw_agent {
    pub id: u64,
}

/// One run of a task. It survives snapshots and reloads, and is refused once the run has ended.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct rw_ticket {
    pub agent: rw_agent,
    pub run: u64,
}

impl From<AgentId> for rw_agent {
    fn from(agent: AgentId) -> Self {
        Self { id: agent.to_bits() }
    }
}

impl From<rw_agent> for AgentId {
    fn from(agent: rw_agent) -> Self {
        Self::from_bits(agent.id)
    }
}

impl From<Ticket> for rw_ticket {
    fn from(ticket: Ticket) -> Self {
        let [id, run] = ticket.to_bits();
        Self { agent: rw_agent { id }, run }
    }
}

impl From<rw_ticket> for Ticket {
    fn from(ticket: rw_ticket) -> Self {
        Self::from_bits([ticket.agent.id, ticket.run])
    }
}
