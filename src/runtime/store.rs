//! All that a runtime simulates: its agents, their trees and the clock. A copy of this is a
//! checkpoint.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::{Agents, Attached, Groups, Mark, SavedGroups, Schedule};
use crate::engine::{Agent, AgentId, BoundTree, Listeners, NEVER, Nanos, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::task::Registry;

/// A tick's number, and the game time at which it ran.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[allow(missing_docs, reason = "public only through `tools`")]
pub struct Moment {
    pub tick: u64,
    pub time: Nanos,
}

/// How often an agent has a turn: on the ticks that leave `phase` when divided by `ticks`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickInterval {
    pub ticks: u16,
    pub phase: u16,
}

impl TickInterval {
    /// How long after `tick` the next turn is. Zero if it is on that tick.
    pub(crate) fn ticks_to_turn(self, tick: u64) -> u64 {
        let interval = u64::from(self.ticks);
        (u64::from(self.phase) + interval - tick % interval) % interval
    }
}

/// Two cache lines.
#[repr(C, align(64))]
pub(crate) struct StoredAgent {
    pub tree: u32,
    pub interval: TickInterval,
    /// A despawned agent leaves a gap, whose id is [`GONE`], until the gaps are closed.
    pub agent: Agent,
    pub attached: Option<Box<Attached>>,
}

const GONE: AgentId = AgentId(0);

impl StoredAgent {
    pub(crate) fn new(agent: Agent, tree: u32, interval: TickInterval) -> Self {
        Self { agent, tree, interval, attached: None }
    }

    pub(crate) fn is_alive(&self) -> bool {
        self.agent.id != GONE
    }

    /// The agent's own time at a moment of the game's.
    #[inline]
    pub(crate) fn now(&self, now: Moment) -> Moment {
        Moment { time: self.agent.time(now.time), ..now }
    }

    /// The agent's deadline, in game time.
    #[inline]
    pub(crate) fn deadline(&self) -> Nanos {
        let deadline = self.agent.deadline();
        self.agent.clock().map_or(deadline, |clock| clock.in_game_time(deadline))
    }

    /// For an agent that falls asleep: the timer that it needs, if the schedule lacks it.
    #[inline]
    pub(crate) fn new_timer(&mut self) -> Option<Nanos> {
        let deadline = self.deadline();
        (deadline != NEVER && !std::mem::replace(&mut self.agent.has_timer, true))
            .then_some(deadline)
    }
}

/// Nobody records or observes a copy.
impl Clone for StoredAgent {
    fn clone(&self) -> Self {
        let mut copy = Self { agent: self.agent.clone(), attached: None, ..*self };
        copy.agent.listeners.replace(Listeners::default());
        copy
    }

    #[inline]
    fn clone_from(&mut self, other: &Self) {
        self.agent.clone_from(&other.agent);
        self.agent.listeners.replace(Listeners::default());
        (self.tree, self.interval, self.attached) = (other.tree, other.interval, None);
    }
}

/// The trees that have agents. A tree is let go with its last agent.
#[derive(Clone, Default)]
pub(crate) struct Trees {
    /// Each with the number of its agents.
    places: Vec<Option<(BoundTree, usize)>>,
    vacant: Vec<u32>,
    /// Only ever looked up, so its order reaches nothing.
    by_address: HashMap<usize, u32>,
    /// The place that was joined last. Agents mostly come in runs of one tree.
    last: u32,
}

impl Trees {
    #[inline]
    pub(crate) fn get(&self, place: u32) -> &BoundTree {
        &self.places[place as usize].as_ref().expect("a live agent keeps its tree").0
    }

