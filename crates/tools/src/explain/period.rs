//! Turning an unbroken run of the engine's events into reports.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{
    AgentCopy, AgentView, Cause, Decision, Ending, EngineEvent, Moment, NodeId, ObservationView,
    Op, model_of, reached,
};
use ronwood::{Text, Tree};

use super::captions::{branch_name, running_branch_name};
use super::idle::IdleReasons;
use super::key_history::KeyHistory;
use super::node_history::NodeHistory;
use super::report::{KeyWriter, Note, TickReport, Topic, Transition};
use super::tree_info::TreeInfo;
use super::waits::{self, Waits};
use super::{claims, endings, pauses, starts, wind_downs, wording};

/// A part of an agent's life in which each state follows from the one before.
pub(super) struct ObservedPeriod {
    is_new: bool,
    pub keys: KeyHistory,
    history: NodeHistory,
    idle: IdleReasons,
    waits: Waits,
    /// Whether anything has been observed since those two were worked out.
    is_stale: bool,
    group: Option<GroupFacts>,
    /// How many of the waiting events were told. Those are handled first.
    told: usize,
    state: Option<String>,
    notes: Vec<Note>,
    is_stopped: bool,
}

/// What only a whole runtime knows of an agent.
#[derive(Default)]
pub(super) struct GroupFacts {
    pub number: u64,
    /// The texts of [`Topic::Holders`].
    pub holders: BTreeMap<NodeId, String>,
}

impl ObservedPeriod {
    pub(super) fn new(
        info: Arc<TreeInfo>,
        state: &AgentCopy,
        now: Moment,
        beginning: &'static str,
    ) -> Self {
        let mut history = NodeHistory::new(&info, now, beginning, state.has_run);
        let (mut notes, nodes) = (Vec::new(), 0..info.nodes.len() as NodeId);
        let keys = KeyHistory::new(info, state.clone(), now, &mut notes);
        let agent = state.view(now.time);
        for node in nodes.filter(|&node| agent.is_running(node)) {
            starts::resume(&mut history, &keys.info, agent, node, &mut notes);
        }
        Self {
            is_new: true,
            keys,
            history,
            idle: IdleReasons::NONE,
            waits: Waits::default(),
            is_stale: true,
            group: None,
            told: state.told,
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
        let Self { keys, history, notes, told, .. } = self;
        let with = wording::with_value;
        let model = model_of(observation.tree);
        match *observation.event {
            EngineEvent::Wrote { key, ref value, by } => {
                keys.write(key, value, by.map_or(KeyWriter::Game, KeyWriter::Node), notes);
            }
            EngineEvent::Sent { event, ref payload } => {
                let text = with(&model.events[event as usize].name, payload);
                notes.push(Note { topic: Topic::Sent, text });
            }
            EngineEvent::Received { key, ref value } => {
                keys.write(key, value, KeyWriter::Group, notes)
            }
            EngineEvent::Heard { event, ref payload } => {
                *told += 1;
                let text = with(&model.events[event as usize].name, payload);
                notes.push(Note { topic: Topic::Heard, text });
            }
            EngineEvent::Told { ref event, ref payload, .. } => {
                notes.push(Note { topic: Topic::Told, text: with(event, payload) });
            }
            EngineEvent::Handling { event, ref payload } => {
                let is_told = *told > 0;
                *told -= usize::from(is_told);
                if let Some(key) = model.events[event as usize].payload {
                    keys.write(
                        key,
                        payload,
                        if is_told { KeyWriter::Group } else { KeyWriter::Game },
                        notes,
                    );
                }
                starts::start_handler(history, keys, event, payload, is_told);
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
                endings::halt_task(history, keys, node, notes)
            }
            EngineEvent::TaskStarted { node, .. } => pauses::start_task(history, keys, node, notes),
            EngineEvent::Paused { node } => pauses::turn(history, keys, node, true, notes),
            EngineEvent::Resumed { node } => pauses::turn(history, keys, node, false, notes),
            EngineEvent::WindingDown { node, cause } => {
                wind_downs::begin(history, keys, node, cause, notes)
            }
            EngineEvent::Restarted { node } => match keys.info.op(node) {
                Op::Claim { .. } => claims::restart(history, keys, node, notes),
                _ => wind_downs::finish(history, keys, node, notes),
            },
            EngineEvent::Asked { .. }
            | EngineEvent::Wanted { .. }
            | EngineEvent::Granted { .. }
            | EngineEvent::Revoked { .. }
            | EngineEvent::Released { .. } => {
                claims::apply(history, keys, observation.event, notes)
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
            // A `Wrote` or the node's own ending tells of these, and a state begins a new period.
            EngineEvent::ListEdited { .. }
            | EngineEvent::TaskWrote { .. }
            | EngineEvent::InputChanged { .. }
            | EngineEvent::TaskEnded { .. }
            | EngineEvent::Began => {}
        }
    }

    /// Whether the agent's state follows from what was observed.
    pub(super) fn matches(&self, tree: &Tree, agent: AgentView<'_>) -> bool {
        let mut nodes = 0..model_of(tree).nodes.len() as NodeId;
        let agrees = |node| match (self.history.is_running(node), agent.is_running(node)) {
            (true, true) => {
                let run = self.history.run(node);
                let is_pause = matches!(self.keys.info.op(node), Op::Pause { .. });
                run.pause.is_some() == (is_pause && agent.is_paused(node))
                    && run.winding_down().is_some() == agent.is_winding_down(node)
            }
            (observed, real) => observed == real,
        };
        self.keys.info.tree == *tree && self.keys.has_keys_of(agent) && nodes.all(agrees)
    }

    pub(super) fn update_idle(&mut self, agent: AgentView<'_>) {
        let now = self.keys.now.time;
        if mem::take(&mut self.is_stale) || reached(now, self.idle.expiry) {
            claims::end_turn(&mut self.history, agent);
            let idle = IdleReasons::of(&self.keys, &self.history, agent);
            self.set_standing(idle, Waits::of(&self.history, &self.keys));
        }
    }

    pub(super) fn set_group(&mut self, new: GroupFacts) {
        let old = self.group.take();
        if old.as_ref().is_none_or(|old| old.number != new.number) {
            self.notes.push(Note { topic: Topic::Group, text: new.number.to_string().into() });
        }
        push_changes(
            &old.unwrap_or_default().holders,
            &new.holders,
            Topic::Holders,
            &mut self.notes,
        );
        self.group = Some(new);
    }

    /// The game has removed the agent.
    pub(super) fn despawn(&mut self) {
        self.is_stopped = true;
        self.set_standing(IdleReasons::of_despawned(&self.keys.info), Waits::default());
        if let Some(GroupFacts { number, .. }) = self.group {
            self.set_group(GroupFacts { number, holders: BTreeMap::new() });
        }
    }

    /// A replay has diverged within a tick.
    pub(super) fn stop_in_mid_tick(&mut self) {
        let idle = IdleReasons::in_mid_tick(&self.keys, &self.history);
        self.set_standing(idle, Waits::of(&self.history, &self.keys));
    }

    /// A line for each pause, wind-down and claim, and for each node that has a reason of its own
    /// not to be running now.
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
        let standing = |node: NodeId| {
            let wait = || {
                waits::pause(history, keys, node).or_else(|| waits::wind_down(history, keys, node))
            };
            let text = self
                .waits
                .claims
                .get(&node)
                .cloned()
                .or_else(|| history.is_running(node).then(wait)?);
            text.map(|text| format!("{}: {text}", info.model().place(node)))
        };
        let nodes = 0..info.nodes.len() as NodeId;
        nodes.clone().filter_map(standing).chain(nodes.filter_map(line)).collect()
    }

    fn set_standing(&mut self, idle: IdleReasons, waits: Waits) {
        let notes = &mut self.notes;
        push_changes(&self.idle.own, &idle.own, Topic::Idle, notes);
        push_changes(&self.idle.others, &idle.others, Topic::Others, notes);
        push_changes(&self.waits.claims, &waits.claims, Topic::Claim, notes);
        notes.extend(changes(&self.waits.stances, &waits.stances).map(
            |(node, (stance, text), stands)| {
                let text = if stands { text.as_str().into() } else { Text::default() };
                Note { topic: Topic::Wait(node, *stance), text }
            },
        ));
        (self.idle, self.waits) = (idle, waits);
    }

    /// Takes the notes, with the values that follow from them.
    pub(super) fn report(&mut self) -> TickReport {
        self.history.attempts += 1;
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
            full_state: mem::take(&mut self.is_new).then(|| self.history.beginning.into()),
            notes: mem::take(&mut self.notes),
        }
    }

