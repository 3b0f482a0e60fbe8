//! No library: the state machine that a programmer would write.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use super::{BRANCHES, act, is_open};
use crate::workloads::crowd::Effects;
use crate::workloads::{Contender, asleep, crowd, traverse};

pub struct Traverse(Vec<([i32; 6], i32)>);

impl Traverse {
    pub fn new() -> Self {
        Self((0..traverse::AGENTS).map(|agent| (traverse::steady_keys(agent), 0)).collect())
    }
}

impl Contender for Traverse {
    fn tick(&mut self, tick: u64) -> u64 {
        self.0.iter_mut().for_each(|(_, pulse)| *pulse = traverse::pulse(tick));
        // In a game the compiler would not know that every agent was given the same value.
        let agents = black_box(&self.0).iter().enumerate();
        let result = |(agent, &(keys, pulse)): (usize, &([i32; 6], i32))| {
            let passes = |row| (0..).zip(keys).all(|(n, key)| key > row + n) && pulse == -1 - row;
            traverse::result(agent, (0..traverse::SEQUENCES).any(passes))
        };
        agents.map(result).sum()
    }
}

/// It keeps each agent's branch, and looks at the conditions only when a key is written.
pub struct Crowd {
    keys: Vec<[i32; 6]>,
    branches: Vec<u8>,
    effects: Effects,
}

impl Crowd {
    pub fn new() -> Self {
        let keys: Vec<_> = (0..crowd::AGENTS).map(crowd::keys).collect();
        Self { branches: keys.iter().map(choose).collect(), keys, effects: Effects::default() }
    }
}

/// The first branch that is open, or else [`BRANCHES`].
fn choose(keys: &[i32; 6]) -> u8 {
    (0..BRANCHES).find(|&branch| is_open(branch, keys)).unwrap_or(BRANCHES)
}

impl Contender for Crowd {
    fn tick(&mut self, tick: u64) -> u64 {
        for write in crowd::writes(tick) {
            self.keys[write.agent][0] = write.alert;
            self.branches[write.agent] = choose(&self.keys[write.agent]);
        }
        for (agent, &branch) in self.branches.iter().enumerate() {
            act(&mut self.effects, branch, agent);
        }
        self.effects.take()
    }
}

/// It keeps a list of agents for each branch, and runs each task over its list. Agents then have
/// their turns in no fixed order.
#[derive(Default)]
pub struct Lists {
    keys: Vec<[i32; 6]>,
    /// Each agent's branch, and its place in that branch's list.
    places: Vec<(u8, u32)>,
    lists: [Vec<u32>; BRANCHES as usize + 1],
    effects: Effects,
}

impl Lists {
    pub fn new() -> Self {
        let keys = (0..crowd::AGENTS).map(crowd::keys).collect();
        let mut lists = Self { keys, places: vec![(0, 0); crowd::AGENTS], ..Self::default() };
        (0..crowd::AGENTS).for_each(|agent| lists.enter(agent));
        lists
    }

    fn enter(&mut self, agent: usize) {
        let branch = choose(&self.keys[agent]);
        let list = &mut self.lists[usize::from(branch)];
        self.places[agent] = (branch, list.len() as u32);
        list.push(agent as u32);
    }

    fn leave(&mut self, agent: usize) {
        let (branch, place) = self.places[agent];
        let list = &mut self.lists[usize::from(branch)];
        list.swap_remove(place as usize);
        if let Some(&moved) = list.get(place as usize) {
            self.places[moved as usize].1 = place;
        }
    }

    fn run<const BRANCH: usize>(&mut self) {
        let mut effects = std::mem::take(&mut self.effects);
        self.lists[BRANCH].iter().for_each(|&agent| effects.act::<BRANCH>(agent.into()));
        self.effects = effects;
    }
}

impl Contender for Lists {
    fn tick(&mut self, tick: u64) -> u64 {
        for write in crowd::writes(tick) {
            self.leave(write.agent);
            self.keys[write.agent][0] = write.alert;
            self.enter(write.agent);
        }
        self.run::<0>();
        self.run::<1>();
        self.run::<2>();
        self.run::<3>();
        self.run::<4>();
        self.run::<5>();
        self.effects.take()
    }
}

/// A queue of deadlines, each with its agent. Times are in nanoseconds.
pub struct Asleep {
    now: u64,
    timers: BinaryHeap<Reverse<(u64, u64)>>,
}

const WAIT: u64 = asleep::WAIT.as_nanos() as u64;

impl Asleep {
    pub fn new() -> Self {
        let timers = (0..asleep::AGENTS as u64).map(|agent| Reverse((WAIT, agent))).collect();
        Self { now: 0, timers }
    }
}

impl Contender for Asleep {
    fn tick(&mut self, tick: u64) -> u64 {
        self.now += asleep::dt(tick).as_nanos() as u64;
        let mut checksum = 0;
        while let Some(mut next) = self.timers.peek_mut()
            && let Reverse((deadline, agent)) = *next
            && deadline <= self.now
        {
            asleep::stir(&mut checksum, agent);
            *next = Reverse((self.now + WAIT, agent));
        }
        checksum
    }
}
