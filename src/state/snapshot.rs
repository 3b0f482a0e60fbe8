//! Save games.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use super::identify::{identify, path_text};
use super::{Carryover, Import, Matching, SavedAgent, SavedRest};
use crate::engine::{Agent, AgentId, Bound, LATEST, Nanos};
use crate::error::{Error, ErrorKind, Result};
use crate::hash::Fnv;
use crate::runtime::{
    Crowd, JumpCause, Ledger, Machine, Member, Moment, Pace, Runtime, Trees, slot_of,
};
use crate::task::{Game, Registry};
use crate::tree::{Outline, Tree};
use crate::value::portable;

/// Version 2 only adds forms to version 1, so one reader serves both.
const VERSION: u32 = 2;

/// The state of a runtime or of one agent, to be saved with any serde format.
///
/// It names its trees but does not hold them. If a tree has been edited by the time that it is
/// restored, the rules of [`Runtime::reload`] decide what carries over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    /// Of all that follows.
    #[serde(with = "portable")]
    checksum: u64,
    #[serde(with = "portable")]
    tick: u64,
    #[serde(with = "portable")]
    time: Nanos,
    /// Absent from the snapshot of one agent.
    runtime: Option<SavedLedger>,
    trees: Vec<SavedTree>,
    agents: Vec<SavedMember>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLedger {
    #[serde(with = "portable")]
    seed: u64,
    #[serde(with = "portable")]
    spawned: u64,
    #[serde(with = "portable")]
    free: Vec<AgentId>,
    phases: Vec<(u16, u16)>,
    cursor: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTree {
    path: String,
    outline: Outline,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedMember {
    #[serde(with = "portable")]
    id: AgentId,
    tree: u32,
    interval: u16,
    phase: u16,
    owed: bool,
    rest: SavedRest,
    state: SavedAgent,
}

/// Refuses a newer snapshot before its other fields can fail in some less helpful way.
fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        1..=VERSION => Ok(VERSION),
        0 => Err(serde::de::Error::custom("the snapshot is damaged: it has version 0")),
        newer => Err(serde::de::Error::custom(format!(
            "the snapshot has version {newer}, from a newer Ronwood; this one reads up to version {VERSION}"
        ))),
    }
}

fn damaged(cause: &str) -> Error {
    Error::new(ErrorKind::Format, format!("the snapshot is damaged: {cause}"))
}

impl Snapshot {
    /// The paths of its trees, as they were loaded.
    pub fn trees(&self) -> impl Iterator<Item = &Path> {
        self.trees.iter().map(|tree| Path::new(&tree.path))
    }

    fn new(machine: &Machine, runtime: Option<SavedLedger>, indexes: Range<u32>) -> Result<Self> {
        machine.check()?;
        let Moment { tick, time } = machine.crowd.ledger.now;
        let mut snapshot = Self {
            version: VERSION,
            checksum: 0,
            tick,
            time,
            runtime,
            trees: Vec::new(),
            agents: Vec::new(),
        };
        let mut places = HashMap::new();
        let members = indexes.clone().map(|index| &machine.crowd.members[index as usize]);
        for member in members.filter(|member| member.is_alive()) {
            let subject = machine.subject_of(member);
            let tree = *places.entry(member.tree).or_insert_with(|| {
                let path = path_text(subject.tree);
                snapshot.trees.push(SavedTree { path, outline: subject.tree.outline().clone() });
                snapshot.trees.len() as u32 - 1
            });
            let state = SavedAgent::whole(subject, |state| state.save())?;
            let (id, Pace { interval, phase }, rest) =
                (member.agent.id, member.pace, member.agent.rest.into());
            snapshot.agents.push(SavedMember {
                id,
                tree,
                interval,
                phase,
                owed: member.agent.owed,
                rest,
                state,
            });
        }
        snapshot.checksum = snapshot.sum();
        machine.bookmark_snapshot(snapshot.checksum, indexes);
        Ok(snapshot)
    }

