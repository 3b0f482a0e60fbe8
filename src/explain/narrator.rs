//! Following one agent from tick to tick.

use std::collections::BTreeMap;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use super::blackboard::Blackboard;
use super::chart::branch_name;
use super::history::History;
use super::idle::IdleReasons;
use super::note::RECORD_BEGAN;
use super::{Chart, Charts, Note, Passage, Topic, Verb, Writer, wording};
use crate::engine::{
    AgentCopy, AgentId, AgentView, Cause, Decision, Ending, EngineEvent, Tree, reached,
};
use crate::model::NodeId;
use crate::runtime::{AgentRef, JumpCause, Moment, Observation, Runtime};
use crate::task::Game;
use crate::value::{Text, Value};

/// Turns the observations of one agent into [`Passage`]s.
#[derive(Default)]
pub struct Narrator {
    segment: Option<Segment>,
    /// The tick of the last call.
    tick: u64,
    /// Where a replay diverged.
    divergence: Option<NodeId>,
}

/// A part of an agent's life in which each state follows from the one before.
struct Segment {
    /// Why it began.
    beginning: &'static str,
    is_new: bool,
    keys: Blackboard,
    history: History,
    idle: IdleReasons,
    /// Whether anything has been observed since `idle` was worked out.
    is_stale: bool,
    state: Option<String>,
    notes: Vec<Note>,
    is_stopped: bool,
}

impl Narrator {
    /// Call it after each tick, with the agent's part of [`super::all_observations`].
    pub fn follow<G: Game + ?Sized>(
        &mut self,
        runtime: &Runtime<G>,
        agent: AgentId,
        observed: &[Observation],
        charts: &mut Charts,
        tell: &mut dyn FnMut(Passage),
    ) {
        if let Ok(current) = runtime.core.agent_ref(agent) {
            return self.hear(current, observed, charts, tell);
        }
        let now = runtime.core.store.globals.now;
        self.take_in(now, observed, charts, tell);
        self.tick = now.tick;
        if let Some(segment) = &mut self.segment {
            segment.is_stopped = true;
            segment.set_idle(IdleReasons::of_despawned(&segment.keys.chart));
            tell(segment.passage());
        }
    }

    /// As `follow`. What the game does between two ticks counts as part of the later one.
    pub(crate) fn hear(
        &mut self,
        current: AgentRef<'_>,
        observed: &[Observation],
        charts: &mut Charts,
        tell: &mut dyn FnMut(Passage),
    ) {
        let AgentRef { agent, tree, now } = current;
        let view = agent.view(tree, now.time);
        self.take_in(now, observed, charts, tell);
        let is_undone = self.is_rollback(now);
        match &mut self.segment {
            Some(segment) if !is_undone && segment.matches(tree, view) => {
                segment.update_idle(view);
                tell(segment.passage());
            }
            // Part of the agent's life went unobserved.
            _ => self.begin(tree, &AgentCopy::new(agent, tree), now, None, charts, tell),
        }
        self.tick = now.tick;
    }

    /// The last call for a replay that differs from its trace at `node`. `observed` ends at the
    /// difference. What the agent did after it rests on answers that no task gave, and is not told.
    pub(super) fn diverge(
        &mut self,
        current: AgentRef<'_>,
        observed: &[Observation],
        node: NodeId,
        charts: &mut Charts,
        tell: &mut dyn FnMut(Passage),
    ) {
        self.divergence = Some(node);
        self.take_in(current.now, observed, charts, tell);
        if let Some(segment) = &mut self.segment {
            let view = current.view();
            if segment.matches(current.tree, view) {
                segment.update_idle(view);
            } else {
                segment.set_idle(IdleReasons::in_mid_tick(&segment.keys, &segment.history));
            }
            tell(segment.passage());
        }
    }

    /// The node at which a replay differed from its trace, in the tree of the last passage.
    pub fn divergence(&self) -> Option<u32> {
        self.divergence
    }

