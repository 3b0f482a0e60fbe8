//! Looking at an agent as it is now.

use std::fmt;

use super::{AgentRef, Runtime};
use crate::engine::{AgentId, Node, Ticket};
use crate::error::Result;
use crate::model::KeyRole;
use crate::task::Game;
use crate::value::{Text, Type, Value};

/// An agent between ticks, from [`Runtime::inspect`].
#[derive(Clone, Copy)]
pub struct Inspection<'a>(AgentRef<'a>);

/// What a running node is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Activity {
    /// It is ticked as usual.
    Active,
    /// A `Pause` above it holds it.
    SetAside,
    /// It is being stopped, and waits for an exit below it.
    WindingDown,
}

/// One of an agent's keys, with its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct KeyState<'a> {
    /// As declared.
    pub name: &'a str,
    /// As declared.
    pub value_type: &'a Type,
    /// The value now.
    pub value: Value,
    /// Whether the agent's group shares it.
    pub is_shared: bool,
    /// For a subtree's own key, the `Subtree` node of that call.
    pub subtree: Option<Node<'a>>,
}

/// A `Claim` that holds an element, or waits for one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ClaimState<'a> {
    /// The `Claim`.
    pub node: Node<'a>,
    /// The pool's name.
    pub pool: Text,
    /// Whether the pool is that of all groups.
    pub everyone: bool,
    /// [`Value::Unset`] while it waits.
    pub element: Value,
}

impl<G: Game + ?Sized> Runtime<G> {
    /// An agent's running nodes, keys, tickets and claims. Looking changes nothing.
    pub fn inspect(&self, agent: AgentId) -> Result<Inspection<'_>> {
        self.core.agent_ref(agent).map(Inspection)
    }
}

impl<'a> Inspection<'a> {
    /// The running nodes, each before those below it.
    pub fn running(self) -> impl Iterator<Item = (Node<'a>, Activity)> {
        let view = self.0.view();
        let activity = move |id| match (view.set_aside_by(id), view.wound_down_by(id)) {
            (Some(_), _) => Activity::SetAside,
            (_, Some(_)) => Activity::WindingDown,
            _ => Activity::Active,
        };
        let running = (0..).zip(self.0.tree.nodes()).filter(move |&(id, _)| view.is_running(id));
        running.map(move |(id, node)| (node, activity(id)))
    }

    /// The tree's own keys, and then those of each call of a subtree.
    pub fn keys(self) -> impl Iterator<Item = KeyState<'a>> {
        let AgentRef { agent, tree, .. } = self.0;
        (0..).zip(&tree.model().keys).filter_map(move |(id, key)| {
            let subtree = match key.role {
                KeyRole::Public => None,
                KeyRole::Private(node) => Some(tree.node_at(node)),
                KeyRole::Count | KeyRole::Payload => return None,
            };
            let (value_type, value) = (&key.ty, agent.key(tree, id));
            Some(KeyState { name: &key.name, value_type, value, is_shared: key.shared, subtree })
        })
    }

    /// The tickets that can still be finished, each with its task's node.
    pub fn tickets(self) -> impl Iterator<Item = (Node<'a>, Ticket)> {
        let AgentRef { agent, tree, .. } = self.0;
        agent.tickets(tree).map(|(node, ticket)| (tree.node_at(node), ticket))
    }

    /// In the order of the tree.
    pub fn claims(self) -> impl Iterator<Item = ClaimState<'a>> {
        let AgentRef { agent, tree, .. } = self.0;
        agent.claims(tree).map(|claim| ClaimState {
            node: tree.node_at(claim.node),
            pool: claim.pool.name,
            everyone: claim.pool.everyone,
            element: claim.element,
        })
    }
}

impl fmt::Debug for Inspection<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Inspection").field(&self.0.agent.id).finish()
    }
}