    fn sum(&self) -> u64 {
        let ledger = |hash: Fnv, ledger: &SavedLedger| {
            hash.each([ledger.seed, ledger.spawned, ledger.cursor.into()], Fnv::number)
                .each(&ledger.free, |hash, id| hash.number(id.0))
                .each(&ledger.phases, |hash, &(interval, phase)| {
                    hash.number(interval.into()).number(phase.into())
                })
        };
        let tree = |hash: Fnv, SavedTree { path, outline }: &SavedTree| {
            hash.text(path)
                .each([outline.behaviour, outline.layout], Fnv::number)
                .each(&outline.nodes, |hash, shape| shape.hash(hash))
                .each(&outline.events, |hash, event| hash.text(event))
        };
        let member = |hash: Fnv, member: &SavedMember| {
            let numbers = [
                member.id.0,
                member.tree.into(),
                member.interval.into(),
                member.phase.into(),
                member.owed.into(),
            ];
            member.state.hash(member.rest.hash(hash.each(numbers, Fnv::number)), !0)
        };
        let hash = Fnv::new().number(self.tick).number(self.time);
        hash.each(&self.runtime, ledger).each(&self.trees, tree).each(&self.agents, member).finish()
    }

    /// Makes the checksum fit the contents, so that a fuzzer can get past it.
    #[cfg(feature = "unstable-tools")]
    #[doc(hidden)]
    pub fn reseal(&mut self) {
        self.checksum = self.sum();
    }

    fn verify(&self) -> Result<()> {
        if self.checksum != self.sum() {
            return Err(damaged("its contents do not match its checksum"));
        }
        let is_sound = |member: &SavedMember| {
            (member.tree as usize) < self.trees.len() && member.phase < member.interval
        };
        if self.tick > LATEST || self.time > LATEST || !self.agents.iter().all(is_sound) {
            return Err(damaged("a number in it is out of range"));
        }
        if self.trees.len() > self.agents.len() {
            return Err(damaged("it has more trees than agents"));
        }
        if !self.agents.iter().all(|member| member.state.is_in_order()) {
            return Err(damaged("the nodes of an agent are out of order"));
        }
        Ok(())
    }

    fn ledger(&self) -> Result<Ledger> {
        let Some(SavedLedger { seed, spawned, free, phases, cursor }) = self.runtime.clone() else {
            return Err(Error::new(
                ErrorKind::Usage,
                "the snapshot is of one agent: use `restore_agent`",
            ));
        };
        let mut slots: Vec<usize> = self
            .agents
            .iter()
            .map(|member| member.id)
            .chain(free.iter().copied())
            .map(slot_of)
            .collect();
        slots.sort_unstable();
        if !slots.iter().copied().eq(0..slots.len()) {
            return Err(damaged("its agents' ids are not consistent"));
        }
        let now = Moment { tick: self.tick, time: self.time };
        Ok(Ledger { now, seed, spawned, free, phases: phases.into_iter().collect(), cursor })
    }

    fn import(
        &self,
        member: &SavedMember,
        (bound, matching): &(Bound, Matching),
        id: AgentId,
        now: Nanos,
        registry: &Registry,
    ) -> (Agent, Carryover) {
        let import = Import {
            saved: &member.state,
            rest: Some(member.rest),
            matching,
            bound,
            clocks: (self.time, now),
        };
        let mut imported = import
            .run(&mut |run, task| registry.loaders[task.index as usize]?(run.state.as_ref()?).ok());
        imported.agent.id = id;
        let shapes = &self.trees[member.tree as usize].outline.nodes;
        let report = imported
            .report(&member.state, bound, |node| Some(shapes.get(node as usize)?.name.clone()));
        (imported.agent, report)
    }
}

impl SavedTree {
    fn match_with(&self, tree: &Tree, registry: &Registry) -> Result<(Bound, Matching)> {
        let matching = Matching::new(&self.outline, tree)
            .ok_or_else(|| damaged("a tree in it is none that could have loaded"))?;
        Ok((registry.bind(tree)?, matching))
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Saves the clock and every agent in mid-run: keys, timers, random streams, waiting events,
    /// task states and tickets. The budget, recordings and undrained outputs are not state.
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let crowd = &self.machine.crowd;
        let Ledger { seed, spawned, free, phases, .. } = crowd.ledger.clone();
        let ledger = SavedLedger {
            seed,
            spawned,
            free,
            phases: phases.into_iter().collect(),
            cursor: crowd.living_before_cursor(),
        };
        Snapshot::new(&self.machine, Some(ledger), crowd.indexes())
    }

