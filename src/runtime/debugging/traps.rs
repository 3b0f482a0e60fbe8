//! Breakpoints that have been fitted to a tree, and to an agent.

use std::sync::{Arc, Weak};

use super::{Breakpoint, Hit, NodeEvent, Scope, Session, Trigger, text_hash};
use crate::engine::{AgentId, Ending, EngineEvent, Tree, name_hash};
use crate::expr::{Expr, KeyId, Scope as _};
use crate::load::TreeScope;
use crate::model::NodeId;
use crate::runtime::keys::find_key;
use crate::runtime::{AgentRef, StoredAgent};
use crate::value::{Type, Value};

pub(super) struct Trap {
    breakpoint: Arc<Breakpoint>,
    test: Test,
}

enum Test {
    /// Sorted. A branch that is used twice has two nodes for each that is written.
    Nodes(Vec<NodeId>, NodeEvent),
    Key(KeyId),
    Condition(Expr),
}

impl Test {
    /// That of its key or its condition.
    fn value(&self, current: AgentRef<'_>) -> Value {
        let view = current.view();
        match self {
            Self::Nodes(..) => Value::Unset,
            &Self::Key(key) => view.key(key),
            Self::Condition(condition) => Value::Bool(crate::expr::Scope::holds(&view, condition)),
        }
    }
}

impl Trap {
    /// The error says why the breakpoint does not fit the tree.
    pub(super) fn new(breakpoint: &Arc<Breakpoint>, tree: &Tree) -> Result<Self, String> {
        let test = match &breakpoint.trigger {
            Trigger::Node { places, on } => Test::Nodes(nodes_at(tree, places)?, *on),
            Trigger::Key(name) => {
                Test::Key(find_key(tree, (name, name_hash(name))).map_err(|it| it.to_string())?)
            }
            Trigger::Condition(text) => {
                let written = ron::to_string(text).map_err(|cause| cause.to_string())?;
                Test::Condition(TreeScope::read(tree, &written, |scope, reader, syntax| {
                    scope.value(reader, syntax, Some(&Type::Bool))
                })?)
            }
        };
        Ok(Self { breakpoint: breakpoint.clone(), test })
    }
}

fn nodes_at(tree: &Tree, places: &[(u64, u32)]) -> Result<Vec<NodeId>, String> {
    let model = tree.model();
    let hashes: Vec<_> = model.sources.iter().map(|source| text_hash(source.text())).collect();
    let places: std::collections::BTreeSet<_> = places.iter().collect();
    let found = (0..).zip(&model.nodes).filter(|(_, node)| {
        node.is_written() && places.contains(&(hashes[node.source as usize], node.span.start))
    });
    let nodes: Vec<_> = found.map(|(id, _)| id).collect();
    if nodes.is_empty() {
        Err("the tree that the game runs has no such node".into())
    } else {
        Ok(nodes)
    }
}

/// The breakpoints that cover one agent.
pub(crate) struct AgentTraps {
    agent: AgentId,
    /// Each with the last value of its key or its condition.
    traps: Vec<(Arc<Trap>, Value)>,
    session: Weak<Session>,
}

impl AgentTraps {
    /// `None` if none of its tree's `traps` covers the agent.
    pub(super) fn new(
        traps: &[Arc<Trap>],
        current: AgentRef<'_>,
        old: Option<&Self>,
        session: &Arc<Session>,
    ) -> Option<Box<Self>> {
        let agent = current.agent.id;
        let is_for_other =
            |it: &Trap| matches!(it.breakpoint.scope, Scope::Agent(id) if id != agent);
        let last_value = |trap: &Trap| {
            let mut old = old.iter().flat_map(|old| &old.traps);
            match (old.find(|(it, _)| Arc::ptr_eq(&it.breakpoint, &trap.breakpoint)), &trap.test) {
                (Some((_, value)), _) => value.clone(),
                (None, &Test::Key(key)) => current.view().key(key),
                (None, _) => Value::Bool(false),
            }
        };
        let own = traps.iter().filter(|trap| !is_for_other(trap));
        let traps: Vec<_> = own.map(|trap| (trap.clone(), last_value(trap))).collect();
        (!traps.is_empty())
            .then(|| Box::new(Self { agent, traps, session: Arc::downgrade(session) }))
    }

    fn check(&mut self, tick: u64, mut is_hit: impl FnMut(&Test, &mut Value) -> bool) {
        for (trap, last) in &mut self.traps {
            if is_hit(&trap.test, last)
                && let Some(session) = self.session.upgrade()
            {
                session.add_hit(Hit { breakpoint: trap.breakpoint.id, agent: self.agent, tick });
            }
        }
    }

    /// Notes the keys and the conditions as they are, with no hit.
    pub(super) fn take_values(&mut self, current: AgentRef<'_>) {
        self.traps.iter_mut().for_each(|(trap, last)| *last = trap.test.value(current));
    }

    /// Finds a change between two ticks that no event tells of, as in a reset. A shared key may have
    /// yet to get its group's value back.
    pub(super) fn check_own_keys(&mut self, current: AgentRef<'_>) {
        let is_own = |key: KeyId| !current.tree.model().keys[key as usize].shared;
        self.check(current.now.tick + 1, |test, last| {
            matches!(*test, Test::Key(key) if is_own(key) && changes(last, &current.view().key(key)))
        });
    }

    /// For the end of a tick.
    pub(super) fn check_values(&mut self, current: AgentRef<'_>) {
        self.check(current.now.tick, |test, last| match test {
            Test::Nodes(..) => false,
            Test::Key(_) => changes(last, &test.value(current)),
            Test::Condition(_) => changes(last, &test.value(current)) && *last == Value::Bool(true),
        });
    }

    fn check_event(&mut self, event: &EngineEvent, tick: u64) {
        use EngineEvent::{
            Failed, Halted, Received, Restarted, Started, Succeeded, TaskEnded, TaskStarted, Wrote,
        };
        // A `Pause` halts and starts tasks whose nodes run all along.
        self.check(tick, |test, last| match (test, event) {
            (
                Test::Nodes(nodes, NodeEvent::Starts),
                Started { node } | Restarted { node } | TaskStarted { node, .. },
            )
            | (Test::Nodes(nodes, NodeEvent::Ends), Succeeded { node } | Failed { node, .. })
            | (
                Test::Nodes(nodes, NodeEvent::IsHalted),
                Halted { node, .. } | TaskEnded { node, ending: Ending::Halt, .. },
            ) => nodes.binary_search(node).is_ok(),
            (Test::Key(own), Wrote { key, value, .. } | Received { key, value }) => {
                own == key && changes(last, value)
            }
            _ => false,
        });
    }
}

fn changes(last: &mut Value, value: &Value) -> bool {
    std::mem::replace(last, value.clone()) != *value
}

impl StoredAgent {
    /// Tries the agent's breakpoints on events that belong to `tick`.
    #[inline]
    pub(in crate::runtime) fn check_events(&mut self, events: &[EngineEvent], tick: u64) {
        if let Some(traps) = self.attached.as_mut().and_then(|attached| attached.traps.as_mut()) {
            events.iter().for_each(|event| traps.check_event(event, tick));
        }
    }
}
