//! An agent's state in a form that does not depend on how its memory is laid out. These types are
//! the format of snapshots, and of a trace's `State` line.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::engine::{
    Agent, Nanos, Poll, Status, Storage, Tree, WakeConditions, flag, reached, run_number, word,
};
use crate::error::Result;
use crate::hash::Fnv;
use crate::model::{KeyRole, NodeId, Remembers, ScopedName};
use crate::value::{Entity, EntityMap, Text, Value, portable};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedAgent {
    #[serde(with = "portable")]
    pub entity: Entity,
    #[serde(with = "portable")]
    pub runs: u64,
    /// The tree's stream and the tasks'.
    #[serde(with = "portable")]
    pub random: (u64, u64),
    pub status: Option<Status>,
    /// Only the keys that have been written. The others are whatever the tree declares.
    #[serde(with = "portable")]
    pub keys: Vec<(Text, Value)>,
    /// Each with the `Subtree` node that it belongs to.
    #[serde(with = "portable")]
    pub private: Vec<(NodeId, Text, Value)>,
    /// How often each event has been handled.
    #[serde(with = "portable")]
    pub counts: Vec<(Text, Value)>,
    #[serde(with = "portable")]
    pub events: Vec<(Text, Value)>,
    /// How many of `events` were told. Version 1 has no room for it, so each file stores it apart.
    #[serde(skip)]
    pub told: u32,
    /// When each tagged cooldown ends.
    #[serde(with = "portable")]
    pub tags: Vec<(Text, u64)>,
    /// Only the nodes that hold anything, in order.
    pub(super) nodes: Vec<SavedNode>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedNode {
    pub node: NodeId,
    pub flags: u8,
    pub cursor: u32,
    /// When its cooldown ends, if it is cooling.
    #[serde(with = "portable")]
    pub timer: u64,
    #[serde(with = "portable")]
    pub words: Vec<u64>,
    /// A task's inputs, one for each port; a `Watch`'s value; or a `Claim`'s values.
    #[serde(with = "portable")]
    pub values: Vec<Value>,
    /// A task's own state.
    pub state: Option<String>,
    /// The outputs of a finished ticket, by port.
    #[serde(with = "portable")]
    pub results: Vec<(u32, Value)>,
}

/// What an agent sleeps on. It changes no behaviour except who uses up a budget, and means
/// something only for the layout that it was saved with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "SavedRest")]
pub(crate) struct SavedWakeConditions(
    #[serde(with = "portable")] u64,
    #[serde(with = "portable")] u64,
    #[serde(with = "portable")] u64,
    u32,
);

impl SavedAgent {
    /// Everything but the tasks' own states.
    pub(crate) fn new(agent: &Agent, tree: &Tree, now: Nanos) -> Self {
        let (model, plan) = (tree.model(), tree.plan());
        let cooling = |timer| Some(agent.memory.u64(timer)).filter(|&until| !reached(now, until));
        let tags = plan.cooldowns.tagged(&agent.memory).filter(|&(_, until)| !reached(now, until));
        let queues = agent.queues.as_deref();
        let events = queues.iter().flat_map(|queues| &queues.events);
        let mut saved = Self {
            entity: agent.entity,
            runs: agent.runs,
            random: (agent.random().tree, agent.random().tasks),
            status: agent.status,
            keys: Vec::new(),
            private: Vec::new(),
            counts: Vec::new(),
            events: events
                .map(|(event, payload)| {
                    (model.events[*event as usize].name.clone(), payload.clone())
                })
                .collect(),
            told: queues.map_or(0, |queues| queues.told as u32),
            tags: tags.map(|(tag, until)| (tag.clone(), until)).collect(),
            nodes: Vec::new(),
        };
        saved.tags.sort_unstable();
        for (id, key) in (0..).zip(&model.keys).filter(|&(id, _)| agent.is_written(plan, id)) {
            let (name, value) = (key.name.clone(), agent.read(plan, id));
            match key.role {
                KeyRole::Public => saved.keys.push((name, value)),
                KeyRole::Private(owner) => saved.private.push((owner, name, value)),
                KeyRole::Count => saved.counts.push((name, value)),
                KeyRole::Payload => {}
            }
        }
        for (id, compiled) in (0..).zip(&plan.nodes) {
            if agent.memory.u8(id) == 0 && matches!(compiled.op.remembers(), Remembers::Nothing) {
                continue;
            }
            let load = |storage: &Storage| storage.load(&agent.memory);
            let running = agent.is_running(id);
            let mut node =
                SavedNode { node: id, flags: agent.memory.u8(id), ..SavedNode::default() };
            if running {
                node.cursor = if compiled.cursor == 0 { 0 } else { agent.cursor(compiled) as u32 };
                node.words
                    .extend((0..compiled.word_count).map(|index| agent.word(compiled, index)));
                if !(agent.has(id, flag::SUSPENDED) && model.signature(id).is_some()) {
                    node.values.extend(compiled.values.iter().map(load));
                }
                let results = queues
                    .iter()
                    .flat_map(|queues| &queues.results)
                    .filter(|result| result.0 == id);
                node.results.extend(results.map(|(_, port, value)| (*port, value.clone())));
            }
            match compiled.op.remembers() {
                Remembers::Place => node.cursor = agent.cursor(compiled) as u32,
                Remembers::Timer(None) => node.timer = cooling(compiled.timer).unwrap_or(0),
                Remembers::Value(_) if !running => {
                    node.values.extend(compiled.values.iter().map(load).filter(Value::is_set))
                }
                Remembers::Nothing
                | Remembers::Success
                | Remembers::Timer(_)
                | Remembers::Value(_) => {}
            }
            if !running {
                node.flags &= !flag::QUIET;
            }
            if node.flags != 0 || node.cursor != 0 || node.timer != 0 || !node.values.is_empty() {
                saved.nodes.push(node);
            }
        }
        saved
    }

    /// With the tasks' own states.
    pub(crate) fn whole(agent: &Agent, tree: &Tree, now: Nanos) -> Result<Self> {
        let mut saved = Self::new(agent, tree, now);
        for (node, state) in agent.queues.iter().flat_map(|queues| &queues.states) {
            let unsaved = |cause: String| tree.unsaved_state(*node, &cause);
            if let Ok(at) = saved.nodes.binary_search_by_key(node, |saved| saved.node) {
                saved.nodes[at].state = Some(state.save().map_err(unsaved)?);
            }
        }
        Ok(saved)
    }

    /// Without what a trace's ticks say themselves: when each task is called, and how it ends.
    pub(crate) fn for_trace(agent: &Agent, tree: &Tree, now: Nanos) -> Self {
        let mut saved = Self::new(agent, tree, now);
        for node in saved.nodes.iter_mut().filter(|it| tree.model().signature(it.node).is_some()) {
            node.flags &= !(flag::FINISHED | flag::FINISHED_WELL);
            node.results.clear();
            for (index, word) in (0..).zip(&mut node.words) {
                *word = if index == word::RUN { run_number(*word) } else { 0 };
            }
        }
        saved
    }

    /// Gives each running task a value for each port that it has in `tree`.
    pub(crate) fn fit_to_ports(&mut self, tree: &Tree) {
        let model = tree.model();
        for node in self.nodes.iter_mut().filter(|it| (it.node as usize) < model.nodes.len()) {
            if let Some(task) = model.signature(node.node) {
                node.values.resize(task.ports.len(), Value::Unset);
            }
        }
    }

    /// The nodes that were running, in order.
    pub(crate) fn running(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().filter(|it| it.flags & flag::RUNNING != 0).map(|it| it.node)
    }

    /// The `run` of the ticket that the task at `node` had, if that could still be finished.
    pub(crate) fn open_run(&self, node: NodeId) -> Option<u64> {
        let node =
            self.node(node).filter(|it| it.flags & (flag::FINISHED | flag::SUSPENDED) == 0)?;
        node.words.get(word::RUN as usize).copied()
    }

    /// Each key that it has a value for, its subtrees' too.
    pub(crate) fn written_keys(&self) -> impl Iterator<Item = (Text, Value)> {
        let private = self.private.iter().map(|(_, name, value)| (name.clone(), value.clone()));
        self.keys.iter().cloned().chain(private)
    }

    pub(crate) fn key_names(&self) -> impl Iterator<Item = ScopedName> {
        let private = self.private.iter().map(|(_, name, _)| (true, name.clone()));
        self.keys.iter().map(|(name, _)| (false, name.clone())).chain(private)
    }

    /// Takes each old name with the new.
    pub(crate) fn rename_keys(&mut self, renames: &BTreeMap<ScopedName, Text>) {
        let private = self.private.iter_mut().map(|(_, name, _)| (true, name));
        for (is_private, name) in self.keys.iter_mut().map(|(name, _)| (false, name)).chain(private)
        {
            renames
                .get(&(is_private, name.clone()))
                .into_iter()
                .for_each(|new| name.clone_from(new));
        }
    }

    /// Maps all but those in its tasks' own states.
    pub(crate) fn map_entities(&mut self, entities: &EntityMap) {
        self.entity = entities.entity(self.entity);
        let named = self.keys.iter_mut().chain(&mut self.events).map(|(_, value)| value);
        let private = self.private.iter_mut().map(|(_, _, value)| value);
        let nodes = self.nodes.iter_mut().flat_map(|SavedNode { values, results, .. }| {
            values.iter_mut().chain(results.iter_mut().map(|(_, value)| value))
        });
        named.chain(private).chain(nodes).for_each(|value| entities.apply(value));
    }

    /// Whether `nodes` is as it was saved: ascending, with no node twice.
    pub(crate) fn is_in_order(&self) -> bool {
        self.nodes.is_sorted_by(|a, b| a.node < b.node)
    }

    pub(super) fn node(&self, node: NodeId) -> Option<&SavedNode> {
        self.nodes.binary_search_by_key(&node, |saved| saved.node).ok().map(|at| &self.nodes[at])
    }

    /// Hashes all of it.
    pub(crate) fn checksum(&self, hash: Fnv) -> Fnv {
        let named = |hash: Fnv, (name, value): &(Text, Value)| hash.text(name).value(value);
        let node = |hash: Fnv, node: &SavedNode| {
            hash.bytes(&[node.flags])
                .number(u64::from(node.node) << 32 | u64::from(node.cursor))
                .number(node.timer)
                .each(node.words.iter().copied(), Fnv::number)
                .each(&node.values, Fnv::value)
                .each(&node.state, |hash, state| hash.text(state))
                .each(&node.results, |hash, (port, value)| hash.number((*port).into()).value(value))
        };
        let hash = if self.told == 0 { hash } else { hash.number(self.told.into()) };
        [self.entity.0, self.runs, self.random.0, self.random.1]
            .into_iter()
            .fold(hash, Fnv::number)
            .each(self.status, |hash, status| hash.number(status as u64))
            .each(&self.keys, named)
            .each(&self.private, |hash, (owner, name, value)| {
                hash.number((*owner).into()).text(name).value(value)
            })
            .each(&self.counts, named)
            .each(&self.events, named)
            .each(&self.tags, |hash, (tag, until)| hash.text(tag).number(*until))
            .each(&self.nodes, node)
    }
}

impl SavedWakeConditions {
    pub(crate) fn of(agent: &Agent) -> Self {
        let WakeConditions { changed, watch, deadline, poll } = agent.wake;
        Self(changed, watch, deadline, poll.0)
    }

    pub(super) fn restored(self) -> WakeConditions {
        let Self(changed, watch, deadline, poll) = self;
        WakeConditions { changed, watch, deadline, poll: Poll(poll) }
    }

    pub(crate) fn hash(self, hash: Fnv) -> Fnv {
        hash.number(self.0).number(self.1).number(self.2).number(self.3.into())
    }
}