    /// Saves one agent.
    pub fn snapshot_agent(&self, agent: AgentId) -> Result<Snapshot> {
        let index = self.machine.index(agent)?;
        Snapshot::new(&self.machine, None, index..index + 1)
    }

    /// Replaces the clock and all agents with a snapshot's, and reports what each kept. No task is
    /// called. Agents' ids and tickets are as they were.
    ///
    /// Each saved tree becomes the one at its path, among `trees` and then those running now. A
    /// project may have been moved as a whole, and a tree from [`Tree::parse`] is known by its
    /// nodes. A run whose state no longer deserializes is stopped, and starts afresh. Outputs that
    /// came after the snapshot and have not been drained are dropped.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged, or a tree is missing, cannot be told from another, or needs a
    /// task that this runtime lacks. Then nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot, trees: &[Tree]) -> Result<Vec<Carryover>> {
        self.machine.restore(snapshot, trees, &self.tasks.registry)
    }

    /// Replaces one agent's state with that from [`Runtime::snapshot_agent`]. No task is called.
    ///
    /// The agent keeps its id, entity, interval and tree, so to bring a saved agent into another
    /// runtime, spawn one and restore onto it. Timers have as long left as they had. A saved
    /// ticket holds the old id: make it anew with [`Ticket::from_bits`](crate::Ticket::from_bits).
    pub fn restore_agent(&mut self, agent: AgentId, snapshot: &Snapshot) -> Result<Carryover> {
        self.machine.restore_agent(agent, snapshot, &self.tasks.registry)
    }
}

impl Machine {
    fn restore(
        &mut self,
        snapshot: &Snapshot,
        given: &[Tree],
        registry: &Registry,
    ) -> Result<Vec<Carryover>> {
        snapshot.verify()?;
        let ledger = snapshot.ledger()?;
        let saved: Vec<_> =
            snapshot.trees.iter().map(|tree| (Path::new(&tree.path), &tree.outline)).collect();
        let found = identify(&saved, given, self.crowd.trees.iter())?;
        let matched =
            snapshot.trees.iter().zip(found).map(|(saved, tree)| saved.match_with(tree, registry));
        let matched = matched.collect::<Result<Vec<_>>>()?;

        let count = snapshot.agents.len();
        let (mut trees, mut members, mut report) =
            (Trees::default(), Vec::with_capacity(count), Vec::with_capacity(count));
        for saved in &snapshot.agents {
            let tree = &matched[saved.tree as usize];
            let (agent, carryover) =
                snapshot.import(saved, tree, saved.id, snapshot.time, registry);
            let pace = Pace { interval: saved.interval, phase: saved.phase };
            members.push(Member::new(
                Agent { owed: saved.owed, ..agent },
                trees.join(&tree.0.tree, registry)?,
                pace,
            ));
            report.push(carryover);
        }
        let bookmark = self
            .snapshots
            .get(snapshot.checksum, Moment { tick: snapshot.tick, time: snapshot.time });
        self.replace_crowd(JumpCause::Restore, &bookmark, |crowd| {
            *crowd = Crowd::from_parts(members, trees, ledger)
        });
        Ok(report)
    }

    fn restore_agent(
        &mut self,
        id: AgentId,
        snapshot: &Snapshot,
        registry: &Registry,
    ) -> Result<Carryover> {
        snapshot.verify()?;
        let (None, [saved]) = (&snapshot.runtime, &snapshot.agents[..]) else {
            return Err(Error::new(
                ErrorKind::Usage,
                "the snapshot is of a whole runtime: use `restore`",
            ));
        };
        let subject = self.subject(id)?;
        let tree = snapshot.trees[saved.tree as usize].match_with(subject.tree, registry)?;
        let (mut agent, carryover) = snapshot.import(saved, &tree, id, subject.now.time, registry);
        if agent.entity != subject.agent.entity {
            (agent.entity, agent.rest) = (subject.agent.entity, crate::engine::Rest::AWAKE);
        }
        let bookmark = self
            .snapshots
            .get(snapshot.checksum, Moment { tick: snapshot.tick, time: snapshot.time });
        if saved.id == id {
            self.drop_undone(&bookmark, Some(id));
        }
        self.replace(self.index(id)?, agent, JumpCause::Restore, &bookmark);
        Ok(carryover)
    }
}
