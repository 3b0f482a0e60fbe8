//! What an observation says, as data and as a line of text.

use std::fmt;

use super::Observation;
use crate::engine::{Cause, Ending, EngineEvent, Node, Status, Tree};
use crate::model::NodeId;
use crate::value::{Entity, Value};

/// What happened, from [`Observation::what`]. Where it speaks of a node, that is
/// [`Observation::node`]. A value that is absent is [`Value::Unset`].
///
/// A `run` counts the agent's task starts, from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's line covers its fields")]
pub enum Observed<'a> {
    /// The node started.
    Started,
    /// The node succeeded.
    Succeeded,
    /// The node failed.
    Failed(Reason<'a>),
    /// The node was halted.
    Halted(Reason<'a>),
    /// The `Pause` set its child aside.
    Paused,
    /// The `Pause` went on with its child.
    Resumed,
    /// The node began to stop its child, and waits for exits.
    WindingDown(Reason<'a>),
    /// The running node started afresh, after a wind-down or a revoked claim.
    Restarted,
    /// A key was written: by the node, or with no node by the game.
    #[non_exhaustive]
    Wrote { key: &'a str, value: &'a Value },
    /// The group changed a shared key.
    #[non_exhaustive]
    Received { key: &'a str, value: &'a Value },
    /// The game sent an event.
    #[non_exhaustive]
    Sent { event: &'a str, payload: &'a Value },
    /// Another agent's `Tell` arrived.
    #[non_exhaustive]
    Heard { event: &'a str, payload: &'a Value },
    /// An event's handler is about to start.
    #[non_exhaustive]
    Handling { event: &'a str, payload: &'a Value },
    /// The `Emit` ran.
    #[non_exhaustive]
    Emitted { name: &'a str, value: &'a Value },
    /// The `Tell` ran.
    #[non_exhaustive]
    Told { event: &'a str, payload: &'a Value, to: Option<Entity> },
    /// The task began a run.
    #[non_exhaustive]
    TaskStarted { run: u64 },
    /// The task has this input: at the start of its run, or because it has changed.
    #[non_exhaustive]
    TaskInput { port: &'a str, value: &'a Value },
    /// The task wrote an output.
    #[non_exhaustive]
    TaskOutput { port: &'a str, value: &'a Value },
    /// The task's run ended. With no result it was halted.
    #[non_exhaustive]
    TaskEnded { run: u64, result: Option<Status> },
    /// The `Claim` joined a pool's queue.
    #[non_exhaustive]
    Asked { pool: &'a str, everyone: bool },
    /// The waiting `Claim` would now take any of this list.
    #[non_exhaustive]
    Wanted { pool: &'a str, elements: &'a Value },
    /// The `Claim` was given an element.
    #[non_exhaustive]
    Granted { pool: &'a str, element: &'a Value },
    /// The `Claim` lost its element, or its place.
    #[non_exhaustive]
    Revoked { pool: &'a str, element: &'a Value },
    /// The `Claim` gave up its element, or its place.
    #[non_exhaustive]
    Released { pool: &'a str, element: &'a Value },
}

/// Why a node failed or was stopped. `Display` gives it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason<'a> {
    /// Its children's results, its task's answer, or chance.
    Result,
    /// A `cond` is false or undefined.
    False,
    /// An `until` holds.
    Until,
    /// An argument reads this key, which is unset.
    Unset(&'a str),
    /// An argument is undefined for another reason, such as a division by zero.
    Undefined,
    /// An argument is out of range.
    OutOfRange,
    /// A `Cooldown` is cooling.
    Cooling,
    /// A `Timeout` ran out.
    Deadline,
    /// A `Switch` has no case for its value.
    NoCase,
    /// The value of a `Switch` or a `Watch` changed.
    Changed,
    /// The gate that ends at this node opened, in an earlier child of a `Priority`.
    Opened(Node<'a>),
    /// This option of a `Utility` scored better.
    Outscored(Node<'a>),
    /// This child of a `Parallel`, a `Race` or a reactive node settled it or took over.
    Decided(Node<'a>),
    /// A list is at its limit.
    Full,
    /// A pause ended.
    Resumed,
    /// A `Claim` got its element.
    Granted,
    /// A `Claim` lost its element or its place.
    Revoked,
    /// The `meanwhile` of a `Claim` ended first.
    GaveUp,
    /// The exits that it waited for have ended.
    WoundDown,
    /// The game despawned or reset the agent.
    Stopped,
    /// The tree was reloaded, and the edit touched the node.
    Reloaded,
}

impl<'a> Reason<'a> {
    fn new(cause: Cause, tree: &'a Tree) -> Self {
        match cause {
            Cause::Result => Self::Result,
            Cause::False => Self::False,
            Cause::Until => Self::Until,
            Cause::Unset(key) => Self::Unset(&tree.model().keys[key as usize].name),
            Cause::Undefined => Self::Undefined,
            Cause::OutOfRange => Self::OutOfRange,
            Cause::Cooling => Self::Cooling,
            Cause::Deadline => Self::Deadline,
            Cause::NoCase => Self::NoCase,
            Cause::Changed => Self::Changed,
            Cause::Opened(node) => Self::Opened(tree.node_at(node)),
            Cause::Outscored(node) => Self::Outscored(tree.node_at(node)),
            Cause::Decided(node) => Self::Decided(tree.node_at(node)),
            Cause::Full => Self::Full,
            Cause::Resumed => Self::Resumed,
            Cause::Granted => Self::Granted,
            Cause::Revoked => Self::Revoked,
            Cause::GaveUp => Self::GaveUp,
            Cause::WoundDown => Self::WoundDown,
            Cause::Stopped => Self::Stopped,
            Cause::Reloaded => Self::Reloaded,
        }
    }
}

impl Observation {
    /// What happened.
    pub fn what(&self) -> Observed<'_> {
        self.parts().expect("a game gets no internal observation").1
    }

    /// The node that it happened to. `None` for what came from outside the tree.
    pub fn node(&self) -> Option<Node<'_>> {
        self.parts()?.0.map(|node| self.tree.node_at(node))
    }

    /// `None` for what only the tools see.
    fn parts(&self) -> Option<(Option<NodeId>, Observed<'_>)> {
        use {EngineEvent as E, Observed as O};

        let model = self.tree.model();
        let key = |key: &u32| model.keys[*key as usize].name.as_str();
        let event = |event: &u32| model.events[*event as usize].name.as_str();
        let port = |node: &NodeId, port: &u32| {
            model.signature(*node).map_or("", |task| task.ports[*port as usize].name())
        };
        let reason = |cause: &Cause| Reason::new(*cause, &self.tree);
        let (node, what) = match &self.event {
            E::ListEdited { .. } | E::Decided { .. } | E::Began => return None,
            E::Wrote { key: id, value, by } => (by.as_ref(), O::Wrote { key: key(id), value }),
            E::Received { key: id, value } => (None, O::Received { key: key(id), value }),
            E::Sent { event: id, payload } => (None, O::Sent { event: event(id), payload }),
            E::Heard { event: id, payload } => (None, O::Heard { event: event(id), payload }),
            E::Handling { event: id, payload } => (None, O::Handling { event: event(id), payload }),
            E::Started { node } => (Some(node), O::Started),
            E::Succeeded { node } => (Some(node), O::Succeeded),
            E::Failed { node, cause } => (Some(node), O::Failed(reason(cause))),
            E::Halted { node, cause, .. } => (Some(node), O::Halted(reason(cause))),
            E::Paused { node } => (Some(node), O::Paused),
            E::Resumed { node } => (Some(node), O::Resumed),
            E::WindingDown { node, cause } => (Some(node), O::WindingDown(reason(cause))),
            E::Restarted { node } => (Some(node), O::Restarted),
            E::Emitted { node, name, value } => (Some(node), O::Emitted { name, value }),
            E::Told { node, event, payload, to } => {
                (Some(node), O::Told { event, payload, to: *to })
            }
            E::TaskStarted { node, run } => (Some(node), O::TaskStarted { run: *run }),
            E::Argument { node, port: id, value }
            | E::InputChanged { node, port: id, value, .. } => {
                (Some(node), O::TaskInput { port: port(node, id), value })
            }
            E::TaskWrote { node, port: id, value, .. } => {
                (Some(node), O::TaskOutput { port: port(node, id), value })
            }
            E::TaskEnded { node, run, ending } => {
                let result = (*ending != Ending::Halt).then(|| (*ending == Ending::Success).into());
                (Some(node), O::TaskEnded { run: *run, result })
            }
            E::Asked { node, pool } => {
                (Some(node), O::Asked { pool: &pool.name, everyone: pool.everyone })
            }
            E::Wanted { node, pool, elements } => {
                (Some(node), O::Wanted { pool: &pool.name, elements })
            }
            E::Granted { node, pool, element } => {
                (Some(node), O::Granted { pool: &pool.name, element })
            }
            E::Revoked { node, pool, element } => {
                (Some(node), O::Revoked { pool: &pool.name, element })
            }
            E::Released { node, pool, element } => {
                (Some(node), O::Released { pool: &pool.name, element })
            }
        };
        Some((node.copied(), what))
    }
}

impl fmt::Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((node, what)) = self.parts() else { return write!(f, "{:?}", self.event) };
        match (node, what) {
            (Some(node), _) => {
                write!(f, "{}: {} ", self.tree.place(node), self.tree.node_at(node).name())?
            }
            (None, Observed::Wrote { .. }) => f.write_str("the game ")?,
            (None, _) => {}
        }
        let mut because = |did: &str, reason| match reason {
            Reason::Result => f.write_str(did),
            _ => write!(f, "{did}: {reason}"),
        };
        match what {
            Observed::Started => f.write_str("started"),
            Observed::Succeeded => f.write_str("succeeded"),
            Observed::Failed(reason) => because("failed", reason),
            Observed::Halted(reason) => because("was halted", reason),
            Observed::Paused => f.write_str("set its child aside"),
            Observed::Resumed => f.write_str("resumed its child"),
            Observed::WindingDown(reason) => because("is waiting for exits", reason),
            Observed::Restarted => f.write_str("starts afresh"),
            Observed::Wrote { key, value } => write!(f, "set `{key}` to {value}"),
            Observed::Received { key, value } => write!(f, "the group set `{key}` to {value}"),
            Observed::Sent { event, .. } => write!(f, "the game sent `{event}`"),
            Observed::Heard { event, .. } => write!(f, "it was told `{event}`"),
            Observed::Handling { event, .. } => write!(f, "handling `{event}`"),
            Observed::Emitted { name, .. } => write!(f, "emitted {name:?}"),
            Observed::Told { event, .. } => write!(f, "told {event:?}"),
            Observed::TaskStarted { run } => write!(f, "began run {run}"),
            Observed::TaskInput { port, value } => write!(f, "has `{port}` = {value}"),
            Observed::TaskOutput { port, value } => write!(f, "wrote {value} to `{port}`"),
            Observed::TaskEnded { run, result } => {
                let how = result.map_or("a halt", |it| {
                    if it == Status::Success { "success" } else { "failure" }
                });
                write!(f, "ended run {run} with {how}")
            }
            Observed::Asked { pool, .. } => write!(f, "queued in the pool {pool:?}"),
            Observed::Wanted { elements, .. } => write!(f, "would take {elements}"),
            Observed::Granted { element, .. } => write!(f, "was granted {element}"),
            Observed::Revoked { .. } => f.write_str("was revoked"),
            Observed::Released { element: Value::Unset, .. } => f.write_str("left the queue"),
            Observed::Released { element, .. } => write!(f, "released {element}"),
        }
    }
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unset(key) => return write!(f, "`{key}` is unset"),
            Self::Opened(node) => return write!(f, "the way to {node} opened"),
            Self::Outscored(node) => return write!(f, "{node} scored better"),
            Self::Decided(node) => return write!(f, "{node} took over"),
            Self::Result => "that was its result",
            Self::False => "the condition does not hold",
            Self::Until => "`until` holds",
            Self::Undefined => "an argument is undefined",
            Self::OutOfRange => "an argument is out of range",
            Self::Cooling => "it is cooling down",
            Self::Deadline => "the time ran out",
            Self::NoCase => "no case fits the value",
            Self::Changed => "the value changed",
            Self::Full => "the list is at its limit",
            Self::Resumed => "the pause ended",
            Self::Granted => "an element was granted",
            Self::Revoked => "the claim was revoked",
            Self::GaveUp => "`meanwhile` ended before an element was granted",
            Self::WoundDown => "it had been wound down",
            Self::Stopped => "the game stopped the agent",
            Self::Reloaded => "the tree was reloaded",
        })
    }
}
