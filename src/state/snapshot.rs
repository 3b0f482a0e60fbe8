//! Save games.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use super::Carryover;
use super::contents::{Contents, SavedEntry, SavedGlobals, SavedTree, VERSION, damaged};
use super::identify::{identify, path_text};
use crate::engine::{
    Agent, AgentId, BoundTree, Import, Matching, Nanos, SavedAgent, SavedWakeConditions, Tree,
};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{
    AgentStore, Globals, JumpCause, Moment, Runtime, RuntimeCore, SavedGroups, StoredAgent,
    TickInterval, Trees, slot_of,
};
use crate::task::{Game, Registry};

/// The state of a runtime or of one agent, to be saved with any serde format.
///
/// It names its trees but does not hold them. If a tree has been edited by the time that it is
/// restored, the rules of [`Runtime::reload`] decide what carries over.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Snapshot(Contents);

impl<'de> Deserialize<'de> for Snapshot {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Contents::read(from).map(Self)
    }
}

impl Snapshot {
    /// The paths of its trees, as they were loaded.
    pub fn trees(&self) -> impl Iterator<Item = &Path> {
        self.0.trees.iter().map(|tree| Path::new(&tree.path))
    }

    /// Makes the checksum fit the contents, so that a fuzzer can get past it.
    #[cfg(feature = "unstable-tools")]
    #[doc(hidden)]
    pub fn reseal(&mut self) {
        self.0.checksum = self.0.sum();
    }
}

impl Contents {
    fn new(core: &RuntimeCore, runtime: Option<SavedGlobals>, indexes: Range<u32>) -> Result<Self> {
        core.check()?;
        let Moment { tick, time } = core.store.globals.now;
        let mut snapshot = Self {
            version: VERSION,
            checksum: 0,
            tick,
            time,
            groups: runtime.as_ref().map(|_| SavedGroups::of(&core.store)).unwrap_or_default(),
            told: Vec::new(),
            runtime,
            trees: Vec::new(),
            agents: Vec::new(),
        };
        let mut places = HashMap::new();
        let agents = indexes.clone().map(|index| &core.store.agents[index as usize]);
        for stored in agents.filter(|stored| stored.is_alive()) {
            let current = core.agent_ref_of(stored);
            let tree = *places.entry(stored.tree).or_insert_with(|| {
                let path = path_text(current.tree);
                snapshot
                    .trees
                    .push(SavedTree { path, fingerprint: current.tree.fingerprint().clone() });
                snapshot.trees.len() as u32 - 1
            });
            let state =
                SavedAgent::whole((current.agent, current.tree, time), |state| state.save())?;
            let (id, TickInterval { ticks: interval, phase }, wake) =
                (stored.agent.id, stored.interval, SavedWakeConditions::of(&stored.agent));
            if state.told > 0 {
                snapshot.told.push((snapshot.agents.len() as u32, state.told));
            }
            snapshot.agents.push(SavedEntry {
                id,
                tree,
                interval,
                phase,
                turn_pending: stored.agent.turn_pending,
                wake,
                state,
            });
        }
        snapshot.checksum = snapshot.sum();
        core.bookmark_snapshot(snapshot.checksum, indexes);
        Ok(snapshot)
    }

    fn globals(&self) -> Result<Globals> {
        let Some(SavedGlobals { seed, spawned, free, phases, cursor }) = self.runtime.clone()
        else {
            return Err(Error::new(
                ErrorKind::Usage,
                "the snapshot is of one agent: use `restore_agent`",
            ));
        };
        let mut slots: Vec<usize> = self
            .agents
            .iter()
            .map(|stored| stored.id)
            .chain(free.iter().copied())
            .map(slot_of)
            .collect();
        slots.sort_unstable();
        if !slots.iter().copied().eq(0..slots.len()) {
            return Err(damaged("its agents' ids are not consistent"));
        }
        let now = Moment { tick: self.tick, time: self.time };
        Ok(Globals { now, seed, spawned, free, phases: phases.into_iter().collect(), cursor })
    }

    fn import(
        &self,
        stored: &SavedEntry,
        (bound, matching): &(BoundTree, Matching),
        id: AgentId,
        now: Nanos,
        registry: &Registry,
    ) -> (Agent, Carryover) {
        let import = Import {
            saved: &stored.state,
            wake: Some(stored.wake),
            matching,
            bound,
            clocks: (self.time, now),
        };
        let mut imported =
            import.run(&mut |_, state, task| registry.loaders[task.index as usize]?(state?).ok());
        imported.agent.id = id;
        let shapes = &self.trees[stored.tree as usize].fingerprint.nodes;
        let name = |node| Some(shapes.get(node as usize)?.name.clone());
        let report = Carryover::new(&stored.state, &mut imported, &bound.tree, name);
        (imported.agent, report)
    }
}