    #[inline]
    pub(crate) fn find(&self, tree: &Tree) -> Option<u32> {
        match self.places.get(self.last as usize) {
            Some(Some((last, _))) if last.tree == *tree => Some(self.last),
            _ => self.by_address.get(&tree.address()).copied(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Tree> {
        self.places.iter().flatten().map(|(bound, _)| &bound.tree)
    }

    /// Each with the number of its agents.
    #[cfg(feature = "debug-port")]
    pub(crate) fn with_counts(&self) -> impl Iterator<Item = (&Tree, usize)> {
        self.places.iter().flatten().map(|(bound, agents)| (&bound.tree, *agents))
    }

    /// Counts one more agent of `tree`.
    pub(crate) fn join(&mut self, tree: &Tree, registry: &Registry) -> Result<u32> {
        if let Some(place) = self.find(tree) {
            self.last = place;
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

/// The state that belongs to no one agent.
#[derive(Clone, Default)]
pub(crate) struct Globals {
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

impl Globals {
    /// Lets a later agent have this one's slot.
    pub(crate) fn free_id(&mut self, id: AgentId) {
        self.free.push(AgentId(id.0.wrapping_add(1 << 32)));
    }
}

/// For each slot, the index of its agent.
#[derive(Default)]
pub(crate) struct Slots(Vec<u32>);

impl Slots {
    /// The agent with its index, if it exists.
    #[inline(always)]
    pub(crate) fn find<'a>(
        &self,
        agents: &'a Agents,
        id: AgentId,
    ) -> Option<(u32, &'a StoredAgent)> {
        let index = *self.0.get(slot_of(id))?;
        agents.get(index as usize).filter(|stored| stored.agent.id == id).map(|it| (index, it))
    }
}

#[derive(Default)]
pub(crate) struct AgentStore {
    pub agents: Agents,
    pub slots: Slots,
    gaps: usize,
    pub trees: Trees,
    pub schedule: Schedule,
    pub globals: Globals,
    pub groups: Groups,
}

impl Clone for AgentStore {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.catch_up_with(self, Mark::default());
        copy
    }
}

#[inline(always)]
pub(crate) fn slot_of(id: AgentId) -> usize {
    (id.0 as u32).wrapping_sub(1) as usize
}

impl AgentStore {
    /// `agents` are in spawn order, and with `globals.free` they use each slot once.
    pub(crate) fn from_parts(
        agents: Vec<StoredAgent>,
        trees: Trees,
        globals: Globals,
        groups: &SavedGroups,
    ) -> Result<Self> {
        let slots = Slots(vec![u32::MAX; agents.len() + globals.free.len()]);
        let mut store = Self { agents: agents.into(), slots, trees, globals, ..Self::default() };
        groups.restore(&mut store)?;
        store.reindex();
        Ok(store)
    }

    /// See [`Agents::catch_up_with`].
    pub(crate) fn catch_up_with(&mut self, original: &Self, mark: Mark) {
        self.agents.catch_up_with(&original.agents, mark);
        self.copy_all_but_agents(original);
    }

    /// See [`Agents::go_back_to`].
    pub(crate) fn go_back_to(&mut self, copy: &Self, mark: Mark) {
        self.agents.go_back_to(&copy.agents, mark);
        self.copy_all_but_agents(copy);
    }

    fn copy_all_but_agents(&mut self, other: &Self) {
        let Self { agents: _, slots, gaps, trees, schedule, globals, groups } = self;
        slots.0.clone_from(&other.slots.0);
        *gaps = other.gaps;
        trees.clone_from(&other.trees);
        schedule.clone_from(&other.schedule);
        globals.clone_from(&other.globals);
        groups.clone_from(&other.groups);
    }

    pub(crate) fn len(&self) -> usize {
        self.agents.len() - self.gaps
    }

    pub(crate) fn slot_count(&self) -> usize {
        self.slots.0.len()
    }

    #[cfg(feature = "debug-port")]
    pub(crate) fn in_slot(&self, slot: usize) -> Option<&StoredAgent> {
        let stored = self.agents.get(*self.slots.0.get(slot)? as usize)?;
        (stored.is_alive() && slot_of(stored.agent.id) == slot).then_some(stored)
    }

    /// Those of the gaps too.
    pub(crate) fn indexes(&self) -> Range<u32> {
        0..self.agents.len() as u32
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = &StoredAgent> {
        self.agents.iter().filter(|stored| stored.is_alive())
    }

    #[inline]
    pub(crate) fn find(&self, id: AgentId) -> Option<u32> {
        self.slots.find(&self.agents, id).map(|(index, _)| index)
    }

    #[inline]
    pub(crate) fn index(&self, id: AgentId) -> Result<u32> {
        self.find(id).ok_or_else(|| Error::new(ErrorKind::Stale, format!("{id} does not exist")))
    }

    #[inline]
    pub(crate) fn agent_mut(&mut self, index: u32) -> (&mut Agent, &Tree) {
        let stored = &mut self.agents[index as usize];
        (&mut stored.agent, &self.trees.get(stored.tree).tree)
    }

    #[inline]
    pub(crate) fn tree_at(&self, index: u32) -> &Tree {
        self.tree_of(&self.agents[index as usize])
    }

    #[inline]
    pub(crate) fn tree_of(&self, stored: &StoredAgent) -> &Tree {
        &self.trees.get(stored.tree).tree
    }

    /// The interval and the phase of one more agent. Such agents take the ticks in turn.
    pub(crate) fn next_interval(&mut self, interval: u16) -> TickInterval {
        if interval <= 1 {
            return TickInterval { ticks: 1, phase: 0 };
        }
        let next = self.globals.phases.entry(interval).or_default();
        let phase = *next % interval;
        *next = (phase + 1) % interval;
        TickInterval { ticks: interval, phase }
    }

    /// Gives an agent its id, and the last place in the order, whose index it returns too.
    #[inline(always)]
    pub(crate) fn add(&mut self, mut stored: StoredAgent, group: u64) -> (AgentId, u32) {
        let id = self.globals.free.pop().unwrap_or_else(|| {
            self.slots.0.push(0);
            AgentId(self.slots.0.len() as u64)
        });
        let index = self.agents.len() as u32;
        stored.agent.id = id;
        self.slots.0[slot_of(id)] = index;
        self.agents.push(stored);
        self.globals.spawned = self.globals.spawned.wrapping_add(1);
        self.schedule.wake(index);
        self.join_group(index, group);
        (id, index)
    }

    pub(crate) fn remove(&mut self, index: u32) {
        self.leave_group(index);
        let stored = &mut self.agents[index as usize];
        self.globals.free_id(stored.agent.id);
        self.trees.leave(stored.tree);
        let agent = &mut stored.agent;
        agent.discard();
        (agent.id, agent.listeners, agent.has_timer) = (GONE, Listeners::default(), false);
        self.schedule.sleep(index);
        self.gaps += 1;
        if self.gaps > self.agents.len() / 2 {
            self.globals.cursor = self.living_before_cursor();
            self.agents.close_gaps();
            self.gaps = 0;
            self.reindex();
        }
    }

    /// Where the budget's cursor would be without the gaps.
    pub(crate) fn living_before_cursor(&self) -> u32 {
        self.agents
            .iter()
            .take(self.globals.cursor as usize)
            .filter(|stored| stored.is_alive())
            .count() as u32
    }

    fn reindex(&mut self) {
        self.reindex_groups();
        self.schedule.clear();
        for index in self.indexes() {
            let stored = &mut self.agents[index as usize];
            self.slots.0[slot_of(stored.agent.id)] = index;
            stored.agent.has_timer = false;
            self.reschedule(index);
        }
    }

    /// Makes the schedule agree with an agent's wake conditions.
    pub(crate) fn reschedule(&mut self, index: u32) {
        let stored = &mut self.agents[index as usize];
        self.schedule.wake(index);
        if stored.agent.is_paused()
            || !stored.agent.is_due(stored.agent.time(self.globals.now.time))
        {
            self.schedule.fall_asleep(index, stored.new_timer());
        }
    }
}
