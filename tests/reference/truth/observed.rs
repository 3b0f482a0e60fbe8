//! The engine's record and an agent's state as plain data, to hold explanations against.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood::tools::{
    AgentCopy, ClaimView, Ending, EngineEvent, Nanos, ObservationView, Op, Pool, Scope, agent_ref,
    model_of,
};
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
    /// Each `Pause` that has set its child aside.
    pub paused: Vec<u32>,
    /// Each node that is winding down.
    pub winding: Vec<u32>,
    /// For each node that is set aside, the nearest `Pause` that has done so.
    pub set_aside: BTreeMap<u32, u32>,
    /// For each node that waits in a wind-down, the nearest node that is winding down.
    pub wound_down: BTreeMap<u32, u32>,
    /// The claims that have a place or an element.
    pub claims: BTreeMap<u32, ClaimView>,
    /// How many of the waiting events were told.
    pub told: usize,
}

impl AgentState {
    /// Reads an agent.
    pub fn of<G: Game + ?Sized>(runtime: &Runtime<G>, agent: AgentId) -> Result<Self, Error> {
        let current = agent_ref(runtime, agent)?;
        Ok(Self::new(current.tree, &current.copy(), current.now.time))
    }

    fn new(tree: &Tree, copy: &AgentCopy, now: Nanos) -> Self {
        let agent = copy.view(now);
        let (keys, nodes) = (&model_of(tree).keys, &model_of(tree).nodes);
        let cooldowns = (0..).zip(nodes).filter(|(_, node)| matches!(node.op, Op::Cooldown { .. }));
        let running = || (0..nodes.len() as u32).filter(|&node| agent.is_running(node));
        let is_pause = |node: u32| matches!(nodes[node as usize].op, Op::Pause { .. });
        Self {
            has_run: copy.has_run,
            told: copy.told,
            paused: running().filter(|&node| is_pause(node) && agent.is_paused(node)).collect(),
            winding: running().filter(|&node| agent.is_winding_down(node)).collect(),
            set_aside: running()
                .filter_map(|node| Some((node, agent.set_aside_by(node)?)))
                .collect(),
            wound_down: running()
                .filter_map(|node| Some((node, agent.wound_down_by(node)?)))
                .collect(),
            claims: agent.claims().map(|claim| (claim.node, claim)).collect(),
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
    State(Box<AgentState>),
    /// A key was written.
    Wrote(u32, Value, KeyWriter),
    /// A handler is about to start, and this key, if any, takes the payload.
    Handling(Option<u32>, Value),
    /// A task starts with this value on this port.
    Input(u32, String, Value),
    /// A `Tell` has sent the agent an event.
    Heard,
    /// A node started, ended or did something in between.
    Did(u32, Transition),
    /// The same of a `Claim`, with its element if it has one.
    Claimed(u32, Transition, Pool, Value),
    /// The game was asked to start a node's task.
    TaskStarted(u32),
    /// The game was asked to halt it.
    TaskHalted(u32),
}

impl Observed {
    /// `None` for what changes neither keys nor nodes.
    pub fn of(observation: &Observation) -> Option<Self> {
        let ObservationView { tree, at, state, event, .. } = ObservationView::of(observation);
        let claimed = |node, verb, pool: &Pool, element: &Value| {
            Self::Claimed(node, verb, pool.clone(), element.clone())
        };
        Some(match *event {
            EngineEvent::Began => Self::State(Box::new(AgentState::new(tree, state?, at.time))),
            EngineEvent::Received { key, ref value } => {
                Self::Wrote(key, value.clone(), KeyWriter::Group)
            }
            EngineEvent::Heard { .. } => Self::Heard,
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
            EngineEvent::Paused { node } => Self::Did(node, Transition::Paused),
            EngineEvent::Resumed { node } => Self::Did(node, Transition::Resumed),
            EngineEvent::WindingDown { node, .. } => Self::Did(node, Transition::WindingDown),
            EngineEvent::Restarted { node } => Self::Did(node, Transition::Restarted),
            EngineEvent::Asked { node, ref pool } => {
                claimed(node, Transition::Queued, pool, &Value::Unset)
            }
            EngineEvent::Granted { node, ref pool, ref element } => {
                claimed(node, Transition::Granted, pool, element)
            }
            EngineEvent::Revoked { node, ref pool, ref element } => {
                claimed(node, Transition::Revoked, pool, element)
            }
            EngineEvent::Released { node, ref pool, ref element } if element.is_set() => {
                claimed(node, Transition::Released, pool, element)
            }
            EngineEvent::TaskStarted { node, .. } => Self::TaskStarted(node),
            EngineEvent::TaskEnded { node, ending: Ending::Halt, .. } => Self::TaskHalted(node),
            _ => return None,
        })
    }
}
