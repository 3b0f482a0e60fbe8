//! Building an agent from a saved one, on a tree that may have been edited since.
//!
//! Nothing saved is trusted: whatever it holds, the agent that comes out is one that the engine
//! could have reached.

use std::collections::BTreeSet;

use super::{Matching, SavedAgent, SavedNode, SavedWakeConditions};
use crate::engine::{
    Agent, BoundTask, BoundTree, CompiledNode, NEVER, Nanos, RandomStreams, Storage, TaskState,
    WakeConditions, flag,
};
use crate::expr::KeyId;
use crate::model::{Children, NodeId, Op, Remembers, Word};
use crate::value::{Text, Type, Value};

/// Gives the state of a saved run whose task has state, from its old node and its saved text.
/// `None` if the run cannot go on.
pub(crate) type StateLoader<'a> =
    &'a mut dyn FnMut(NodeId, Option<&str>, BoundTask) -> Option<Box<dyn TaskState>>;

pub(crate) struct Import<'a> {
    pub saved: &'a SavedAgent,
    pub wake: Option<SavedWakeConditions>,
    pub matching: &'a Matching,
    pub bound: &'a BoundTree,
    /// The clock when it was saved, and now. Timers keep what they had left.
    pub clocks: (Nanos, Nanos),
}

/// What comes of an import.
pub(crate) struct Imported {
    pub agent: Agent,
    pub keys: Vec<Text>,
    pub lost_keys: Vec<Text>,
    /// For each old node, whether it runs on.
    runs_on: Vec<bool>,
}

impl Imported {
    /// The old nodes that were running and do not run on.
    pub(crate) fn stopped(&self, saved: &SavedAgent) -> impl Iterator<Item = NodeId> {
        saved.running().filter(|&node| self.runs_on.get(node as usize) != Some(&true))
    }
}