    fn take_in(
        &mut self,
        now: Moment,
        observed: &[Observation],
        charts: &mut Charts,
        tell: &mut dyn FnMut(Passage),
    ) {
        let mut parts = observed.chunk_by(|_, next| next.state.is_none()).peekable();
        while let Some(part) = parts.next() {
            let Observation { tree, state, at, jump, .. } = &part[0];
            let next = parts.peek().map(|next| next[0].at);
            if let Some(state) = state {
                if part.len() == 1 && next.is_some() {
                    continue;
                }
                let at = if self.is_rollback(*at) { *at } else { now };
                self.begin(tree, state, at, *jump, charts, tell);
            }
            let is_undone = next.is_some_and(|next| self.is_rollback(next));
            let Some(segment) = self.segment.as_mut().filter(|it| it.keys.chart.tree == *tree)
            else {
                continue;
            };
            if !is_undone {
                segment.keys.now = now;
                part.iter().for_each(|observation| segment.take_in(observation));
                if next.is_some() {
                    tell(segment.passage());
                }
            }
        }
        self.segment.iter_mut().for_each(|segment| segment.keys.now = now);
    }

    /// Whether a state of this moment undoes ticks that have been told.
    fn is_rollback(&self, at: Moment) -> bool {
        at.tick < self.tick
    }

    fn begin(
        &mut self,
        tree: &Tree,
        state: &AgentCopy,
        now: Moment,
        jump: Option<JumpCause>,
        charts: &mut Charts,
        tell: &mut dyn FnMut(Passage),
    ) {
        let beginning = match (&self.segment, jump) {
            (None, _) => RECORD_BEGAN,
            (_, Some(JumpCause::Reset)) => "the game reset the agent",
            (_, Some(JumpCause::Reload)) => "the tree was reloaded",
            (_, Some(JumpCause::Rollback)) => "the game was rolled back",
            (_, Some(JumpCause::Restore)) => "the game restored the agent",
            (_, None) => "the agent's state was replaced",
        };
        self.tick = self.tick.min(now.tick);
        let segment = self.segment.insert(Segment::new(charts.of(tree), state, now, beginning));
        segment.update_idle(state.view(now.time));
        tell(segment.passage());
    }

    /// A line for each node that has a reason of its own not to be running now.
    pub fn standing(&self) -> Vec<String> {
        let Some(Segment { keys, history, idle, .. }) = &self.segment else { return Vec::new() };
        let chart = &keys.chart;
        let reason = |node: NodeId| match chart.nodes[node as usize].parent {
            _ if history.is_running(node) => None,
            None if node != 0 => None,
            // Of the many that share a reason, only the branches.
            Some(parent) if branch_name(chart.model(), node).is_some() => {
                idle.own.get(&node).or(idle.others.get(&parent))
            }
            _ => idle.own.get(&node),
        };
        let line =
            |node| reason(node).map(|it| format!("{} not running: {it}", chart.heading(node)));
        (0..chart.nodes.len() as NodeId).filter_map(line).collect()
    }
}

