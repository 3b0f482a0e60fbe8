//! Observations, as C reads them.

use std::collections::VecDeque;
use std::ffi::c_char;
use std::ptr;

use ronwood::{Observation, Observed, Reason, Runtime, Status, Value};

use crate::host::Host;
use crate::ids::rw_agent;
use crate::listing::{index_of, rw_node_index};
use crate::value::{ValueStore, rw_value};

/// Skip a kind that you do not know.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum rw_observed {
    /// The node started.
    RW_OBSERVED_STARTED = 0,
    /// The node succeeded.
    RW_OBSERVED_SUCCEEDED = 1,
    /// The node failed, for a `reason`.
    RW_OBSERVED_FAILED = 2,
    /// The node was halted, for a `reason`.
    RW_OBSERVED_HALTED = 3,
    /// The `Pause` set its child aside.
    RW_OBSERVED_PAUSED = 4,
    /// The `Pause` went on with its child.
    RW_OBSERVED_RESUMED = 5,
    /// The node began to stop its child, for a `reason`, and waits for exits.
    RW_OBSERVED_WINDING_DOWN = 6,
    /// The running node started afresh.
    RW_OBSERVED_RESTARTED = 7,
    /// The key `name` got `value`: from the node, or with no node from the game.
    RW_OBSERVED_WROTE = 8,
    /// The group gave the shared key `name` a `value`.
    RW_OBSERVED_RECEIVED = 9,
    /// The game sent the event `name`, with the payload `value`.
    RW_OBSERVED_SENT = 10,
    /// Another agent's `Tell` of the event `name` arrived.
    RW_OBSERVED_HEARD = 11,
    /// The handler of the event `name` is about to start.
    RW_OBSERVED_HANDLING = 12,
    /// The `Emit` of `name` ran.
    RW_OBSERVED_EMITTED = 13,
    /// The `Tell` of the event `name` ran.
    RW_OBSERVED_TOLD = 14,
    /// The task began a run, whose number is `value`.
    RW_OBSERVED_TASK_STARTED = 15,
    /// The task's port `name` has `value`: at the start, or because it has changed.
    RW_OBSERVED_TASK_INPUT = 16,
    /// The task wrote `value` to its port `name`.
    RW_OBSERVED_TASK_OUTPUT = 17,
    /// The task's run ended. `value` says whether it succeeded, and is unset for a halt.
    RW_OBSERVED_TASK_ENDED = 18,
    /// The `Claim` joined the queue of the pool `name`.
    RW_OBSERVED_ASKED = 19,
    /// The waiting `Claim` would now take any of the list `value`.
    RW_OBSERVED_WANTED = 20,
    /// The `Claim` was given the element `value`.
    RW_OBSERVED_GRANTED = 21,
    /// The `Claim` lost its element or its place.
    RW_OBSERVED_REVOKED = 22,
    /// The `Claim` gave up its element or its place.
    RW_OBSERVED_RELEASED = 23,
}

/// Why a node failed or was stopped.
#[repr(i32)]
#[derive(Clone, Copy)]
pub enum rw_reason {
    /// Its children's results, its task's answer, or chance. Also where a kind has no reason.
    RW_REASON_RESULT = 0,
    /// A `cond` is false or undefined.
    RW_REASON_FALSE = 1,
    /// An `until` holds.
    RW_REASON_UNTIL = 2,
    /// An argument reads the key `name`, which is unset.
    RW_REASON_UNSET = 3,
    /// An argument is undefined for another reason.
    RW_REASON_UNDEFINED = 4,
    /// An argument is out of range.
    RW_REASON_OUT_OF_RANGE = 5,
    /// A `Cooldown` is cooling.
    RW_REASON_COOLING = 6,
    /// A `Timeout` ran out.
    RW_REASON_DEADLINE = 7,
    /// A `Switch` has no case for its value.
    RW_REASON_NO_CASE = 8,
    /// The value of a `Switch` or a `Watch` changed.
    RW_REASON_CHANGED = 9,
    /// The gate that ends at `other_node` opened.
    RW_REASON_OPENED = 10,
    /// `other_node` scored better.
    RW_REASON_OUTSCORED = 11,
    /// `other_node` settled its parent or took over.
    RW_REASON_DECIDED = 12,
    /// A list is at its limit.
    RW_REASON_FULL = 13,
    /// A pause ended.
    RW_REASON_RESUMED = 14,
    /// A `Claim` got its element.
    RW_REASON_GRANTED = 15,
    /// A `Claim` lost its element or its place.
    RW_REASON_REVOKED = 16,
    /// The `meanwhile` of a `Claim` ended first.
    RW_REASON_GAVE_UP = 17,
    /// The exits that it waited for have ended.
    RW_REASON_WOUND_DOWN = 18,
    /// The game despawned or reset the agent.
    RW_REASON_STOPPED = 19,
    /// A reload touched the node.
    RW_REASON_RELOADED = 20,
}

use rw_observed::*;
use rw_reason::*;

/// One thing that an observed agent did, or that was done to it.
#[repr(C)]
pub struct rw_observation {
    pub kind: rw_observed,
    pub reason: rw_reason,
    pub agent: rw_agent,
    /// The tick that it happened in or after.
    pub tick: u64,
    /// On the agent's clock.
    pub time: f64,
    /// In the tree that the agent ran then. `RW_NO_NODE` for what came from outside.
    pub node: rw_node_index,
    pub other_node: rw_node_index,
    /// Empty where the kind has none.
    pub name: *const c_char,
    pub value: rw_value,
    /// All of it as a line of text.
    pub text: *const c_char,
}

