//! An agent between ticks, and the profile, as C reads them.

use std::ffi::c_char;

use ronwood::{Activity, Inspection, NodeCost};

use crate::ids::rw_ticket;
use crate::listing::{index_of, rw_node_index};
use crate::strings::StringStore;
use crate::value::{ValueStore, rw_value};

/// What a running node is doing.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum rw_activity {
    /// It is ticked as usual.
    RW_ACTIVE = 0,
    /// A `Pause` above it holds it.
    RW_SET_ASIDE = 1,
    /// It is being stopped, and waits for an exit below it.
    RW_WINDING_DOWN = 2,
}

#[repr(C)]
pub struct rw_running_node {
    pub node: rw_node_index,
    pub activity: rw_activity,
    /// For a task whose ticket can still be finished. Otherwise it is zero.
    pub ticket: rw_ticket,
}

#[repr(C)]
pub struct rw_key_state {
    pub name: *const c_char,
    pub value: rw_value,
    /// For a subtree's own key, the `Subtree` node of that call.
    pub subtree: rw_node_index,
    pub is_shared: bool,
}

/// A `Claim` that holds an element, or waits for one.
#[repr(C)]
pub struct rw_claim_state {
    pub pool: *const c_char,
    /// Unset while it waits.
    pub element: rw_value,
    pub node: rw_node_index,
    /// Whether the pool is that of all groups.
    pub everyone: bool,
}

/// An agent between ticks. The structs in its arrays never grow.
#[repr(C)]
pub struct rw_inspection {
    /// Each before those below it.
    pub running: *const rw_running_node,
    pub running_count: usize,
    /// The tree's own, and then those of each call of a subtree.
    pub keys: *const rw_key_state,
    pub key_count: usize,
    pub claims: *const rw_claim_state,
    pub claim_count: usize,
}

/// What one node has cost, over all the agents of its tree. This struct never grows.
#[repr(C)]
pub struct rw_node_cost {
    pub name: *const c_char,
    /// Its file, line and column.
    pub place: *const c_char,
    pub calls: u64,
    /// Of wall time.
    pub seconds: f64,
}

/// What the last `rw_inspect` and the last `rw_profile` gave.
#[derive(Default)]
pub(crate) struct Inspector {
    running: Vec<rw_running_node>,
    keys: Vec<rw_key_state>,
    claims: Vec<rw_claim_state>,
    values: ValueStore,
    current: Option<rw_inspection>,
    costs: (Vec<rw_node_cost>, StringStore),
}

// SAFETY: its pointers point to the heap memory of its own fields.
unsafe impl Send for Inspector {}

impl Inspector {
    pub(crate) fn inspection(&mut self, agent: Inspection<'_>) -> &rw_inspection {
        let Self { running, keys, claims, values, current, .. } = self;
        values.clear();
        let mut tickets = agent.tickets().peekable();
        let nodes = agent.running().map(|(node, activity)| rw_running_node {
            node: index_of(Some(node)),
            activity: match activity {
                Activity::SetAside => rw_activity::RW_SET_ASIDE,
                Activity::WindingDown => rw_activity::RW_WINDING_DOWN,
                _ => rw_activity::RW_ACTIVE,
            },
            ticket: tickets.next_if(|it| it.0 == node).map(|it| it.1.into()).unwrap_or_default(),
        });
        *running = nodes.collect();
        let key = |key: ronwood::KeyState<'_>| rw_key_state {
            name: values.strings.add(key.name),
            value: values.add(&key.value),
            subtree: index_of(key.subtree),
            is_shared: key.is_shared,
        };
        *keys = agent.keys().map(key).collect();
        let claim = |claim: ronwood::ClaimState<'_>| rw_claim_state {
            pool: values.strings.add(&claim.pool),
            element: values.add(&claim.element),
            node: index_of(Some(claim.node)),
            everyone: claim.everyone,
        };
        *claims = agent.claims().map(claim).collect();
        current.insert(rw_inspection {
            running: running.as_ptr(),
            running_count: running.len(),
            keys: keys.as_ptr(),
            key_count: keys.len(),
            claims: claims.as_ptr(),
            claim_count: claims.len(),
        })
    }

    pub(crate) fn costs(&mut self, profile: &[NodeCost]) -> &[rw_node_cost] {
        let mut strings = StringStore::default();
        let cost = |cost: &NodeCost| rw_node_cost {
            name: strings.add(cost.name()),
            place: strings.add(&cost.place()),
            calls: cost.calls(),
            seconds: cost.time().as_secs_f64(),
        };
        self.costs = (profile.iter().map(cost).collect(), strings);
        &self.costs.0
    }
}
