//! Turning an unbroken run of the engine's events into reports.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{
    AgentCopy, AgentView, Cause, Decision, Ending, EngineEvent, Moment, NodeId, ObservationView,
    model_of, reached,
};
use ronwood::{Text, Tree, Value};

use super::captions::branch_name;
use super::idle::IdleReasons;
use super::key_history::KeyHistory;
use super::node_history::NodeHistory;
use super::report::{KeyWriter, Note, TickReport, Topic, Transition};
use super::tree_info::TreeInfo;
use super::{endings, starts, wording};

/// A part of an agent's life in which each state follows from the one before.
pub(super) struct ObservedPeriod {
    /// Why it began.
    beginning: &'static str,
    is_new: bool,
    pub keys: KeyHistory,
    history: NodeHistory,
    idle: IdleReasons,
    /// Whether anything has been observed since `idle` was worked out.
    is_stale: bool,
    state: Option<String>,
    notes: Vec<Note>,
    is_stopped: bool,
}

impl ObservedPeriod {
    pub(super) fn new(
        info: Arc<TreeInfo>,
        state: &AgentCopy,
        now: Moment,
        beginning: &'static str,
    ) -> Self {
        let (mut notes, mut history) = (Vec::new(), NodeHistory::new(&info, now, state.has_run));
        let nodes = 0..info.nodes.len() as NodeId;
        let keys = KeyHistory::new(info, state.clone(), now, &mut notes);
        for node in nodes.filter(|&node| state.view(now.time).is_running(node)) {
            starts::resume(&mut history, node, beginning, &mut notes);
        }
        Self {
            beginning,
            is_new: true,
            keys,
            history,
            idle: IdleReasons::NONE,
            is_stale: true,
            state: None,
            notes,
            is_stopped: false,
        }
    }

    pub(super) fn apply(&mut self, observation: &ObservationView<'_>) {
        if let EngineEvent::Decided { decision: Decision::Look, .. } = observation.event {
            return self.keys.mark_seen();
        }
        self.is_stale = true;
        let Self { keys, history, notes, .. } = self;
        let with = |name: &Text, value: &Value| match value {
            Value::Unset => name.clone(),
            value => format!("{name} {}", wording::value(value)).into(),
        };
        let model = model_of(observation.tree);
        match *observation.event {
            EngineEvent::Wrote { key, ref value, by } => {
                keys.write(key, value, by.map_or(KeyWriter::Game, KeyWriter::Node), notes);
            }
            EngineEvent::Sent { event, ref payload } => {
                let text = with(&model.events[event as usize].name, payload);
                notes.push(Note { topic: Topic::Sent, text });
            }
            EngineEvent::Handling { event, ref payload } => {
                if let Some(key) = model.events[event as usize].payload {
                    keys.write(key, payload, KeyWriter::Game, notes);
                }
                starts::start_handler(history, keys, event, payload);
            }
            EngineEvent::Emitted { ref name, ref value, .. } => {
                notes.push(Note { topic: Topic::Emitted, text: with(name, value) });
            }
            EngineEvent::Argument { node, port, ref value } => {
                if let Some(task) = model.signature(node) {
                    starts::input(history, node, task.ports()[port as usize].name(), value, notes);
                }
            }
            EngineEvent::TaskEnded { node, ending: Ending::Halt, .. } => {
                endings::halt_task(history, keys, node)
            }
            EngineEvent::Decided { node, decision } => {
                endings::decide(history, keys, node, decision)
            }
            EngineEvent::Started { node } => starts::start(history, keys, node, notes),
            EngineEvent::Succeeded { node } => {
                endings::end(history, keys, node, Transition::Succeeded, Cause::Result, notes);
            }
            EngineEvent::Failed { node, cause } => {
                endings::end(history, keys, node, Transition::Failed, cause, notes)
            }
            EngineEvent::Halted { node, by, cause } => {
                endings::halt(history, keys, node, by, cause, notes);
                self.is_stopped = node == 0 && cause == Cause::Stopped;
            }
            _ => {}
        }
    }

    /// Whether the agent's state follows from what was observed.
    pub(super) fn matches(&self, tree: &Tree, agent: AgentView<'_>) -> bool {
        let mut nodes = 0..model_of(tree).nodes.len() as NodeId;
        self.keys.info.tree == *tree
            && self.keys.has_keys_of(agent)
            && nodes.all(|node| self.history.is_running(node) == agent.is_running(node))
    }

