//! Observing an agent node by node.

use std::time::Duration;

use super::{AgentRef, JumpCause, Moment, Runtime, RuntimeCore};
use crate::engine::{AgentCopy, AgentId, EngineEvent, Listeners, Tree};
use crate::error::Result;
use crate::model::KeyRole;
use crate::task::Game;

/// One thing that an observed agent did, or that was done to it. [`Observation::what`] gives it as
/// data, and `Display` as a line such as ``dog.ron:9:53: MoveTo failed: `bone` is unset``.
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

    /// The tree that the agent ran then.
    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The number of the tick that it happened in or after.
    pub fn tick(&self) -> u64 {
        self.at.tick
    }

    /// The time, on the agent's clock.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.at.time)
    }
}
