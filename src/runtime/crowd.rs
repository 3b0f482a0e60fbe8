//! All that a runtime simulates: its agents, their trees and the clock. A copy of this is a
//! checkpoint.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::{Schedule, Tap};
use crate::engine::{Agent, AgentId, Bound, Detail, NEVER, Nanos};
use crate::error::{Error, ErrorKind, Result};
use crate::task::Registry;
use crate::tree::Tree;

/// A tick's number, and the game time at which it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Moment {
    pub tick: u64,
    pub time: Nanos,
}

/// How often an agent has a turn: on the ticks that leave `phase` when divided by `interval`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pace {
    pub interval: u16,
    pub phase: u16,
}

impl Pace {
    /// How long after `tick` the next turn is. Zero if it is on that tick.
    pub(crate) fn ticks_to_turn(self, tick: u64) -> u64 {
        let interval = u64::from(self.interval);
        (u64::from(self.phase) + interval - tick % interval) % interval
    }
}

pub(crate) struct Member {
    /// A despawned agent leaves a gap, whose id is [`GONE`], until the gaps are closed.
    pub agent: Agent,
    pub tree: u32,
    pub pace: Pace,
    pub tap: Option<Box<Tap>>,
}

const GONE: AgentId = AgentId(0);

impl Member {
    pub(crate) fn new(agent: Agent, tree: u32, pace: Pace) -> Self {
        Self { agent, tree, pace, tap: None }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.agent.id != GONE
    }

    /// For an agent that falls asleep: the alarm that it needs, if the schedule lacks it.
    #[inline]
    pub(crate) fn new_alarm(&mut self) -> Option<Nanos> {
        let deadline = self.agent.rest.deadline;
        (deadline != NEVER && !std::mem::replace(&mut self.agent.alarmed, true)).then_some(deadline)
    }
}

/// Nobody records or observes a copy.
impl Clone for Member {
    fn clone(&self) -> Self {
        Self {
            agent: Agent { detail: Detail::default(), ..self.agent.clone() },
            tap: None,
            ..*self
        }
    }

    fn clone_from(&mut self, other: &Self) {
        self.agent.clone_from(&other.agent);
        self.agent.detail = Detail::default();
        (self.tree, self.pace, self.tap) = (other.tree, other.pace, None);
    }
}

/// The trees that have agents. A tree is let go with its last agent.
#[derive(Clone, Default)]
pub(crate) struct Trees {
    /// Each with the number of its agents.
    places: Vec<Option<(Bound, usize)>>,
    vacant: Vec<u32>,
    /// Only ever looked up, so its order reaches nothing.
    by_address: HashMap<usize, u32>,
}

impl Trees {
    #[inline]
    pub(crate) fn get(&self, place: u32) -> &Bound {
        &self.places[place as usize].as_ref().expect("a live agent keeps its tree").0
    }

    pub(crate) fn find(&self, tree: &Tree) -> Option<u32> {
        self.by_address.get(&tree.address()).copied()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Tree> {
        self.places.iter().flatten().map(|(bound, _)| &bound.tree)
    }

    /// Counts one more agent of `tree`.
    pub(crate) fn join(&mut self, tree: &Tree, registry: &Registry) -> Result<u32> {
        if let Some(place) = self.find(tree) {
            self.places[place as usize].iter_mut().for_each(|(_, agents)| *agents += 1);
            return Ok(place);
        }
        let bound = registry.bind(tree)?;
        let place = self.vacant.pop().unwrap_or_else(|| {
            self.places.push(None);
            self.places.len() as u32 - 1
        });
        self.places[place as usize] = Some((bound, 1));
        self.by_address.insert(tree.address(), place);
        Ok(place)
    }

    pub(crate) fn leave(&mut self, place: u32) {
        let last = self.places[place as usize].take_if(|(_, agents)| {
            *agents -= 1;
            *agents == 0
        });
        if let Some((bound, _)) = last {
            self.by_address.remove(&bound.tree.address());
            self.vacant.push(place);
        }
    }
}

/// What a crowd counts, apart from its agents.
#[derive(Clone, Default)]
pub(crate) struct Ledger {
    pub now: Moment,
    pub seed: u64,
    pub spawned: u64,
    /// The ids to give out next, last first. The low half of an id is its slot, counted from 1,
    /// and the high half counts that slot's earlier agents. Snapshots save this list, so the ids
    /// after a restore are those that there would have been.
    pub free: Vec<AgentId>,
    /// For each tick interval above 1, the phase of the next agent that asks for it.
    pub phases: BTreeMap<u16, u16>,
    /// The index from which the budget is next spent.
    pub cursor: u32,
}

#[derive(Default)]
pub(crate) struct Crowd {
    /// In spawn order.
    pub members: Vec<Member>,
    /// For each slot, the index of its member.
    slots: Vec<u32>,
    gaps: usize,
    pub trees: Trees,
    pub schedule: Schedule,
    pub ledger: Ledger,
}

impl Clone for Crowd {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, other: &Self) {
        self.members.clone_from(&other.members);
        self.slots.clone_from(&other.slots);
        self.gaps = other.gaps;
        self.trees.clone_from(&other.trees);
        self.schedule.clone_from(&other.schedule);
        self.ledger.clone_from(&other.ledger);
    }
}

