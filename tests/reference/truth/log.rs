//! All that has happened to an agent since its state was last replaced.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use ronwood::{Entity, Value};
use ronwood_tools::explain::{KeyWriter, NodeInfo, Transition, TreeInfo};

use super::expression::{Evaluator, equal};
use super::observed::{AgentState, Observed};

/// The blackboard has a new version after each write.
pub type Version = usize;

pub struct Log {
    /// What the explainer gave as the reason for beginning.
    pub beginning: String,
    pub info: Arc<TreeInfo>,
    pub children: Vec<Vec<u32>>,
    pub first: AgentState,
    pub version: Version,
    pub ticks: Vec<Tick>,
    /// By node, its starts and ends.
    pub events: Vec<Vec<Event>>,
    /// By node, what it did in between.
    pub steps: Vec<Vec<Event>>,
    /// For each start of a task, the `order` of the event before it.
    pub task_starts: Vec<usize>,
    /// Who last changed each key.
    pub writers: HashMap<u32, KeyWriter>,
    /// By task node, the inputs of its starts, with their ticks.
    pub inputs: HashMap<u32, Vec<(usize, String, Value)>>,
    own: Entity,
    /// By name. `event` is the payload of whichever handler ran last.
    keys: HashMap<String, Vec<(Version, Value)>>,
    titles: HashMap<String, Vec<u32>>,
    count: usize,
    /// How many of the waiting events were told.
    told: usize,
    /// The version at which the handler or the walk under way began.
    walk: Version,
}

pub struct Tick {
    pub number: u64,
    pub time: Duration,
    /// The time as sentences give it.
    pub label: String,
    /// From before the game's writes.
    pub all: RangeInclusive<Version>,
    /// The payloads of the handlers that ran, by node, and whether each event was told.
    pub payloads: Vec<(u32, Value, bool)>,
}

#[derive(Clone)]
pub struct Event {
    pub node: u32,
    pub verb: Transition,
    /// An index into [`Log::ticks`].
    pub tick: usize,
    pub order: usize,
    /// The versions that the engine can have read to decide it.
    pub read: RangeInclusive<Version>,
    /// The pool and the element, for a step of a `Claim`.
    pub claim: Option<(String, Value)>,
}

pub fn label(time: Duration) -> String {
    let hundredths = (time.as_nanos() + 5_000_000) / 10_000_000;
    let digits = format!("{}.{:02}", hundredths / 100, hundredths % 100);
    format!("{} s", digits.strip_suffix('0').unwrap_or(&digits))
}

impl Log {
    pub fn new(info: Arc<TreeInfo>, first: AgentState, own: Entity) -> Self {
        let (mut children, mut titles) = (vec![vec![]; info.nodes.len()], HashMap::new());
        for (id, node) in (0..).zip(&info.nodes) {
            node.parent.inspect(|&parent| children[parent as usize].push(id));
            titles.entry(node.title.clone()).or_insert_with(Vec::new).push(id);
        }
        let keys = info.keys.iter().zip(&first.keys);
        let keys = keys.map(|(key, value)| (key.name.clone(), vec![(0, value.clone())])).collect();
        let events = vec![vec![]; info.nodes.len()];
        let (ticks, inputs, task_starts, writers, version, count, walk) = Default::default();
        Self {
            beginning: String::new(),
            info,
            children,
            told: first.told,
            steps: events.clone(),
            task_starts,
            writers,
            first,
            version,
            ticks,
            events,
            inputs,
            own,
            keys,
            titles,
            count,
            walk,
        }
    }

    /// Adds a tick, and gives what its nodes did.
    pub fn add(&mut self, number: u64, time: Duration, observed: &[Observed]) -> Vec<Event> {
        let (before, tick) = (self.version, self.ticks.len());
        let (mut events, mut payloads, mut payload) = (Vec::new(), Vec::new(), None);
        self.walk = before;
        for (index, next) in observed.iter().enumerate() {
            let (node, verb, claim) = match *next {
                Observed::Wrote(key, ref value, by) => {
                    self.write(key, value, by);
                    if matches!(by, KeyWriter::Game | KeyWriter::Group) {
                        self.walk = self.version;
                    }
                    continue;
                }
                Observed::Heard => {
                    self.told += 1;
                    continue;
                }
                Observed::Handling(key, ref value) => {
                    key.inspect(|&key| self.write(key, value, KeyWriter::Nobody));
                    (self.walk, payload) = (self.version, Some((value.clone(), self.told > 0)));
                    self.told = self.told.saturating_sub(1);
                    continue;
                }
                Observed::Input(node, ref port, ref value) => {
                    self.inputs.entry(node).or_default().push((tick, port.clone(), value.clone()));
                    continue;
                }
                Observed::TaskStarted(node) => {
                    self.task_starts.push(self.count);
                    let has_run = self.start(node, usize::MAX).is_none_or(|start| {
                        self.steps[node as usize].last().is_some_and(|it| it.order > start.order)
                    });
                    if !has_run {
                        continue;
                    }
                    (node, Transition::Restarted, None)
                }
                Observed::TaskHalted(node) => {
                    let mut later = observed[index + 1..].iter();
                    match later.find(|it| !matches!(it, Observed::Wrote(..))) {
                        Some(&Observed::Did(other, verb)) if other == node && verb.is_ending() => {
                            continue;
                        }
                        _ => (node, Transition::SetAside, None),
                    }
                }
                Observed::Did(node, verb) => (node, verb, None),
                Observed::Claimed(node, verb, ref pool, ref element) => {
                    (node, verb, Some((pool.to_string(), element.clone())))
                }
                Observed::State(_) => unreachable!("a state begins a new log"),
            };
            payloads.extend(payload.take().map(|(payload, is_told)| (node, payload, is_told)));
            // A built-in leaf decides at the instant at which it ends.
            let is_exact = self.node(node).kind == "leaf"
                && matches!(verb, Transition::Succeeded | Transition::Failed);
            let read = if is_exact { self.version } else { self.walk }..=self.version;
            self.count += 1;
            events.push(Event { node, verb, tick, order: self.count, read, claim });
            let is_step = verb != Transition::Started && !verb.is_ending();
            let all = if is_step { &mut self.steps } else { &mut self.events };
            all[node as usize].extend(events.last().cloned());
            if node != 0 && self.node(node).parent.is_none() && verb.is_ending() {
                self.walk = self.version;
            }
        }
        self.ticks.push(Tick {
            number,
            time,
            label: label(time),
            all: before..=self.version,
            payloads,
        });
        events
    }