impl Segment {
    fn new(chart: Arc<Chart>, state: &AgentCopy, now: Moment, beginning: &'static str) -> Self {
        let (mut notes, mut history) = (Vec::new(), History::new(&chart, now, state.has_run));
        let nodes = 0..chart.nodes.len() as NodeId;
        let keys = Blackboard::new(chart, state.clone(), now, &mut notes);
        for node in nodes.filter(|&node| state.view(now.time).is_running(node)) {
            history.resume(node, beginning, &mut notes);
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

    fn take_in(&mut self, observation: &Observation) {
        if let EngineEvent::Decided { decision: Decision::Look, .. } = observation.event {
            return self.keys.mark_seen();
        }
        self.is_stale = true;
        let Self { keys, history, notes, .. } = self;
        let with = |name: &Text, value: &Value| match value {
            Value::Unset => name.clone(),
            value => format!("{name} {}", wording::value(value)).into(),
        };
        let model = observation.tree.model();
        match observation.event {
            EngineEvent::Wrote { key, ref value, by } => {
                keys.write(key, value, by.map_or(Writer::Game, Writer::Node), notes);
            }
            EngineEvent::Sent { event, ref payload } => {
                let text = with(&model.events[event as usize].name, payload);
                notes.push(Note { topic: Topic::Sent, text });
            }
            EngineEvent::Handling { event, ref payload } => {
                if let Some(key) = model.events[event as usize].payload {
                    keys.write(key, payload, Writer::Game, notes);
                }
                history.start_handler(keys, event, payload);
            }
            EngineEvent::Emitted { ref name, ref value, .. } => {
                notes.push(Note { topic: Topic::Emitted, text: with(name, value) });
            }
            EngineEvent::Argument { node, port, ref value } => {
                if let Some(task) = model.signature(node) {
                    history.input(node, task.ports[port as usize].name(), value, notes);
                }
            }
            EngineEvent::TaskEnded { node, ending: Ending::Halt, .. } => {
                history.halt_task(keys, node)
            }
            EngineEvent::Decided { node, decision } => history.decide(keys, node, decision),
            EngineEvent::Started { node } => history.start(keys, node, notes),
            EngineEvent::Succeeded { node } => {
                history.end(keys, node, Verb::Succeeded, Cause::Result, notes);
            }
            EngineEvent::Failed { node, cause } => {
                history.end(keys, node, Verb::Failed, cause, notes)
            }
            EngineEvent::Halted { node, by, cause } => {
                history.halt(keys, node, by, cause, notes);
                self.is_stopped = node == 0 && cause == Cause::Stopped;
            }
            _ => {}
        }
    }

    /// Whether the agent's state follows from what was observed.
    fn matches(&self, tree: &Tree, agent: AgentView<'_>) -> bool {
        let mut nodes = 0..tree.model().nodes.len() as NodeId;
        self.keys.chart.tree == *tree
            && self.keys.has_keys_of(agent)
            && nodes.all(|node| self.history.is_running(node) == agent.is_running(node))
    }

    fn update_idle(&mut self, agent: AgentView<'_>) {
        let now = self.keys.now.time;
        if mem::take(&mut self.is_stale) || reached(now, self.idle.expiry) {
            self.set_idle(IdleReasons::of(
                &self.keys.chart,
                &self.history,
                agent,
                now,
                self.beginning,
            ));
        }
    }

    fn set_idle(&mut self, new: IdleReasons) {
        tell_changes(&self.idle.own, &new.own, Topic::Idle, &mut self.notes);
        tell_changes(&self.idle.others, &new.others, Topic::Others, &mut self.notes);
        self.idle = new;
    }

    /// Takes the notes, with the values that follow from them.
    fn passage(&mut self) -> Passage {
        if !self.notes.is_empty() {
            let is_withdrawn =
                |note: &Note| matches!(note.topic, Topic::Headline(..)) && note.text.is_empty();
            self.notes.retain(|note| !is_withdrawn(note));
            self.keys.tell_formulas(&mut self.notes);
            let state = self.state();
            if self.state.as_ref() != Some(&state) {
                self.notes.push(Note { topic: Topic::State, text: state.as_str().into() });
                self.state = Some(state);
            }
        }
        let Moment { tick, time } = self.keys.now;
        Passage {
            tick,
            time: Duration::from_nanos(time),
            chart: self.keys.chart.clone(),
            afresh: mem::take(&mut self.is_new).then(|| self.beginning.into()),
            notes: mem::take(&mut self.notes),
        }
    }

    /// The enum key that the tree keeps its state in, or else the outermost running branch, or else
    /// the running leaf. Empty while the agent is stopped.
    fn state(&self) -> String {
        let chart = &self.keys.chart;
        let running = |&node: &NodeId| self.history.is_running(node);
        let child = |&node: &NodeId| chart.children(node).iter().copied().find(running);
        let path: Vec<_> = std::iter::successors(Some(0).filter(running), child).collect();
        let choices = path.iter().skip_while(|&&node| chart.children(node).len() == 1).skip(1);
        let mut branches = choices.filter_map(|&node| branch_name(chart.model(), node));
        match chart.state_key {
            _ if self.is_stopped => String::new(),
            Some(key) => wording::value(&self.keys.key(key)),
            None => branches
                .next()
                .or_else(|| Some(chart.nodes[*path.last()? as usize].name.clone()))
                .unwrap_or_default(),
        }
    }
}

fn tell_changes(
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