pub(crate) fn slot_of(id: AgentId) -> usize {
    (id.0 as u32).wrapping_sub(1) as usize
}

impl Crowd {
    /// `members` are in spawn order, and with `ledger.free` they use each slot once.
    pub(crate) fn from_parts(members: Vec<Member>, trees: Trees, ledger: Ledger) -> Self {
        let slots = vec![u32::MAX; members.len() + ledger.free.len()];
        let mut crowd = Self { members, slots, trees, ledger, ..Self::default() };
        crowd.reindex();
        crowd
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len() - self.gaps
    }

    /// Those of the gaps too.
    pub(crate) fn indexes(&self) -> Range<u32> {
        0..self.members.len() as u32
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_alive())
    }

    #[inline]
    pub(crate) fn index(&self, id: AgentId) -> Result<u32> {
        let index = self.slots.get(slot_of(id)).copied();
        let is_it = |&index: &u32| {
            self.members.get(index as usize).is_some_and(|member| member.agent.id == id)
        };
        index
            .filter(is_it)
            .ok_or_else(|| Error::new(ErrorKind::Stale, format!("{id} does not exist")))
    }

    #[inline]
    pub(crate) fn tree_of(&self, member: &Member) -> &Tree {
        &self.trees.get(member.tree).tree
    }

    /// The pace of one more agent with this interval. Such agents take the ticks in turn.
    pub(crate) fn next_pace(&mut self, interval: u16) -> Pace {
        if interval <= 1 {
            return Pace { interval: 1, phase: 0 };
        }
        let next = self.ledger.phases.entry(interval).or_default();
        let phase = *next % interval;
        *next = (phase + 1) % interval;
        Pace { interval, phase }
    }

    /// Gives a member its id, and the last place in the order.
    pub(crate) fn add(&mut self, mut member: Member) -> AgentId {
        let id = self.ledger.free.pop().unwrap_or_else(|| {
            self.slots.push(0);
            AgentId(self.slots.len() as u64)
        });
        let index = self.members.len() as u32;
        member.agent.id = id;
        self.slots[slot_of(id)] = index;
        // Doubling could leave half of what every agent costs unused.
        if self.members.len() == self.members.capacity() {
            self.members.reserve_exact(self.members.len() / 8 + 4);
        }
        self.members.push(member);
        self.ledger.spawned = self.ledger.spawned.wrapping_add(1);
        self.schedule.wake(index);
        id
    }

    pub(crate) fn remove(&mut self, index: u32) {
        let member = &mut self.members[index as usize];
        self.ledger.free.push(AgentId(member.agent.id.0.wrapping_add(1 << 32)));
        self.trees.leave(member.tree);
        let agent = &mut member.agent;
        (agent.id, agent.memory, agent.queues, agent.detail) =
            (GONE, Default::default(), None, Detail::default());
        member.agent.alarmed = false;
        self.schedule.sleep(index);
        self.gaps += 1;
        if self.gaps > self.members.len() / 2 {
            self.ledger.cursor = self.living_before_cursor();
            self.members.retain(Member::is_alive);
            self.gaps = 0;
            self.reindex();
        }
    }

    /// Where the budget's cursor would be without the gaps.
    pub(crate) fn living_before_cursor(&self) -> u32 {
        self.members
            .iter()
            .take(self.ledger.cursor as usize)
            .filter(|member| member.is_alive())
            .count() as u32
    }

    fn reindex(&mut self) {
        self.schedule.clear();
        for index in self.indexes() {
            let member = &mut self.members[index as usize];
            self.slots[slot_of(member.agent.id)] = index;
            member.agent.alarmed = false;
            self.reschedule(index);
        }
    }

    /// Makes the schedule agree with a member's `rest`.
    pub(crate) fn reschedule(&mut self, index: u32) {
        let member = &mut self.members[index as usize];
        self.schedule.wake(index);
        if !member.agent.rest.is_due(self.ledger.now.time) {
            self.schedule.fall_asleep(index, member.new_alarm());
        }
    }
}