impl SavedTree {
    fn match_with(&self, tree: &Tree, registry: &Registry) -> Result<(BoundTree, Matching)> {
        let matching = Matching::new(&self.fingerprint, tree)
            .ok_or_else(|| damaged("a tree in it is none that could have loaded"))?;
        Ok((registry.bind(tree)?, matching))
    }
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Saves the clock and every agent in mid-run: keys, timers, random streams, waiting events,
    /// task states, tickets, groups and claims. The budget, recordings and undrained outputs are not state.
    ///
    /// # Errors
    ///
    /// If a task's state cannot be serialized.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let store = &self.core.store;
        let Globals { seed, spawned, free, phases, .. } = store.globals.clone();
        let globals = SavedGlobals {
            seed,
            spawned,
            free,
            phases: phases.into_iter().collect(),
            cursor: store.living_before_cursor(),
        };
        Contents::new(&self.core, Some(globals), store.indexes()).map(Snapshot)
    }

    /// Saves one agent.
    pub fn snapshot_agent(&self, agent: AgentId) -> Result<Snapshot> {
        let index = self.core.index(agent)?;
        Contents::new(&self.core, None, index..index + 1).map(Snapshot)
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
    /// If the snapshot is damaged, or a tree is missing, cannot be told from another, needs a
    /// task that this runtime lacks, or gives a shared key a second type. Then nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot, trees: &[Tree]) -> Result<Vec<Carryover>> {
        self.core.restore(&snapshot.0, trees, &self.tasks.registry)
    }

    /// Replaces one agent's state with that from [`Runtime::snapshot_agent`]. No task is called.
    ///
    /// The agent keeps its id, entity, interval, tree, group and shared keys, so to bring a saved agent into another
    /// runtime, spawn one and restore onto it. Timers have as long left as they had. A saved
    /// ticket holds the old id: make it anew with [`Ticket::from_bits`](crate::Ticket::from_bits).
    pub fn restore_agent(&mut self, agent: AgentId, snapshot: &Snapshot) -> Result<Carryover> {
        self.core.restore_agent(agent, &snapshot.0, &self.tasks.registry)
    }
}

impl RuntimeCore {
    fn restore(
        &mut self,
        snapshot: &Contents,
        given: &[Tree],
        registry: &Registry,
    ) -> Result<Vec<Carryover>> {
        snapshot.verify()?;
        let globals = snapshot.globals()?;
        let saved: Vec<_> =
            snapshot.trees.iter().map(|tree| (Path::new(&tree.path), &tree.fingerprint)).collect();
        let found = identify(&saved, given, self.store.trees.iter())?;
        let matched =
            snapshot.trees.iter().zip(found).map(|(saved, tree)| saved.match_with(tree, registry));
        let matched = matched.collect::<Result<Vec<_>>>()?;

        let count = snapshot.agents.len();
        let (mut trees, mut agents, mut report) =
            (Trees::default(), Vec::with_capacity(count), Vec::with_capacity(count));
        for saved in &snapshot.agents {
            let tree = &matched[saved.tree as usize];
            let (mut agent, carryover) =
                snapshot.import(saved, tree, saved.id, snapshot.time, registry);
            agent.turn_pending = saved.turn_pending;
            let interval = TickInterval { ticks: saved.interval, phase: saved.phase };
            agents.push(StoredAgent::new(agent, trees.join(&tree.0.tree, registry)?, interval));
            report.push(carryover);
        }
        let bookmark = self
            .snapshots
            .get(snapshot.checksum, Moment { tick: snapshot.tick, time: snapshot.time });
        let restored = AgentStore::from_parts(agents, trees, globals, &snapshot.groups)?;
        self.replace_store(JumpCause::Restore, &bookmark, |store| *store = restored);
        Ok(report)
    }

    fn restore_agent(
        &mut self,
        id: AgentId,
        snapshot: &Contents,
        registry: &Registry,
    ) -> Result<Carryover> {
        snapshot.verify()?;
        let (None, [saved]) = (&snapshot.runtime, &snapshot.agents[..]) else {
            return Err(Error::new(
                ErrorKind::Usage,
                "the snapshot is of a whole runtime: use `restore`",
            ));
        };
        let current = self.agent_ref(id)?;
        let tree = snapshot.trees[saved.tree as usize].match_with(current.tree, registry)?;
        let (mut agent, carryover) = snapshot.import(saved, &tree, id, current.now.time, registry);
        agent.set_entity(current.agent.entity);
        let bookmark = self
            .snapshots
            .get(snapshot.checksum, Moment { tick: snapshot.tick, time: snapshot.time });
        if saved.id == id {
            self.drop_undone(&bookmark, Some(id));
        }
        let index = self.index(id)?;
        self.replace(index, agent, JumpCause::Restore, &bookmark);
        self.take_groups_values(index);
        Ok(carryover)
    }
}
