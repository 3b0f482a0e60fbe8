//! Comparing a replayed tick with the recorded one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt::Write;

use super::format::{Act, NodeAct};
use super::tasks::ReplayTasks;
use crate::engine::{ListEdit, SavedAgent, Status, Tree};
use crate::model::{KeyRole, NodeId};
use crate::runtime::{AgentRef, Moment};
use crate::value::{Text, Value};

/// How many inputs a report looks back on.
const INPUTS_SHOWN: usize = 6;

/// The first difference in a tick.
pub(super) struct Difference {
    pub recorded: String,
    pub actual: String,
    pub node: Option<NodeId>,
    /// How many of the tick's events lead up to it. The tasks in the rest had no recording to
    /// follow.
    pub events: usize,
}

impl Difference {
    /// One that the whole tick comes before.
    pub(super) fn new(
        recorded: impl ToString,
        actual: impl ToString,
        node: Option<NodeId>,
    ) -> Self {
        Self {
            recorded: recorded.to_string(),
            actual: actual.to_string(),
            node,
            events: usize::MAX,
        }
    }
}

pub(super) struct Comparator<'a> {
    tasks: &'a ReplayTasks,
    /// The recorded root's last result. A trace of version 1 does not have it.
    root: Option<Status>,
    /// What each top-level key of the recorded tree held.
    keys: BTreeMap<Text, Value>,
    /// What reached the agent from outside, each with its tick.
    inputs: VecDeque<(u64, String)>,
}

impl<'a> Comparator<'a> {
    pub(super) fn new(tasks: &'a ReplayTasks, version: u32) -> Self {
        let root = (version > 1).then_some(Status::Running);
        Self { tasks, root, keys: BTreeMap::new(), inputs: VecDeque::new() }
    }

    pub(super) fn restart(&mut self, recorded: &Tree, state: &SavedAgent) {
        self.root = self.root.map(|_| state.status.unwrap_or(Status::Running));
        let public =
            (0..).zip(&recorded.model().keys).filter(|(_, key)| key.role == KeyRole::Public);
        self.keys =
            public.map(|(id, key)| (key.name.clone(), recorded.initial_value(id))).collect();
        state.keys.iter().for_each(|(key, value)| self.expect(key, value));
    }

    pub(super) fn expect(&mut self, key: &Text, value: &Value) {
        self.keys.get_mut(key).into_iter().for_each(|held| held.clone_from(value));
    }

    pub(super) fn input(&mut self, tick: u64, what: String) {
        if self.inputs.len() == INPUTS_SHOWN {
            self.inputs.pop_front();
        }
        self.inputs.push_back((tick, what));
    }

    pub(super) fn compare(
        &mut self,
        recorded: &[Act],
        actual: &[NodeAct],
        current: AgentRef<'_>,
    ) -> Option<Difference> {
        self.compare_calls(recorded, actual).or_else(|| {
            recorded.iter().for_each(|act| self.take_in(act, current.now.tick));
            self.compare_keys(recorded, actual, current).or_else(|| self.compare_root(current))
        })
    }

    pub(super) fn compare_calls(&self, recorded: &[Act], actual: &[NodeAct]) -> Option<Difference> {
        let is_call =
            |act: &Act| act.key().is_none() && !matches!(act, Act::Write(..) | Act::Root(_));
        let is_same = |expected: &Act, found: &Act| match (expected, found) {
            (Act::Start(run, task, recorded), Act::Start(other_run, other_task, actual)) => {
                (run, task) == (other_run, other_task)
                    && self.tasks.same_arguments(task, recorded, actual)
            }
            _ => expected == found,
        };
        let shown =
            |act: Option<&Act>| act.map_or("nothing more in this tick".into(), Act::to_string);
        let mut expected = recorded.iter().filter(|act| is_call(act));
        let mut found = actual.iter().filter(|it| is_call(&it.act));
        loop {
            match (expected.next(), found.next()) {
                (None, None) => return None,
                (Some(expected), Some(found)) if is_same(expected, &found.act) => {}
                (expected, None) => {
                    return Some(Difference::new(shown(expected), shown(None), None));
                }
                (expected, Some(&NodeAct { ref act, node, events })) => {
                    return Some(Difference {
                        events,
                        ..Difference::new(shown(expected), act, Some(node))
                    });
                }
            }
        }
    }

