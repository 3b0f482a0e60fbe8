//! The engine's record and an agent's state as plain data, to hold explanations against.

use std::time::Duration;

use ronwood::tools::{AgentView, EngineEvent, ObservationView, Op, Scope, agent_ref, model_of};
use ronwood::{AgentId, Error, Game, Observation, Runtime, Tree, Value};
use ronwood_tools::explain::{KeyWriter, Transition};

/// An agent between ticks. Nodes and keys are in the order of its tree's model.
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
    pub fn of<G: Game + ?Sized>(runtime: &Runtime<G>, agent: AgentId) -> Result<Self, Error> {
        let current = agent_ref(runtime, agent)?;
        let view = current.view();
        Ok(Self::new(current.tree, view, current.copy().has_run))
    }

    fn new(tree: &Tree, agent: AgentView<'_>, has_run: bool) -> Self {
        let (keys, nodes) = (&model_of(tree).keys, &model_of(tree).nodes);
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
    Wrote(u32, Value, KeyWriter),
    /// A handler is about to start, and this key, if any, takes the payload.
    Handling(Option<u32>, Value),
    /// A task starts with this value on this port.
    Input(u32, String, Value),
    /// A node started or ended.
    Did(u32, Transition),
}

impl Observed {
    /// `None` for what changes neither keys nor nodes.
    pub fn of(observation: &Observation) -> Option<Self> {
        let ObservationView { tree, at, state, event, .. } = ObservationView::of(observation);
        Some(match *event {
            EngineEvent::Began => {
                let state = state?;
                Self::State(AgentState::new(tree, state.view(at.time), state.has_run))
            }
            EngineEvent::Wrote { key, ref value, by } => {
                Self::Wrote(key, value.clone(), by.map_or(KeyWriter::Game, KeyWriter::Node))
            }
            EngineEvent::Handling { event, ref payload } => {
                Self::Handling(model_of(tree).events[event as usize].payload, payload.clone())
            }
            EngineEvent::Argument { node, port, ref value } => {
                let port = model_of(tree).signature(node)?.ports()[port as usize].name();
                Self::Input(node, port.into(), value.clone())
            }
            EngineEvent::Started { node } => Self::Did(node, Transition::Started),
            EngineEvent::Succeeded { node } => Self::Did(node, Transition::Succeeded),
            EngineEvent::Failed { node, .. } => Self::Did(node, Transition::Failed),
            EngineEvent::Halted { node, .. } => Self::Did(node, Transition::Halted),
            _ => return None,
        })
    }
}
