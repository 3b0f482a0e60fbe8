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
    /// By node.
    pub events: Vec<Vec<Event>>,
    /// By task node, the inputs of its starts, with their ticks.
    pub inputs: HashMap<u32, Vec<(usize, String, Value)>>,
    own: Entity,
    /// By name. `event` is the payload of whichever handler ran last.
    keys: HashMap<String, Vec<(Version, Value)>>,
    titles: HashMap<String, Vec<u32>>,
    count: usize,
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
    /// The payloads of the handlers that ran, by node.
    pub payloads: Vec<(u32, Value)>,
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
        let (ticks, inputs, version, count, walk) = Default::default();
        Self {
            beginning: String::new(),
            info,
            children,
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

    /// Adds a tick, and gives its starts and ends.
    pub fn add(&mut self, number: u64, time: Duration, observed: &[Observed]) -> Vec<Event> {
        let (before, tick) = (self.version, self.ticks.len());
        let (mut events, mut payloads, mut payload) = (Vec::new(), Vec::new(), None);
        self.walk = before;
        for observed in observed {
            match *observed {
                Observed::Wrote(key, ref value, by) => {
                    self.write(key, value);
                    if by == KeyWriter::Game {
                        self.walk = self.version;
                    }
                }
                Observed::Handling(key, ref value) => {
                    key.inspect(|&key| self.write(key, value));
                    (self.walk, payload) = (self.version, Some(value.clone()));
                }
                Observed::Input(node, ref port, ref value) => {
                    self.inputs.entry(node).or_default().push((tick, port.clone(), value.clone()));
                }
                Observed::Did(node, verb) => {
                    payloads.extend(payload.take().map(|payload| (node, payload)));
                    // A built-in leaf decides at the instant at which it ends.
                    let is_exact = self.node(node).kind == "leaf"
                        && matches!(verb, Transition::Succeeded | Transition::Failed);
                    let read = if is_exact { self.version } else { self.walk }..=self.version;
                    self.count += 1;
                    events.push(Event { node, verb, tick, order: self.count, read });
                    self.events[node as usize].extend(events.last().cloned());
                    if node != 0 && self.node(node).parent.is_none() && verb != Transition::Started
                    {
                        self.walk = self.version;
                    }
                }
                Observed::State(_) => unreachable!("a state begins a new log"),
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

    fn write(&mut self, key: u32, value: &Value) {
        self.version += 1;
        let history = self.keys.get_mut(&self.info.keys[key as usize].name).unwrap();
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

    /// A node's starts and ends in one tick.
    pub fn during(&self, node: u32, tick: usize) -> impl Iterator<Item = &Event> {
        let events = &self.events[node as usize];
        events[events.partition_point(|event| event.tick < tick)..]
            .iter()
            .take_while(move |event| event.tick == tick)
    }

    /// A node's last start up to an event's `order`.
    pub fn start(&self, node: u32, order: usize) -> Option<&Event> {
        let mut events = self.events[node as usize].iter().rev();
        events.find(|event| event.order <= order && event.verb == Transition::Started)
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
