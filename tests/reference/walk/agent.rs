//! One agent of the plain walk: what it remembers, and how any node is ticked and halted.

use std::collections::{BTreeMap, BTreeSet};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use ronwood::{Status, Value};

use super::Fault;
use super::choice::Gates;
use super::claim::Claim;
use super::drift::Drifting;
use super::eval::number;
use super::expand::Expanded;
use super::group::Request;
use super::pause::Aside;
use super::task::Run;
use crate::ast::{Expr, Op};
use crate::dice::mix;
use crate::seen::{Said, Seen};

/// What a node knows from its start to its end.
#[derive(Clone, Default)]
pub struct Active {
    /// The current child, or the number of rounds done.
    pub index: usize,
    /// `need`, `times` or `attempts`.
    pub limit: Option<usize>,
    pub deadline: u64,
    pub every: u64,
    pub margin: f32,
    pub on_halt: bool,
    /// `halt_first`, `grace`, `on_failure` or `steady`.
    pub option: bool,
    pub watched: Option<Value>,
    pub results: BTreeMap<usize, Status>,
    pub weights: Vec<f32>,
    /// The gates of the children that failed.
    pub noted: BTreeMap<usize, Gates>,
    pub run: Option<Run>,
    pub meanwhile_is_done: bool,
    pub drift: Option<Drifting>,
    pub claim: Option<Claim>,
    /// A `Pause` whose condition held when it was last ticked.
    pub paused: bool,
    pub aside: Option<Aside>,
    /// An `Outro` whose exit has started.
    pub exiting: bool,
    /// It waits for the wind-down that it began.
    pub winds_down: bool,
    /// It is being wound down, and only waits for an exit.
    pub wound_down: bool,
}