impl Import<'_> {
    pub(crate) fn run(&self, states: StateLoader<'_>) -> Imported {
        let saved = self.saved;
        let mut agent = Agent::new(saved.entity, 0, &self.bound.tree);
        agent.random = RandomStreams { tree: saved.random.0, tasks: saved.random.1 };
        agent.reserve(self.bound);
        (agent.runs, agent.status) = (saved.runs, saved.status);
        let runs_on = vec![false; self.matching.node.len()];
        let mut out = Imported { agent, keys: Vec::new(), lost_keys: Vec::new(), runs_on };

        self.keys(&mut out);
        for node in &saved.nodes {
            self.remembered(&mut out.agent, node);
        }
        self.resume(&mut out, 0, 0, states);

        let all_run_on = out.stopped(saved).next().is_none();
        let agent = &mut out.agent;
        let wake = self.wake.map(SavedWakeConditions::restored).filter(|wake| {
            let is_task =
                |node| self.bound.tree.plan().lasting.contains(&node) && agent.is_running(node);
            self.matching.exact && all_run_on && wake.poll.task().is_none_or(is_task)
        });
        agent.wake = wake.map_or(WakeConditions::AWAKE, |wake| WakeConditions {
            deadline: self.shift(wake.deadline),
            ..wake
        });
        out
    }

    fn compiled(&self, node: NodeId) -> &CompiledNode {
        &self.bound.tree.plan().nodes[node as usize]
    }

    fn new_node(&self, old: NodeId) -> Option<NodeId> {
        *self.matching.node.get(old as usize)?
    }

    fn shift(&self, time: Nanos) -> Nanos {
        let (then, now) = self.clocks;
        if time == 0 || time == NEVER || then == now {
            time
        } else {
            time.saturating_add(now).saturating_sub(then)
        }
    }

    fn keys(&self, out: &mut Imported) {
        let (saved, tree) = (self.saved, &self.bound.tree);
        let (model, plan) = (tree.model(), tree.plan());
        let mut keep = |key: Option<KeyId>, value: &Value| {
            let key = key.filter(|&key| fits(&model.keys[key as usize].ty, value));
            key.inspect(|&key| {
                // Not `write`, which would leave a declared 0.0 in place of a saved -0.0.
                out.agent.memory.store(&plan.slots[key as usize], value);
                out.agent.set_written(plan, key, true);
            })
            .is_some()
        };
        for (name, value) in &saved.keys {
            if keep(tree.key(name), value) { &mut out.keys } else { &mut out.lost_keys }
                .push(name.clone());
        }
        for (owner, name, value) in &saved.private {
            let place = self.new_node(*owner).map(|owner| (owner, name.clone()));
            keep(place.and_then(|place| self.matching.private.get(&place).copied()), value);
        }
        for (name, count) in &saved.counts {
            keep(tree.event(name).map(|event| model.events[event as usize].count), count);
        }
        for (name, payload) in saved.events.iter().take(Agent::EVENT_LIMIT) {
            if let Some(event) = tree.event(name)
                && let Ok(payload) = tree.admit_old_payload(event, payload.clone())
            {
                out.agent.queues().events.push((event, payload));
            }
        }
        let tags = saved.tags.iter().map(|(tag, until)| (tag, self.shift(*until)));
        plan.cooldowns.restore(&mut out.agent.memory, tags);
    }

    /// What a node holds whether or not it runs.
    fn remembered(&self, agent: &mut Agent, saved: &SavedNode) {
        let Some(node) = self.new_node(saved.node) else { return };
        let compiled = self.compiled(node);
        agent.mark(
            node,
            saved.flags & (flag::OPEN | flag::DONE | flag::SUCCEEDED | flag::FAILED),
            true,
        );
        let mut restore_value = |ty: &Type| {
            if let ([Storage::Slot(slot)], [value]) = (&*compiled.values, &saved.values[..])
                && fits(ty, value)
            {
                agent.memory.store(slot, value);
            }
        };
        match compiled.op.remembers() {
            Remembers::Nothing | Remembers::Success => {}
            Remembers::Place => {
                agent.set_cursor(compiled, self.new_cursor(saved).min(compiled.children.len()))
            }
            Remembers::Timer(None) => agent.memory.set_u64(compiled.timer, self.shift(saved.timer)),
            Remembers::Timer(Some(_)) => restore_value(&Type::Text),
            Remembers::Value(value) => restore_value(value.ty()),
        }
    }

    /// Where the running child is now. If it is gone, what follows the siblings before it.
    fn new_cursor(&self, saved: &SavedNode) -> usize {
        let olds = &self.matching.children[saved.node as usize];
        let position =
            |old: &NodeId| self.matching.position[*old as usize].map(|position| position as usize);
        let after = || {
            olds.iter()
                .take(saved.cursor as usize)
                .rev()
                .find_map(position)
                .map_or(0, |last| last + 1)
        };
        olds.get(saved.cursor as usize).and_then(position).unwrap_or_else(after)
    }

    /// Sets `new` running if `old` was and can go on. Either may have `Subtree`s that the other
    /// has not.
    fn resume(&self, out: &mut Imported, old: NodeId, new: NodeId, states: StateLoader<'_>) {
        if self.matching.position[old as usize].is_none() {
            return;
        }
        let (mut inner_old, mut inner_new) = (old, new);
        while let Op::Subtree { .. } = self.compiled(inner_new).op {
            inner_new += 1;
        }
        while (inner_old as usize) < out.runs_on.len()
            && self.new_node(inner_old) != Some(inner_new)
        {
            inner_old += 1;
        }
        let saved = self.saved.node(inner_old).filter(|saved| saved.flags & flag::RUNNING != 0);
        if saved.is_some_and(|saved| {
            self.new_node(inner_old).is_some() && self.run_on(out, saved, inner_new, states)
        }) {
            out.runs_on[old as usize..=inner_old as usize].fill(true);
            (new..=inner_new).for_each(|node| out.agent.mark(node, flag::RUNNING, true));
        }
    }

    fn run_on(
        &self,
        out: &mut Imported,
        saved: &SavedNode,
        node: NodeId,
        states: StateLoader<'_>,
    ) -> bool {
        let compiled = self.compiled(node);
        let olds = &self.matching.children[saved.node as usize];
        let moved =
            olds.get(saved.cursor as usize).and_then(|&old| self.matching.position[old as usize]);
        if saved.words.len() != compiled.word_count as usize {
            return false;
        }
        if let Op::Task { call } = &compiled.op {
            return self.run_task_on(&mut out.agent, saved, node, call.task, states);
        }
        let (children, at) = (compiled.op.children(), saved.cursor as usize);
        let cursor = match children {
            Children::Leaf | Children::Repeated | Children::All | Children::AllUntilEnded => 0,
            Children::Main(index) | Children::MainBesideOthers(index) => index,
            Children::FirstThenSecond => out.agent.has(node, flag::DONE).into(),
            // It would look up the word of a child that it does not have.
            Children::OneByPosition if compiled.word_count > 0 && at >= compiled.children.len() => {
                return false;
            }
            Children::OneByPosition => at,
            Children::OneByScore if moved.is_none() => return false,
            Children::OneByScore
            | Children::OneInTurn
            | Children::OneByPriority
            | Children::OneAfterRetries => self.new_cursor(saved),
        };
        if children.has_cursor() {
            out.agent.set_cursor(compiled, cursor);
        }
        self.words(&mut out.agent, saved, compiled);
        out.agent.mark(node, saved.flags & flag::QUIET, self.matching.exact);

        for (index, &old) in olds.iter().enumerate() {
            let Some(position) =
                self.matching.position[old as usize].map(|position| position as usize)
            else {
                continue;
            };
            let child = compiled.children[position];
            let results = self
                .saved
                .node(old)
                .map_or(0, |saved| saved.flags & (flag::SUCCEEDED | flag::FAILED));
            out.agent.mark(child, flag::SUCCEEDED | flag::FAILED, false);
            out.agent.mark(child, results, true);
            let may_run = match children {
                Children::AllUntilEnded => results == 0,
                Children::All => true,
                _ => position == cursor,
            };
            if may_run {
                self.resume(out, old, child, states);
            } else if children == Children::OneByPriority
                && position < cursor
                && index >= saved.cursor as usize
            {
                // It has moved ahead of the running child, and its gates have never been noted.
                (child..self.compiled(child).end)
                    .for_each(|below| out.agent.mark(below, flag::OPEN, false));
            }
        }
        true
    }

    fn words(&self, agent: &mut Agent, saved: &SavedNode, compiled: &CompiledNode) {
        let (state, (then, now)) = (compiled.op.state(), self.clocks);
        for (index, &word) in saved.words.iter().enumerate() {
            let word = match state.word(index) {
                Word::Number => word,
                Word::Deadline => self.shift(word),
                Word::PastTime => now.saturating_sub(then.saturating_sub(word)),
            };
            agent.set_word(compiled, index as u32, word);
        }
    }

    fn run_task_on(
        &self,
        agent: &mut Agent,
        saved: &SavedNode,
        node: NodeId,
        task: u32,
        states: StateLoader<'_>,
    ) -> bool {
        let (compiled, bound) = (self.compiled(node), self.bound.tasks[node as usize]);
        let signature = &self.bound.tree.model().tasks[task as usize];
        let inputs_fit = saved.values.len() == compiled.values.len()
            && signature.ports.iter().zip(&saved.values).zip(&compiled.values).all(
                |((port, value), storage)| match storage {
                    Storage::Slot(_) if value.is_set() => fits(port.value_type(), value),
                    Storage::Slot(_) => port.optional,
                    Storage::Constant(_) => true,
                },
            );
        let state = (bound.stateful && inputs_fit)
            .then(|| states(saved.node, saved.state.as_deref(), bound))
            .flatten();
        if bound.instant || !inputs_fit || bound.stateful != state.is_some() {
            return false;
        }
        if let Some(state) = state {
            agent.queues().states.push((node, state));
        }
        for (value, storage) in saved.values.iter().zip(&compiled.values) {
            if let Storage::Slot(slot) = storage {
                agent.memory.store(slot, value);
            }
        }
        self.words(agent, saved, compiled);
        if saved.flags & flag::FINISHED != 0 {
            agent.mark(node, saved.flags & (flag::FINISHED | flag::FINISHED_WELL), true);
            // The engine's work on these is not linear, so only a port's last write is kept.
            let mut ports: BTreeSet<u32> = (0..signature.ports.len() as u32).collect();
            let last = saved.results.iter().rev().filter(|(port, _)| ports.remove(port));
            let last: Vec<_> = last.map(|(port, value)| (node, *port, value.clone())).collect();
            agent.queues().results.extend(last.into_iter().rev());
        }
        true
    }
}

/// Whether a value is of a type as it stands.
fn fits(ty: &Type, value: &Value) -> bool {
    ty.admit(value.clone()).is_ok_and(|admitted| admitted == *value)
}