    fn take_in(&mut self, act: &Act, tick: u64) {
        let mut edit = |key, edit: ListEdit| {
            if let Some(Value::List(list)) = self.keys.get_mut::<Text>(key) {
                edit.apply(list.edit());
            }
        };
        match act {
            Act::Push(key, value) => edit(key, ListEdit::Push(value.clone())),
            Act::Remove(key, value) => edit(key, ListEdit::Remove(value.clone())),
            Act::Key(key, value) => self.expect(key, value),
            Act::Root(status) => self.root = Some(*status),
            Act::Success(..) | Act::Failure(..) => self.input(tick, act.to_string()),
            _ => {}
        }
    }

    /// Keys are compared only once either run has written them. A tuning value that an edit
    /// changes is a part of the tree, and the divergence is the tick at which it first matters.
    fn compare_keys(
        &self,
        recorded: &[Act],
        actual: &[NodeAct],
        AgentRef { agent, tree, .. }: AgentRef<'_>,
    ) -> Option<Difference> {
        let actual = actual.iter().map(|it| (&it.act, Some(it.node)));
        let mut compared = BTreeSet::new();
        actual.chain(recorded.iter().map(|act| (act, None))).find_map(|(act, node)| {
            let key = act.key().filter(|&key| compared.insert(key))?;
            let (expected, found) = (self.keys.get(key)?, agent.key(tree, tree.key(key)?));
            let shown = |value: &Value| Act::Key(key.clone(), value.clone());
            (*expected != found).then(|| Difference::new(shown(expected), shown(&found), node))
        })
    }

    fn compare_root(&self, current: AgentRef<'_>) -> Option<Difference> {
        let (expected, found) = (self.root?, current.agent.status.unwrap_or(Status::Running));
        let node = (found != Status::Running).then_some(0);
        (expected != found).then(|| Difference::new(Act::Root(expected), Act::Root(found), node))
    }

    pub(super) fn report(
        &self,
        difference: &Difference,
        reload: Option<u64>,
        current: AgentRef<'_>,
    ) -> String {
        let AgentRef { tree, now, .. } = current;
        let mut report = format!("the replay diverges at {}", when(now));
        let mut row = |label: &str, text: &str| {
            let _ = write!(report, "\n  {label:<13}{text}");
        };
        row("recorded:", &difference.recorded);
        row("actual:", &difference.actual);
        let named = |node: NodeId| tree.node_at(node).to_string();
        match difference.node {
            Some(node) => row("node:", &named(node)),
            None => {
                // Nothing was done, so the place to look is where the agent is instead.
                let tips: Vec<NodeId> = running_tips(current).take(INPUTS_SHOWN).collect();
                tips.iter().for_each(|&node| row("running:", &named(node)));
                if tips.is_empty() {
                    row("node:", &format!("{}, which has ended", named(0)));
                }
            }
        }
        current.waits().take(INPUTS_SHOWN).for_each(|wait| row("waiting:", &wait));
        for (index, (tick, input)) in self.inputs.iter().enumerate() {
            row(if index == 0 { "last inputs:" } else { "" }, &format!("tick {tick}: {input}"));
        }
        if let Some(tick) = reload {
            let help = "`--recorded` follows that";
            row("note:", &format!("the tree was reloaded at tick {tick} of this trace; {help}"));
        }
        report
    }
}

/// The lowest of the nodes that are running and not set aside.
pub(super) fn running_tips(current: AgentRef<'_>) -> impl Iterator<Item = NodeId> {
    let view = current.view();
    let runs = move |&node: &NodeId| view.is_running(node) && view.set_aside_by(node).is_none();
    current
        .active_nodes()
        .filter(move |(_, node)| !node.children.iter().any(runs))
        .map(|(id, _)| id)
}

pub(super) fn when(moment: Moment) -> String {
    format!("tick {} ({:.3} s)", moment.tick, moment.time as f64 / 1e9)
}