    pub(super) fn update_idle(&mut self, agent: AgentView<'_>) {
        let now = self.keys.now.time;
        if mem::take(&mut self.is_stale) || reached(now, self.idle.expiry) {
            self.set_idle(IdleReasons::of(
                &self.keys.info,
                &self.history,
                agent,
                now,
                self.beginning,
            ));
        }
    }

    /// The game has removed the agent.
    pub(super) fn despawn(&mut self) {
        self.is_stopped = true;
        self.set_idle(IdleReasons::of_despawned(&self.keys.info));
    }

    /// A replay has diverged within a tick.
    pub(super) fn stop_in_mid_tick(&mut self) {
        self.set_idle(IdleReasons::in_mid_tick(&self.keys, &self.history));
    }

    /// A line for each node that has a reason of its own not to be running now.
    pub(super) fn idle_lines(&self) -> Vec<String> {
        let Self { keys, history, idle, .. } = self;
        let info = &keys.info;
        let reason = |node: NodeId| match info.nodes[node as usize].parent {
            _ if history.is_running(node) => None,
            None if node != 0 => None,
            // Of the many that share a reason, only the branches.
            Some(parent) if branch_name(info.model(), node).is_some() => {
                idle.own.get(&node).or(idle.others.get(&parent))
            }
            _ => idle.own.get(&node),
        };
        let line =
            |node| reason(node).map(|it| format!("{} not running: {it}", info.heading(node)));
        (0..info.nodes.len() as NodeId).filter_map(line).collect()
    }

    fn set_idle(&mut self, new: IdleReasons) {
        push_changes(&self.idle.own, &new.own, Topic::Idle, &mut self.notes);
        push_changes(&self.idle.others, &new.others, Topic::Others, &mut self.notes);
        self.idle = new;
    }

    /// Takes the notes, with the values that follow from them.
    pub(super) fn report(&mut self) -> TickReport {
        if !self.notes.is_empty() {
            let is_withdrawn =
                |note: &Note| matches!(note.topic, Topic::Headline(..)) && note.text.is_empty();
            self.notes.retain(|note| !is_withdrawn(note));
            self.keys.report_formulas(&mut self.notes);
            let state = self.state();
            if self.state.as_ref() != Some(&state) {
                self.notes.push(Note { topic: Topic::State, text: state.as_str().into() });
                self.state = Some(state);
            }
        }
        let Moment { tick, time } = self.keys.now;
        TickReport {
            tick,
            time: Duration::from_nanos(time),
            info: self.keys.info.clone(),
            full_state: mem::take(&mut self.is_new).then(|| self.beginning.into()),
            notes: mem::take(&mut self.notes),
        }
    }

    /// The enum key that the tree keeps its state in, or else the outermost running branch, or else
    /// the running leaf. Empty while the agent is stopped.
    fn state(&self) -> String {
        let info = &self.keys.info;
        let running = |&node: &NodeId| self.history.is_running(node);
        let child = |&node: &NodeId| info.children(node).iter().copied().find(running);
        let path: Vec<_> = std::iter::successors(Some(0).filter(running), child).collect();
        let choices = path.iter().skip_while(|&&node| info.children(node).len() == 1).skip(1);
        let mut branches = choices.filter_map(|&node| branch_name(info.model(), node));
        match info.state_key {
            _ if self.is_stopped => String::new(),
            Some(key) => wording::value(&self.keys.key(key)),
            None => branches
                .next()
                .or_else(|| Some(info.nodes[*path.last()? as usize].name.clone()))
                .unwrap_or_default(),
        }
    }
}

fn push_changes(
    old: &BTreeMap<NodeId, String>,
    new: &BTreeMap<NodeId, String>,
    topic: fn(NodeId) -> Topic,
    notes: &mut Vec<Note>,
) {
    let gone = old.keys().filter(|node| !new.contains_key(node)).map(|node| (node, ""));
    let changed = new.iter().filter(|&(node, text)| old.get(node) != Some(text));
    let all = gone.chain(changed.map(|(node, text)| (node, text.as_str())));
    notes.extend(all.map(|(&node, text)| Note { topic: topic(node), text: text.into() }));
}
