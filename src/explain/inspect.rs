//! The engine's record and an agent's state as plain data, to hold explanations against.

use std::time::Duration;

use super::{Verb, Writer};
use crate::engine::{AgentId, AgentView, EngineEvent, Tree};
use crate::error::Result;
use crate::expr::Scope;
use crate::model::Op;
use crate::runtime::{Observation, Runtime};
use crate::task::Game;
use crate::value::Value;

/// As [`Runtime::observations`], with the engine's decisions. A narrator needs these.
pub fn all_observations<G: Game + ?Sized>(runtime: &mut Runtime<G>) -> Vec<Observation> {
    runtime.all_observations().collect()
}

/// An agent between ticks. Nodes and keys are in the order of its tree's chart.
pub struct AgentState {
    /// Whether its root has been ticked since it was spawned or reset.
    pub has_run: bool,
    /// Each key's value.
    pub keys: Vec<Value>,
    /// Whether each node is running.
    pub running: Vec<bool>,
    /// Each `Cooldown`, and when it stops or stopped cooling.
    pub cooldowns: Vec<(u32, Duration)>,
}

impl AgentState {
    /// Reads an agent.
    pub fn of<G: Game + ?Sized>(runtime: &Runtime<G>, agent: AgentId) -> Result<Self> {
        let current = runtime.core.agent_ref(agent)?;
        let view = current.view();
        Ok(Self::new(current.tree, view, current.agent.status.is_some()))
    }

    fn new(tree: &Tree, agent: AgentView<'_>, has_run: bool) -> Self {
        let (keys, nodes) = (&tree.model().keys, &tree.model().nodes);
        let cooldowns = (0..).zip(nodes).filter(|(_, node)| matches!(node.op, Op::Cooldown { .. }));
        Self {
            has_run,
            keys: (0..keys.len() as u32).map(|key| agent.key(key)).collect(),
            running: (0..nodes.len() as u32).map(|node| agent.is_running(node)).collect(),
            cooldowns: cooldowns
                .map(|(node, _)| (node, Duration::from_nanos(agent.cooldown_end(node))))
                .collect(),
        }
    }
}

/// What an observation says of keys and nodes.
pub enum Observed {
    /// Observing began in this state, or the agent's was replaced by it.
    State(AgentState),
    /// A key was written.
    Wrote(u32, Value, Writer),
    /// A handler is about to start, and this key, if any, takes the payload.
    Handling(Option<u32>, Value),
    /// A task starts with this value on this port.
    Input(u32, String, Value),
    /// A node started or ended.
    Did(u32, Verb),
}

impl Observed {
    /// `None` for what changes neither keys nor nodes.
    pub fn of(observation: &Observation) -> Option<Self> {
        let Observation { tree, at, state, .. } = observation;
        Some(match observation.event {
            EngineEvent::Began => {
                let state = state.as_ref()?;
                Self::State(AgentState::new(tree, state.view(at.time), state.has_run))
            }
            EngineEvent::Wrote { key, ref value, by } => {
                Self::Wrote(key, value.clone(), by.map_or(Writer::Game, Writer::Node))
            }
            EngineEvent::Handling { event, ref payload } => {
                Self::Handling(tree.model().events[event as usize].payload, payload.clone())
            }
            EngineEvent::Argument { node, port, ref value } => {
                let port = tree.model().signature(node)?.ports[port as usize].name();
                Self::Input(node, port.into(), value.clone())
            }
            EngineEvent::Started { node } => Self::Did(node, Verb::Started),
            EngineEvent::Succeeded { node } => Self::Did(node, Verb::Succeeded),
            EngineEvent::Failed { node, .. } => Self::Did(node, Verb::Failed),
            EngineEvent::Halted { node, .. } => Self::Did(node, Verb::Halted),
            _ => return None,
        })
    }
}
