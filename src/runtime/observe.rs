//! Observing an agent node by node.

use std::fmt;
use std::time::Duration;

use super::{AgentRef, JumpCause, Moment, Runtime, RuntimeCore};
use crate::engine::{AgentCopy, AgentId, Cause, Ending, EngineEvent, Listeners, Tree};
use crate::error::Result;
use crate::model::{KeyRole, NodeId};
use crate::task::Game;
use crate::value::Value;

/// One thing that an observed agent did, or that the game did to it. `Display` gives a line such
/// as ``dog.ron:9:53: MoveTo failed: `bone` is unset``.
#[derive(Clone, Debug)]
pub struct Observation {
    agent: AgentId,
    pub(crate) at: Moment,
    pub(crate) tree: Tree,
    pub(crate) event: EngineEvent,
    /// For [`EngineEvent::Began`].
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub(crate) state: Option<Box<AgentCopy>>,
    /// Why that state replaced another.
    #[cfg_attr(not(feature = "unstable-tools"), expect(dead_code))]
    pub(crate) jump: Option<JumpCause>,
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Starts or stops keeping [`Observation`]s of an agent. It behaves the same either way.
    pub fn observe(&mut self, agent: AgentId, on: bool) -> Result<()> {
        let index = self.core.index(agent)?;
        let listeners = &mut self.core.store.agents[index as usize].agent.listeners;
        if listeners.has(Listeners::OBSERVER) != on {
            listeners.set(Listeners::OBSERVER, on);
            self.core.observe_state(index, None);
        }
        Ok(())
    }

    /// Takes what has been observed, in the order in which it happened.
    pub fn observations(&mut self) -> impl Iterator<Item = Observation> + '_ {
        self.all_observations().filter(|observation| !observation.is_internal())
    }

    /// As `observations`, with those that only explanations need.
    pub(crate) fn all_observations(&mut self) -> impl Iterator<Item = Observation> + '_ {
        self.core.drain_observations()
    }
}

impl RuntimeCore {
    /// Gives an agent's observer, if it has one, a state that does not follow from what it has
    /// seen.
    pub(super) fn observe_state(&mut self, index: u32, jump: Option<JumpCause>) {
        let stored = &self.store.agents[index as usize];
        if stored.agent.listeners.has(Listeners::OBSERVER) {
            let current = self.agent_ref_of(stored);
            let state = Some(Box::new(current.copy()));
            let observation =
                Observation { state, jump, ..Observation::new(current, EngineEvent::Began) };
            self.workers[0].observations.push(observation);
        }
    }
}

impl Observation {
    pub(super) fn new(current: AgentRef<'_>, event: EngineEvent) -> Self {
        let AgentRef { agent, tree, now } = current;
        Self { agent: agent.id, at: now, tree: tree.clone(), event, state: None, jump: None }
    }

    fn is_internal(&self) -> bool {
        match self.event {
            EngineEvent::Wrote { key, .. } => {
                matches!(
                    self.tree.model().keys[key as usize].role,
                    KeyRole::Count | KeyRole::Payload
                )
            }
            EngineEvent::Decided { .. } | EngineEvent::Began => true,
            _ => false,
        }
    }

    /// Whom it concerns.
    pub fn agent(&self) -> AgentId {
        self.agent
    }

    /// The number of the tick that it happened in or after.
    pub fn tick(&self) -> u64 {
        self.at.tick
    }