fn reason_code(reason: Reason<'_>) -> rw_reason {
    match reason {
        Reason::False => RW_REASON_FALSE,
        Reason::Until => RW_REASON_UNTIL,
        Reason::Unset(_) => RW_REASON_UNSET,
        Reason::Undefined => RW_REASON_UNDEFINED,
        Reason::OutOfRange => RW_REASON_OUT_OF_RANGE,
        Reason::Cooling => RW_REASON_COOLING,
        Reason::Deadline => RW_REASON_DEADLINE,
        Reason::NoCase => RW_REASON_NO_CASE,
        Reason::Changed => RW_REASON_CHANGED,
        Reason::Opened(_) => RW_REASON_OPENED,
        Reason::Outscored(_) => RW_REASON_OUTSCORED,
        Reason::Decided(_) => RW_REASON_DECIDED,
        Reason::Full => RW_REASON_FULL,
        Reason::Resumed => RW_REASON_RESUMED,
        Reason::Granted => RW_REASON_GRANTED,
        Reason::Revoked => RW_REASON_REVOKED,
        Reason::GaveUp => RW_REASON_GAVE_UP,
        Reason::WoundDown => RW_REASON_WOUND_DOWN,
        Reason::Stopped => RW_REASON_STOPPED,
        Reason::Reloaded => RW_REASON_RELOADED,
        _ => RW_REASON_RESULT,
    }
}

/// The kind, the name and the value.
fn parts(what: Observed<'_>) -> Option<(rw_observed, &str, Value)> {
    use Observed as O;

    let (kind, name, value) = match what {
        O::Started => (RW_OBSERVED_STARTED, "", None),
        O::Succeeded => (RW_OBSERVED_SUCCEEDED, "", None),
        O::Failed(_) => (RW_OBSERVED_FAILED, "", None),
        O::Halted(_) => (RW_OBSERVED_HALTED, "", None),
        O::Paused => (RW_OBSERVED_PAUSED, "", None),
        O::Resumed => (RW_OBSERVED_RESUMED, "", None),
        O::WindingDown(_) => (RW_OBSERVED_WINDING_DOWN, "", None),
        O::Restarted => (RW_OBSERVED_RESTARTED, "", None),
        O::Wrote { key, value, .. } => (RW_OBSERVED_WROTE, key, Some(value)),
        O::Received { key, value, .. } => (RW_OBSERVED_RECEIVED, key, Some(value)),
        O::Sent { event, payload, .. } => (RW_OBSERVED_SENT, event, Some(payload)),
        O::Heard { event, payload, .. } => (RW_OBSERVED_HEARD, event, Some(payload)),
        O::Handling { event, payload, .. } => (RW_OBSERVED_HANDLING, event, Some(payload)),
        O::Emitted { name, value, .. } => (RW_OBSERVED_EMITTED, name, Some(value)),
        O::Told { event, payload, .. } => (RW_OBSERVED_TOLD, event, Some(payload)),
        O::TaskStarted { run, .. } => {
            return Some((RW_OBSERVED_TASK_STARTED, "", Value::Int(run as i64)));
        }
        O::TaskInput { port, value, .. } => (RW_OBSERVED_TASK_INPUT, port, Some(value)),
        O::TaskOutput { port, value, .. } => (RW_OBSERVED_TASK_OUTPUT, port, Some(value)),
        O::TaskEnded { result, .. } => {
            return Some((
                RW_OBSERVED_TASK_ENDED,
                "",
                result.map(|it| it == Status::Success).into(),
            ));
        }
        O::Asked { pool, .. } => (RW_OBSERVED_ASKED, pool, None),
        O::Wanted { pool, elements, .. } => (RW_OBSERVED_WANTED, pool, Some(elements)),
        O::Granted { pool, element, .. } => (RW_OBSERVED_GRANTED, pool, Some(element)),
        O::Revoked { pool, element, .. } => (RW_OBSERVED_REVOKED, pool, Some(element)),
        O::Released { pool, element, .. } => (RW_OBSERVED_RELEASED, pool, Some(element)),
        _ => return None,
    };
    Some((kind, name, value.cloned().unwrap_or_default()))
}

impl rw_observation {
    fn new(observation: &Observation, values: &mut ValueStore) -> Option<Self> {
        let (kind, name, value) = parts(observation.what())?;
        let reason = match observation.what() {
            Observed::Failed(reason) | Observed::Halted(reason) | Observed::WindingDown(reason) => {
                reason
            }
            _ => Reason::Result,
        };
        let (name, other) = match reason {
            Reason::Unset(key) => (key, None),
            Reason::Opened(node) | Reason::Outscored(node) | Reason::Decided(node) => {
                (name, Some(node))
            }
            _ => (name, None),
        };
        Some(Self {
            kind,
            reason: reason_code(reason),
            agent: observation.agent().into(),
            tick: observation.tick(),
            time: observation.time().as_secs_f64(),
            node: index_of(observation.node()),
            other_node: index_of(other),
            name: values.strings.add(name),
            value: values.add(&value),
            text: values.strings.add(&observation.to_string()),
        })
    }
}

#[derive(Default)]
pub(crate) struct ObservationQueue {
    drained: VecDeque<Observation>,
    current: Option<rw_observation>,
    values: ValueStore,
}

// SAFETY: the pointers in `current` point into `values`, which moves with them.
unsafe impl Send for ObservationQueue {}

impl ObservationQueue {
    /// Null if there is none.
    pub(crate) fn next(&mut self, runtime: &mut Runtime<Host>) -> *const rw_observation {
        if self.drained.is_empty() {
            self.drained.extend(runtime.observations());
        }
        self.values.clear();
        let mut waiting = std::iter::from_fn(|| self.drained.pop_front());
        self.current = waiting.find_map(|next| rw_observation::new(&next, &mut self.values));
        self.current.as_ref().map_or(ptr::null(), ptr::from_ref)
    }
}