    /// The enum key that the tree keeps its state in, or else the outermost running branch, or else
    /// the running leaf. Empty while the agent is stopped.
    fn state(&self) -> String {
        let info = &self.keys.info;
        let running = |&node: &NodeId| {
            self.history.is_running(node) && self.history.run(node).set_aside.is_none()
        };
        let child = |&node: &NodeId| info.children(node).iter().copied().find(running);
        let path: Vec<_> = std::iter::successors(Some(0).filter(running), child).collect();
        let choices = path.iter().skip_while(|&&node| info.children(node).len() == 1).skip(1);
        let mut branches = choices.filter_map(|&node| running_branch_name(info.model(), node));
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
    notes.extend(changes(old, new).map(|(node, text, stands)| Note {
        topic: topic(node),
        text: if stands { text.as_str().into() } else { Text::default() },
    }));
}

/// The entries that are gone, with `false`, and those that are new or differ, with `true`.
fn changes<'a, T: PartialEq>(
    old: &'a BTreeMap<NodeId, T>,
    new: &'a BTreeMap<NodeId, T>,
) -> impl Iterator<Item = (NodeId, &'a T, bool)> {
    let gone = old.iter().filter(|(node, _)| !new.contains_key(node));
    let changed = new.iter().filter(|&(node, entry)| old.get(node) != Some(entry));
    gone.map(|(&node, old)| (node, old, false)).chain(changed.map(|(&node, new)| (node, new, true)))
}