    /// The game time.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.at.time)
    }

    fn cause(&self, cause: Cause) -> String {
        let model = self.tree.model();
        let named = |node: NodeId| {
            format!("{} at {}", model.nodes[node as usize].name, self.tree.place(node))
        };
        match cause {
            Cause::Result => return String::new(),
            Cause::Unset(key) => return format!(": `{}` is unset", model.keys[key as usize].name),
            Cause::Opened(node) => return format!(": the way to {} opened", named(node)),
            Cause::Outscored(node) => return format!(": {} scored better", named(node)),
            Cause::Decided(node) => return format!(": {} took over", named(node)),
            Cause::False => ": the condition does not hold",
            Cause::Until => ": `until` holds",
            Cause::Undefined => ": an argument is undefined",
            Cause::OutOfRange => ": an argument is out of range",
            Cause::Cooling => ": it is cooling down",
            Cause::Deadline => ": the time ran out",
            Cause::NoCase => ": no case fits the value",
            Cause::Changed => ": the value changed",
            Cause::Full => ": the list is at its limit",
            Cause::Resumed => ": the pause ended",
            Cause::Granted => ": an element was granted",
            Cause::Revoked => ": the claim was revoked",
            Cause::GaveUp => ": `meanwhile` ended before an element was granted",
            Cause::WoundDown => ": it had been wound down",
            Cause::Stopped => ": the game stopped the agent",
            Cause::Reloaded => ": the tree was reloaded",
        }
        .into()
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let model = self.tree.model();
        let port = |node, port: &u32| {
            model.signature(node).map_or("", |task| task.ports[*port as usize].name())
        };
        let key = |key: &u32| &model.keys[*key as usize].name;
        let event = |event: &u32| &model.events[*event as usize].name;
        let (node, did) = match &self.event {
            EngineEvent::Wrote { key: id, value, by: None } => {
                return write!(f, "the game set `{}` to {value}", key(id));
            }
            EngineEvent::Sent { event: id, .. } => {
                return write!(f, "the game sent `{}`", event(id));
            }
            EngineEvent::Handling { event: id, .. } => {
                return write!(f, "handling `{}`", event(id));
            }
            EngineEvent::Received { key: id, value } => {
                return write!(f, "the group set `{}` to {value}", key(id));
            }
            EngineEvent::Heard { event: id, .. } => {
                return write!(f, "it was told `{}`", event(id));
            }
            EngineEvent::Began => return f.write_str("the record began"),
            EngineEvent::Decided { node, decision } => (node, format!("decided {decision:?}")),
            EngineEvent::Wrote { key: id, value, by: Some(node) } => {
                (node, format!("set `{}` to {value}", key(id)))
            }
            EngineEvent::ListEdited { key: id, by, .. } => (by, format!("changed `{}`", key(id))),
            EngineEvent::TaskStarted { node, run } => (node, format!("began run {run}")),
            EngineEvent::Argument { node, port: id, value }
            | EngineEvent::InputChanged { node, port: id, value, .. } => {
                (node, format!("has `{}` = {value}", port(*node, id)))
            }
            EngineEvent::TaskWrote { node, port: id, value, .. } => {
                (node, format!("wrote {value} to `{}`", port(*node, id)))
            }
            EngineEvent::TaskEnded { node, run, ending } => {
                let how = match ending {
                    Ending::Success => "success",
                    Ending::Failure => "failure",
                    Ending::Halt => "a halt",
                };
                (node, format!("ended run {run} with {how}"))
            }
            EngineEvent::Emitted { node, name, .. } => (node, format!("emitted {name:?}")),
            EngineEvent::Told { node, event, .. } => (node, format!("told {event:?}")),
            EngineEvent::Asked { node, pool } => (node, format!("queued in {pool}")),
            EngineEvent::Wanted { node, elements, .. } => (node, format!("would take {elements}")),
            EngineEvent::Granted { node, element, .. } => (node, format!("was granted {element}")),
            EngineEvent::Revoked { node, .. } => (node, "was revoked".into()),
            EngineEvent::Released { node, element: Value::Unset, .. } => {
                (node, "left the queue".into())
            }
            EngineEvent::Released { node, element, .. } => (node, format!("released {element}")),
            EngineEvent::Paused { node } => (node, "set its child aside".into()),
            EngineEvent::Resumed { node } => (node, "resumed its child".into()),
            EngineEvent::WindingDown { node, cause } => {
                (node, format!("is waiting for exits{}", self.cause(*cause)))
            }
            EngineEvent::Restarted { node } => (node, "starts afresh".into()),
            EngineEvent::Started { node } => (node, "started".into()),
            EngineEvent::Succeeded { node } => (node, "succeeded".into()),
            EngineEvent::Failed { node, cause } => (node, format!("failed{}", self.cause(*cause))),
            EngineEvent::Halted { node, cause, .. } => {
                (node, format!("was halted{}", self.cause(*cause)))
            }
        };
        write!(f, "{}: {} {did}", self.tree.place(*node), model.nodes[*node as usize].name)
    }
}
