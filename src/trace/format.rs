//! The lines of a trace file. `docs/traces.md` describes them.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::{Ending, EngineEvent, ListEdit, Pool, SavedAgent, Status, Tree};
use crate::model::{KeyRole, NodeId};
use crate::runtime::Jump;
use crate::value::{Text, Value};

/// Version 2 adds `jump`, the acts `Root`, `Push` and `Remove`, and all that groups and `Drift` need.
pub(super) const VERSION: u32 = 2;

/// The most ticks on one `Quiet` line, so that a short file cannot ask for endless work.
#[allow(unexpected_cfgs, reason = "a fuzzer takes long honest work for a hang")]
pub(super) const QUIET_LIMIT: u64 = if cfg!(fuzzing) { 1000 } else { 1 << 20 };

/// The second line, `Tasks({...})`, is a tasks file and has no variant here.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Line {
    Trace {
        version: u32,
        tree: String,
    },
    /// A path relative to the tree's own file, which comes first, and the text.
    Source(String, String),
    State {
        tick: u64,
        ns: u64,
        /// The first has none.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        jump: Option<Jump>,
        agent: Box<SavedAgent>,
        /// [`SavedAgent::told`].
        #[serde(default, skip_serializing_if = "is_zero")]
        told: u32,
    },
    Set(Text, Value),
    Send(Text, Value),
    /// The group's value of a shared key.
    Shared(Text, Value),
    /// An event from another agent.
    Told(Text, Value),
    Grant(Pool, Value),
    /// With the element that the claim held, which is unset if it was waiting.
    Revoke(Pool, Value),
    /// The time of the input that follows, where a `Drift` counts from it.
    Clock {
        tick: u64,
        ns: u64,
    },
    Tick {
        tick: u64,
        ns: u64,
        did: Vec<Act>,
    },
    /// `count` ticks from `tick` on, each `every` ticks and `dt` nanoseconds after the last.
    Quiet {
        tick: u64,
        ns: u64,
        count: u64,
        every: u64,
        dt: u64,
    },
    Stop {
        tick: u64,
        ns: u64,
        did: Vec<Act>,
    },
    End {
        ticks: u64,
    },
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// One thing that an agent did. The number is a task's run, and the text after it the task or a
/// port. Nothing here names a node, so a refactor leaves it all as it was.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Act {
    /// With the arguments that are defined.
    Start(u64, Text, BTreeMap<Text, Value>),
    Input(u64, Text, Value),
    Write(u64, Text, Value),
    Success(u64, Text),
    Failure(u64, Text),
    Halt(u64, Text),
    Emit(Text, Value),
    /// With the payload, and the entity that it is for. Each is unset if there is none.
    Tell(Text, Value, Value),
    Ask(Pool),
    /// The elements that a waiting claim would take from now on.
    Want(Pool, Value),
    /// With the element, which is unset if the claim was waiting.
    Release(Pool, Value),
    /// The tick's last write of a whole top-level key.
    Key(Text, Value),
    /// What was done to a top-level list after that.
    Push(Text, Value),
    Remove(Text, Value),
    /// The root's result, where that is not the one before. Before the first tick it is `Running`.
    Root(Status),
}

/// An act, and where it comes from.
pub(super) struct NodeAct {
    pub act: Act,
    pub node: NodeId,
    /// How many of the tick's events lead up to it, its own included.
    pub events: usize,
}

impl Line {
    /// How many of the steps that a [`Jump`] counts back over this holds.
    pub(super) fn steps(&self) -> u64 {
        match self {
            Self::Trace { .. } | Self::Source(..) | Self::Clock { .. } | Self::End { .. } => 0,
            Self::Quiet { count, .. } => *count,
            _ => 1,
        }
    }
}

