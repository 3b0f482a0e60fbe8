//! Teams as groups, and what the timeline shows of claims and told events.

use ronwood::Value;
use ronwood::tools::{AgentRef, NodeId, Pool};

use crate::event::{EventKind, with_value};
use crate::world::World;

/// The group of an actor's team. Without a team it is the default, 0.
pub(super) fn group_of(world: &World, actor: usize) -> u64 {
    world.actors[actor].team.map_or(0, |team| team as u64 + 1)
}

/// Puts on the timeline what an agent is about to be told.
pub(super) fn show_told(world: &mut World, actor: usize, agent: AgentRef<'_>) {
    for (event, payload) in agent.told() {
        world.add_event(actor, EventKind::Heard, with_value(event, payload));
    }
}

/// The elements that the timeline last showed an agent to hold.
#[derive(Default)]
pub(super) struct ShownClaims(Vec<(NodeId, Pool, Value)>);

impl ShownClaims {
    /// A reload gives nodes other numbers, which is no change of what they hold.
    pub fn renumber(&mut self, agent: AgentRef<'_>) {
        for claim in agent.view().claims() {
            let is_same = |it: &&mut (_, _, _)| it.1 == claim.pool && it.2 == claim.element;
            self.0.iter_mut().filter(is_same).for_each(|shown| shown.0 = claim.node);
        }
    }

    /// Puts on the timeline what it has released and been given since.
    pub fn update(&mut self, world: &mut World, actor: usize, agent: AgentRef<'_>) {
        let granted = agent.view().claims().filter(|claim| claim.element != Value::Unset);
        let held: Vec<_> = granted.map(|claim| (claim.node, claim.pool, claim.element)).collect();
        let changes = [(EventKind::Release, &self.0, &held), (EventKind::Claim, &held, &self.0)];
        for (kind, these, others) in changes {
            for (_, pool, element) in these.iter().filter(|claim| !others.contains(claim)) {
                world.add_event(actor, kind, with_value(&pool.name, element));
            }
        }
        self.0 = held;
    }
}
