//! Building an agent from a saved one, on a tree that may have been edited since.
//!
//! Nothing saved is trusted: whatever it holds, the agent that comes out is one that the engine
//! could have reached.

use std::collections::BTreeSet;

use super::{Matching, SavedAgent, SavedNode, SavedWakeConditions};
use crate::engine::drift::DriftState;
use crate::engine::nodes::{claim, pause};
use crate::engine::{
    Agent, BoundTask, BoundTree, CompiledNode, NEVER, Nanos, Poll, RandomStreams, Storage,
    TaskState, WakeConditions, claim_value, flag,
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
    /// Of those keys, of subtrees' keys and of waiting events.
    pub lost_values: Vec<(Text, Value)>,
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
        agent.set_random(RandomStreams { tree: saved.random.0, tasks: saved.random.1 });
        agent.reserve(self.bound);
        (agent.runs, agent.status) = (saved.runs, saved.status);
        let runs_on = vec![false; self.matching.node.len()];
        let (keys, lost_keys, lost_values) = Default::default();
        let mut out = Imported { agent, keys, lost_keys, lost_values, runs_on };

        self.keys(&mut out);
        for node in &saved.nodes {
            self.remembered(&mut out.agent, node);
        }
        self.resume(&mut out, (0, 0), false, states);
        out.agent.restart_drifts(&self.bound.tree, self.clocks.1);

        let all_run_on = out.stopped(saved).next().is_none();
        let agent = &mut out.agent;
        let wake = self.wake.map(SavedWakeConditions::restored).filter(|wake| {
            let is_task = |node| {
                let tree = &self.bound.tree;
                tree.plan().lasting.contains(&node)
                    && agent.is_running(node)
                    && !agent.has(node, flag::SUSPENDED)
                    && agent.view(tree, 0).is_active(node)
            };
            let hears_events = wake.poll == Poll::WALK || !agent.has_events();
            self.matching.exact
                && all_run_on
                && hears_events
                && wake.poll.task().is_none_or(is_task)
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
            let key = key.filter(|&key| model.keys[key as usize].ty.fits(value));
            key.inspect(|&key| {
                // Not `write`, which would leave a declared 0.0 in place of a saved -0.0.
                out.agent.memory.store(&plan.slots[key as usize], value);
                out.agent.set_written(plan, key, true);
            })
            .is_some()
        };
        for (name, value) in &saved.keys {
            if keep(tree.key(name), value) {
                out.keys.push(name.clone());
            } else {
                out.lost_keys.push(name.clone());
                out.lost_values.push((name.clone(), value.clone()));
            }
        }
        for (owner, name, value) in &saved.private {
            let place = self.new_node(*owner).map(|owner| (owner, name.clone()));
            if !keep(place.and_then(|place| self.matching.private.get(&place).copied()), value) {
                out.lost_values.push((name.clone(), value.clone()));
            }
        }
        for (name, count) in &saved.counts {
            keep(tree.event(name).map(|event| model.events[event as usize].count), count);
        }
        for (index, (name, payload)) in (0..).zip(&saved.events).take(Agent::EVENT_LIMIT) {
            if let Some(event) = tree.event(name)
                && let Ok(payload) = tree.admit_old_payload(event, payload.clone())
            {
                out.agent.queues().events.push((event, payload));
                out.agent.queues().told += usize::from(index < saved.told);
            } else {
                out.lost_values.push((name.clone(), payload.clone()));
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
                && ty.fits(value)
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
    /// has not. `aside` says that a `Pause` has set it aside.
    fn resume(
        &self,
        out: &mut Imported,
        (old, new): (NodeId, NodeId),
        aside: bool,
        states: StateLoader<'_>,
    ) {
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
            self.new_node(inner_old).is_some() && self.run_on(out, saved, inner_new, aside, states)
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
        aside: bool,
        states: StateLoader<'_>,
    ) -> bool {
        let compiled = self.compiled(node);
        let olds = &self.matching.children[saved.node as usize];
        let moved =
            olds.get(saved.cursor as usize).and_then(|&old| self.matching.position[old as usize]);
        if saved.words.len() != compiled.word_count as usize {
            return false;
        }
        match &compiled.op {
            Op::Task { call } if saved.flags & flag::SUSPENDED != 0 => {
                out.agent.mark(node, flag::SUSPENDED, call.lasting);
                (0..compiled.word_count).for_each(|index| out.agent.set_word(compiled, index, 0));
                return call.lasting;
            }
            Op::Task { call } => {
                return !aside && self.run_task_on(&mut out.agent, saved, node, call.task, states);
            }
            Op::Drift { .. }
                if !DriftState::from_words(|at| saved.words[at as usize]).is_sound() =>
            {
                return false;
            }
            Op::Claim { from, .. }
                if !restore_claim(&mut out.agent, saved, compiled, from.ty()) =>
            {
                return false;
            }
            // With the last `Outro` gone, nothing would end the wind-down.
            _ if saved.flags & flag::WINDING != 0 && !compiled.has_outro => return false,
            _ => {}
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
            Children::MainOrOther(_) | Children::MainOrMeanwhile => at.min(1),
            Children::OneByScore if moved.is_none() => return false,
            Children::OneByScore
            | Children::OneInTurn
            | Children::OneByPriority
            | Children::OneAfterRetries => self.new_cursor(saved),
        };
        if children.has_cursor() {
            out.agent.set_cursor(compiled, cursor);
        }
        self.words(&mut out.agent, saved, compiled, aside);
        out.agent.mark(node, saved.flags & flag::QUIET, self.matching.exact);
        out.agent.mark(node, saved.flags & flag::WINDING, compiled.op.winds_down());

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
                self.resume(out, (old, child), aside, states);
            } else if children == Children::MainOrMeanwhile && position == pause::CHILD {
                self.resume(out, (old, child), true, states);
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

    fn words(&self, agent: &mut Agent, saved: &SavedNode, compiled: &CompiledNode, aside: bool) {
        let (state, (then, now)) = (compiled.op.state(), self.clocks);
        for (index, &word) in saved.words.iter().enumerate() {
            let word = match state.word(index) {
                _ if aside => word,
                Word::Number => word,
                Word::Origin => word.wrapping_add(now).wrapping_sub(then),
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
                    _ if port.out_of_range(value).is_some() => false,
                    Storage::Slot(_) if value.is_set() => port.value_type().fits(value),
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
        self.words(agent, saved, compiled, false);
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

/// False if the saved values are not those of a `Claim` from a list of this type.
fn restore_claim(
    agent: &mut Agent,
    saved: &SavedNode,
    compiled: &CompiledNode,
    list: &Type,
) -> bool {
    let Ok(values) = <&[Value; claim_value::COUNT]>::try_from(&saved.values[..]) else {
        return false;
    };
    let (wanted, element) = (&values[claim_value::WANTED], &values[claim_value::ELEMENT]);
    let is_sound = Type::Text.fits(&values[claim_value::POOL])
        && match (wanted, element) {
            (Value::Unset, Value::Unset) => saved.cursor as usize != claim::CHILD,
            (_, Value::Unset) => saved.cursor as usize != claim::CHILD && list.fits(wanted),
            (Value::Unset, _) => list.fits(&Value::List([element.clone()].into_iter().collect())),
            _ => false,
        };
    if is_sound {
        (0..).zip(values).for_each(|(index, value)| agent.set_claim_value(compiled, index, value));
    }
    is_sound
}