    fn write(&mut self, key: u32, value: &Value, by: KeyWriter) {
        self.version += 1;
        let history = self.keys.get_mut(&self.info.keys[key as usize].name).unwrap();
        if history.last().is_some_and(|last| last.1 != *value) {
            self.writers.insert(key, by);
        }
        history.push((self.version, value.clone()));
    }

    pub fn node(&self, node: u32) -> &NodeInfo {
        &self.info.nodes[node as usize]
    }

    pub fn titled(&self, title: &str) -> impl Iterator<Item = u32> + '_ {
        self.titles.get(title).into_iter().flatten().copied()
    }

    pub fn ticks_at<'a>(&'a self, label: &'a str) -> impl Iterator<Item = usize> + 'a {
        (0..self.ticks.len()).rev().filter(move |&tick| self.ticks[tick].label == label)
    }

    /// All that a node did in one tick: its starts and ends, and then the rest.
    pub fn during(&self, node: u32, tick: usize) -> impl Iterator<Item = &Event> {
        [&self.events, &self.steps].into_iter().flat_map(move |all| {
            let events = &all[node as usize];
            let later = &events[events.partition_point(|event| event.tick < tick)..];
            later.iter().take_while(move |event| event.tick == tick)
        })
    }

    /// A node's last start up to an event's `order`. For all but a task, a restart is one.
    pub fn start(&self, node: u32, order: usize) -> Option<&Event> {
        let mut events = self.events[node as usize].iter().rev();
        let start = events.find(|event| event.order <= order && event.verb == Transition::Started);
        let restart = self.step(node, &[Transition::Restarted], order);
        let restart = restart.filter(|_| self.node(node).kind != "task");
        start.into_iter().chain(restart).max_by_key(|event| event.order)
    }

    /// The last time up to an event's `order` that a running node did one of `verbs`.
    pub fn step(&self, node: u32, verbs: &[Transition], order: usize) -> Option<&Event> {
        let mut steps = self.steps[node as usize].iter().rev();
        steps.find(|step| step.order <= order && verbs.contains(&step.verb))
    }

    /// The time of a step, as a sentence gives it after "since".
    pub fn since(&self, step: Option<&Event>) -> String {
        step.map_or(format!("before {}", self.beginning), |it| self.ticks[it.tick].label.clone())
    }

    /// The pool and the element of a `Claim` at an event's `order`, unless it was revoked.
    pub fn claim(&self, node: u32, order: usize) -> Option<(String, Value)> {
        match self.step(
            node,
            &[Transition::Queued, Transition::Granted, Transition::Revoked],
            order,
        ) {
            Some(step) => step.claim.clone().filter(|_| step.verb != Transition::Revoked),
            None => {
                self.first.claims.get(&node).map(|it| (it.pool.to_string(), it.element.clone()))
            }
        }
    }

    /// Whether a `Pause` had set a running node aside at an event's `order`.
    pub fn is_set_aside(&self, node: u32, order: usize) -> bool {
        let Some(parent) = self.node(node).parent else { return false };
        let is_paused =
            || match self.step(parent, &[Transition::Paused, Transition::Resumed], order) {
                Some(step) if self.start(parent, order).is_none_or(|it| it.order < step.order) => {
                    step.verb == Transition::Paused
                }
                _ => self.start(parent, order).is_none() && self.first.paused.contains(&parent),
            };
        self.node(parent).name == "Pause" && node != parent + 1 && is_paused()
            || self.is_set_aside(parent, order)
    }

    pub fn eval(&self, text: &str, version: Version) -> Option<Value> {
        let key = |name: &str| {
            let history = self.keys.get(name)?;
            Some(history[history.partition_point(|write| write.0 <= version) - 1].1.clone())
        };
        Evaluator { text, own: self.own, key: &key }.run()
    }

    pub fn argument(&self, node: u32, name: &str, version: Version) -> Option<Value> {
        self.eval(&self.node(node).arguments.iter().find(|it| it.name == name)?.text, version)
    }

    /// Whether `told` is how a value is written. A point is rounded, and a long value cut.
    pub fn shows(&self, value: &Value, told: &str) -> bool {
        if let Some(head) = told.strip_suffix('…') {
            return value.to_string().starts_with(head);
        }
        match (value, Evaluator { text: told, own: self.own, key: &|_| None }.run()) {
            (Value::Vec3(real), Some(Value::Vec3(told))) => real
                .iter()
                .zip(told)
                .all(|(real, told)| (real - told).abs() <= 0.0051 + real.abs() * 1e-6),
            (_, told) => told.is_some_and(|told| equal(value, &told)),
        }
    }

    /// Whether an expression had the value `told`, which may also be `set`.
    pub fn was(&self, text: &str, told: &str, version: Version) -> bool {
        // What is cut short cannot be evaluated.
        text.len() > 150 && text.ends_with('…')
            || self.eval(text, version).is_some_and(|value| {
                if told == "set" { value.is_set() } else { self.shows(&value, told) }
            })
    }
}