/// What a tick's events come to.
pub(super) fn acts<'a>(tree: &Tree, events: impl Iterator<Item = &'a EngineEvent>) -> Vec<NodeAct> {
    let model = tree.model();
    let task = |node: NodeId| model.nodes[node as usize].name.clone();
    let port = |node, port: u32| {
        Text::from(model.signature(node).map_or("", |task| task.ports[port as usize].name()))
    };
    let public = |key: u32| {
        let key = &model.keys[key as usize];
        (key.role == KeyRole::Public).then_some(&key.name)
    };
    let mut acts: Vec<NodeAct> = Vec::new();
    let mut writes: BTreeMap<&Text, Vec<NodeAct>> = BTreeMap::new();
    for (count, event) in (1..).zip(events) {
        let by = |node, act| NodeAct { act, node, events: count };
        match *event {
            EngineEvent::TaskStarted { node, run } => {
                acts.push(by(node, Act::Start(run, task(node), BTreeMap::new())));
            }
            EngineEvent::Argument { node, port: index, ref value } => {
                if let Some(NodeAct { act: Act::Start(_, _, arguments), events, .. }) =
                    acts.last_mut()
                {
                    arguments.extend(value.is_set().then(|| (port(node, index), value.clone())));
                    *events = count;
                }
            }
            EngineEvent::InputChanged { node, run, port: index, ref value } => {
                acts.push(by(node, Act::Input(run, port(node, index), value.clone())));
            }
            EngineEvent::TaskWrote { node, run, port: index, ref value } => {
                acts.push(by(node, Act::Write(run, port(node, index), value.clone())));
            }
            EngineEvent::TaskEnded { node, run, ending } => {
                let act = match ending {
                    Ending::Success => Act::Success,
                    Ending::Failure => Act::Failure,
                    Ending::Halt => Act::Halt,
                };
                acts.push(by(node, act(run, task(node))));
            }
            EngineEvent::Emitted { node, ref name, ref value } => {
                acts.push(by(node, Act::Emit(name.clone(), value.clone())));
            }
            EngineEvent::Told { node, ref event, ref payload, to } => {
                acts.push(by(node, Act::Tell(event.clone(), payload.clone(), to.into())));
            }
            EngineEvent::Asked { node, ref pool } => acts.push(by(node, Act::Ask(pool.clone()))),
            EngineEvent::Wanted { node, ref pool, ref elements } => {
                acts.push(by(node, Act::Want(pool.clone(), elements.clone())));
            }
            EngineEvent::Released { node, ref pool, ref element } => {
                acts.push(by(node, Act::Release(pool.clone(), element.clone())));
            }
            EngineEvent::Wrote { key, ref value, by: Some(node) }
                if let Some(name) = public(key) =>
            {
                writes.insert(name, vec![by(node, Act::Key(name.clone(), value.clone()))]);
            }
            EngineEvent::ListEdited { key, ref edit, by: node } if let Some(name) = public(key) => {
                let act = match edit {
                    ListEdit::Push(value) => Act::Push(name.clone(), value.clone()),
                    ListEdit::Remove(value) => Act::Remove(name.clone(), value.clone()),
                };
                writes.entry(name).or_default().push(by(node, act));
            }
            _ => {}
        }
    }
    acts.extend(writes.into_values().flatten());
    acts
}

impl Act {
    /// The top-level key that this writes.
    pub(super) fn key(&self) -> Option<&Text> {
        match self {
            Self::Key(key, _) | Self::Push(key, _) | Self::Remove(key, _) => Some(key),
            _ => None,
        }
    }
}

impl fmt::Display for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(_, task, arguments) if arguments.is_empty() => write!(f, "start {task}"),
            Self::Start(_, task, arguments) => {
                let arguments: Vec<_> =
                    arguments.iter().map(|(port, value)| format!("{port}: {value}")).collect();
                write!(f, "start {task}({})", arguments.join(", "))
            }
            Self::Input(_, port, value) => write!(f, "a running task's `{port}` becomes {value}"),
            Self::Write(_, port, value) => write!(f, "a task writes {value} to `{port}`"),
            Self::Success(_, task) => write!(f, "success {task}"),
            Self::Failure(_, task) => write!(f, "failure {task}"),
            Self::Halt(_, task) => write!(f, "halt {task}"),
            Self::Emit(name, Value::Unset) => write!(f, "emit {name}"),
            Self::Emit(name, value) => write!(f, "emit {name} with {value}"),
            Self::Tell(event, payload, to) => {
                write!(f, "tell {event}")?;
                let parts = [("with", payload), ("to", to)];
                let mut given = parts.into_iter().filter(|(_, value)| value.is_set());
                given.try_for_each(|(word, value)| write!(f, " {word} {value}"))
            }
            Self::Ask(pool) => write!(f, "queue in {pool}"),
            Self::Want(pool, elements) => write!(f, "wait in {pool} for one of {elements}"),
            Self::Release(pool, Value::Unset) => write!(f, "leave the queue of {pool}"),
            Self::Release(pool, element) => write!(f, "release {element} in {pool}"),
            Self::Key(key, value) => write!(f, "`{key}` is {value}"),
            Self::Push(key, value) => write!(f, "push {value} onto `{key}`"),
            Self::Remove(key, value) => write!(f, "remove {value} from `{key}`"),
            Self::Root(Status::Success) => f.write_str("the root succeeds"),
            Self::Root(Status::Failure) => f.write_str("the root fails"),
            Self::Root(Status::Running) => f.write_str("the root runs on"),
        }
    }
}