impl Active {
    /// Whether time and the group's settling still reach it.
    pub fn acts(&self) -> bool {
        self.aside.is_none() && !self.wound_down
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Timer {
    Own(usize),
    Tagged(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Succeeded,
    Failed,
    Halted,
    SetAside,
    /// It was being wound down, and outlasted the tick in which that began.
    WoundDown,
    Revoked,
}

pub struct Agent<'a> {
    pub tree: &'a Expanded<'a>,
    pub fault: Option<Fault>,
    pub number: usize,
    pub now: u64,
    pub ticks: u64,
    pub turns: u64,
    pub keys: Vec<Value>,
    pub status: Option<Status>,
    /// The events that agents have told it, and those that the game has sent.
    pub told: Vec<(String, Option<Value>)>,
    pub inbox: Vec<(String, Option<Value>)>,
    pub requests: Vec<Request>,
    pub counts: BTreeMap<String, i64>,
    pub payload: Option<Value>,
    /// The nodes that are running.
    pub active: BTreeMap<usize, Active>,
    /// The child that a `MemorySequence` or a `Once` would start with, if not its first.
    pub resume: BTreeMap<usize, usize>,
    pub cooling: BTreeMap<Timer, u64>,
    /// The running child of a reactive node whose earlier children are being ticked.
    pub displaced: Option<usize>,
    pub tasks_started: usize,
    /// The place of every lasting run so far. A run's index here is its ticket.
    pub runs: Vec<usize>,
    pub tree_stream: Pcg32,
    pub task_stream: Pcg32,
    pub seen: Seen,
    pub outcomes: BTreeSet<(usize, Outcome)>,
}

pub fn unit(stream: &mut Pcg32) -> f32 {
    (stream.next_u32() >> 8) as f32 / 16_777_216.0
}

pub fn nanos(seconds: f32) -> u64 {
    (f64::from(seconds) * 1e9).round() as u64
}

pub fn ended(succeeded: bool) -> Status {
    if succeeded { Status::Success } else { Status::Failure }
}

impl<'a> Agent<'a> {
    pub fn new(tree: &'a Expanded<'a>, number: usize, seed: u64, fault: Option<Fault>) -> Self {
        Self {
            tree,
            fault,
            number,
            now: 0,
            ticks: 0,
            turns: 0,
            keys: tree.slots.iter().map(|key| key.first_value()).collect(),
            status: None,
            told: Vec::new(),
            inbox: Vec::new(),
            requests: Vec::new(),
            counts: BTreeMap::new(),
            payload: None,
            active: BTreeMap::new(),
            resume: BTreeMap::new(),
            cooling: BTreeMap::new(),
            displaced: None,
            tasks_started: 0,
            runs: Vec::new(),
            tree_stream: Pcg32::new(mix(seed), 0),
            task_stream: Pcg32::new(mix(!seed), 1),
            seen: Seen::default(),
            outcomes: BTreeSet::new(),
        }
    }

    pub fn take_turn(&mut self) {
        self.turns += 1;
        self.move_drifts();
        self.told.append(&mut self.inbox);
        for (event, payload) in std::mem::take(&mut self.told) {
            let (handler, _) = self.tree.handlers[event.as_str()];
            *self.counts.entry(event).or_default() += 1;
            self.payload = payload;
            self.tick(handler);
        }
        self.status = Some(self.tick(self.tree.root));
        self.note_rates();
        self.note_wanted();
        let waiting = self.active.iter().filter(|(_, state)| state.wound_down);
        self.outcomes.extend(waiting.map(|(&at, _)| (at, Outcome::WoundDown)));
    }

    pub fn reset(&mut self) {
        self.halt(self.tree.root);
        for (value, key) in self.keys.iter_mut().zip(&self.tree.slots).filter(|it| !it.1.shared) {
            *value = key.first_value();
        }
        self.told.clear();
        self.inbox.clear();
        self.counts.clear();
        self.resume.clear();
        self.cooling.clear();
        self.status = None;
    }

    pub fn tick(&mut self, at: usize) -> Status {
        let fresh = !self.is_running(at);
        let mut state = self.active.remove(&at).unwrap_or_default();
        // `None` stands for an argument that is undefined or out of range.
        let status = match self.tree.places[at].op {
            Op::Priority
            | Op::Utility { .. }
            | Op::Switch { .. }
            | Op::When { .. }
            | Op::Watch { .. } => self.graceful(at, fresh, &mut state),
            _ => self.node(at, fresh, &mut state).unwrap_or(Status::Failure),
        };
        if status == Status::Running {
            self.active.insert(at, state);
        } else {
            self.halt_children(at);
            let succeeded = status == Status::Success;
            self.leave(at, if succeeded { Outcome::Succeeded } else { Outcome::Failed });
        }
        status
    }

    /// Does nothing to a node that is not running.
    pub fn halt(&mut self, at: usize) {
        let Some(state) = self.active.remove(&at) else { return };
        self.halt_children(at);
        if state.on_halt {
            self.cool(at);
        }
        if let Some(run) = state.run {
            self.halt_task(at, run);
        }
        self.leave(at, Outcome::Halted);
    }

    pub fn halt_children(&mut self, at: usize) {
        let mut children = self.tree.places[at].children.clone();
        if self.fault == Some(Fault::HaltsRightToLeft) {
            children.reverse();
        }
        children.into_iter().for_each(|child| self.halt(child));
    }

    /// What a node does however it stops.
    fn leave(&mut self, at: usize, outcome: Outcome) {
        self.outcomes.insert((at, outcome));
        let place = &self.tree.places[at];
        match place.op {
            Op::Finally => drop(self.tick(place.children[1])),
            Op::Subtree { .. } if self.fault != Some(Fault::SubtreesRemember) => {
                for slot in place.private.clone() {
                    self.write(slot, self.tree.slots[slot].first_value());
                }
                self.resume.retain(|at, _| !place.within.contains(at));
            }
            _ => {}
        }
    }

    pub fn is_running(&self, at: usize) -> bool {
        self.active.contains_key(&at)
    }

    pub fn write(&mut self, slot: usize, value: Value) {
        if self.keys[slot] != value {
            let key = self.tree.slots[slot];
            self.requests
                .extend(key.shared.then(|| Request::Write(key.name.clone(), value.clone())));
            self.keys[slot] = value;
        }
    }

    /// A write by the game or the group.
    pub fn receive(&mut self, slot: usize, value: Value) {
        if self.keys[slot] != value {
            self.keys[slot] = value;
            self.restart_drifts(slot);
        }
    }

    pub fn say(&mut self, name: &str, value: Value) {
        self.seen.outputs.push(Said { agent: self.number, text: name.to_owned(), value });
    }

    pub fn value(&self, at: usize, expr: &Expr) -> Option<Value> {
        self.eval(self.tree.places[at].scope, expr)
    }

    pub fn holds(&self, at: usize, cond: &Expr) -> bool {
        self.value(at, cond) == Some(Value::Bool(true))
    }

    /// An optional `Bool` argument. `None` if it is undefined.
    pub fn flag(&self, at: usize, given: &Option<Expr>, default: bool) -> Option<bool> {
        given.as_ref().map_or(Some(default), |flag| Some(self.value(at, flag)? == true.into()))
    }

    pub fn float(&self, at: usize, expr: &Expr) -> Option<f32> {
        self.value(at, expr).as_ref().map(number)
    }

    /// `None` if it is undefined or negative.
    pub fn count(&self, at: usize, expr: &Expr) -> Option<usize> {
        match self.value(at, expr)? {
            Value::Int(count) => count.try_into().ok(),
            other => panic!("{other:?} is not a count"),
        }
    }

    pub fn after(&self, nanos: u64) -> u64 {
        self.now.saturating_add(nanos)
    }

    pub fn reached(&self, deadline: u64) -> bool {
        let tolerance = if self.fault == Some(Fault::DeadlinesAreExact) { 0 } else { 100_000 };
        self.now + tolerance >= deadline
    }

    fn timer(&self, at: usize) -> (Timer, &'a Expr) {
        let Op::Cooldown { seconds, tag, .. } = self.tree.places[at].op else {
            panic!("only a Cooldown has a timer");
        };
        (tag.map_or(Timer::Own(at), Timer::Tagged), seconds)
    }

    pub fn is_cooling(&self, at: usize) -> bool {
        self.cooling.get(&self.timer(at).0).is_some_and(|&end| !self.reached(end))
    }

    pub fn cool(&mut self, at: usize) {
        let (timer, seconds) = self.timer(at);
        let end = self.after(nanos(self.float(at, seconds).unwrap_or(0.0)));
        self.cooling.insert(timer, end);
    }
}
