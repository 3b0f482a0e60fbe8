//! Loading a saved game.

use std::path::Path;

use super::carryover::shared_copies;
use super::contents::{Contents, SavedGlobals, damaged};
use super::identify::identify;
use super::patch::Renames;
use super::{Carryover, Patch, Snapshot};
use crate::engine::{Agent, AgentId, BoundTree, Import, Matching, Nanos, Tree};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{
    AgentStore, Bookmark, Globals, JumpCause, Moment, Runtime, RuntimeCore, StoredAgent,
    TickInterval, Trees, slot_of,
};
use crate::task::{Game, Registry};

impl<G: Game + ?Sized> Runtime<G> {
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
        self.restore_with(snapshot, trees, &Patch::new())
    }

    /// As [`Runtime::restore`], for a save game from before the changes in `patch`.
    ///
    /// # Errors
    ///
    /// Also if `patch` renames a key to one that its tree lacks.
    pub fn restore_with(
        &mut self,
        snapshot: &Snapshot,
        trees: &[Tree],
        patch: &Patch,
    ) -> Result<Vec<Carryover>> {
        self.core.restore(&snapshot.0, trees, patch, &self.tasks.registry)
    }

    /// Replaces one agent's state with that from [`Runtime::snapshot_agent`]. No task is called.
    ///
    /// The agent keeps its id, entity, interval, time scale, tree, group and shared keys, so to bring a saved agent into another
    /// runtime, spawn one and restore onto it. Timers have as long left as they had. A saved
    /// ticket holds the old id: make it anew with [`Ticket::from_bits`](crate::Ticket::from_bits).
    pub fn restore_agent(&mut self, agent: AgentId, snapshot: &Snapshot) -> Result<Carryover> {
        self.restore_agent_with(agent, snapshot, &Patch::new())
    }

    /// As [`Runtime::restore_agent`], with the renamed keys and the entities of `patch`.
    pub fn restore_agent_with(
        &mut self,
        agent: AgentId,
        snapshot: &Snapshot,
        patch: &Patch,
    ) -> Result<Carryover> {
        self.core.restore_agent(agent, &snapshot.0, patch, &self.tasks.registry)
    }
}

/// Today's tree for a saved one, and how the two correspond.
struct Target {
    bound: BoundTree,
    matching: Matching,
    renames: Renames,
}

impl Target {
    /// For the tree at `index`.
    fn new(
        snapshot: &Contents,
        index: usize,
        tree: &Tree,
        patch: &Patch,
        registry: &Registry,
    ) -> Result<Self> {
        let saved = &snapshot.trees[index];
        let renames = match snapshot.declared.get(index) {
            _ if !patch.renames_keys() => Renames::default(),
            Some(declared) => patch.renames(declared.clone(), true, tree)?,
            // Version 1 names only the keys that have been written.
            None => {
                let agents = snapshot.agents.iter().filter(|agent| agent.tree as usize == index);
                let is_today = saved.fingerprint.behaviour == tree.fingerprint().behaviour;
                let known = tree.model().scoped_names().filter(|_| is_today);
                patch.renames(
                    agents.flat_map(|agent| agent.state.key_names()).chain(known).collect(),
                    false,
                    tree,
                )?
            }
        };
        let matching = Matching::with_target(&saved.fingerprint, &renames.undone_in(tree), tree)
            .ok_or_else(|| damaged("a tree in it is none that could have loaded"))?;
        Ok(Self { bound: registry.bind(tree)?, matching, renames })
    }
}

impl Contents {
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

    /// A tree for each saved one, or none for one whose agents are skipped.
    fn find_trees<'a>(
        &self,
        given: &'a [Tree],
        running: impl Iterator<Item = &'a Tree>,
        patch: &'a Patch,
    ) -> Result<Vec<Option<&'a Tree>>> {
        let unnamed = self.trees.iter().filter(|tree| patch.tree_at(&tree.path).is_none());
        let unnamed: Vec<_> =
            unnamed.map(|tree| (Path::new(&tree.path), &tree.fingerprint)).collect();
        let given = given.iter().chain(patch.trees()).collect();
        let mut found =
            identify(&unnamed, given, running.collect(), patch.skips_missing_trees)?.into_iter();
        Ok(self
            .trees
            .iter()
            .map(|tree| patch.tree_at(&tree.path).or_else(|| found.next()?))
            .collect())
    }

    /// The agent at `index`, with the id `id`. `now` is its time, if that is not the saved one.
    fn import(
        &self,
        index: usize,
        Target { bound, matching, renames }: &Target,
        (id, now): (AgentId, Option<Nanos>),
        patch: &Patch,
        registry: &Registry,
    ) -> (Agent, Carryover) {
        let (stored, clock) = (&self.agents[index], self.clock(index));
        let then = clock.map_or(self.time, |clock| clock.at(self.time));
        let saved = patch.apply(&stored.state, renames);
        // What it sleeps on may have changed with the entities.
        let wake = Some(stored.wake).filter(|_| patch.entities.is_empty());
        let import =
            Import { saved: &saved, wake, matching, bound, clocks: (then, now.unwrap_or(then)) };
        let mut imported = patch.entities.in_serde(|| {
            import.run(&mut |_, state, task| registry.loaders[task.index as usize]?(state?).ok())
        });
        imported.agent.id = id;
        imported.agent.set_clock(clock);
        let old = &self.trees[stored.tree as usize].fingerprint;
        let report = Carryover::new((stored.id, &saved, old), &mut imported, &bound.tree);
        (imported.agent, report)
    }
}

impl RuntimeCore {
    /// A patch may change the state, and then a recording does not go back to an earlier one.
    fn bookmark_of(&self, snapshot: &Contents, patch: &Patch) -> Bookmark {
        let bookmark = self
            .snapshots
            .get(snapshot.checksum, Moment { tick: snapshot.tick, time: snapshot.time });
        if patch.changes_values() { bookmark.without_recordings() } else { bookmark }
    }

    fn restore(
        &mut self,
        snapshot: &Contents,
        given: &[Tree],
        patch: &Patch,
        registry: &Registry,
    ) -> Result<Vec<Carryover>> {
        snapshot.verify()?;
        let mut globals = snapshot.globals()?;
        let found = snapshot.find_trees(given, self.store.trees.iter(), patch)?;
        let target = |(index, tree): (_, Option<_>)| {
            #[cfg(feature = "debug-port")]
            let tree = tree.map(|tree| self.debugging.edits.resolve(tree));
            tree.map(|tree| Target::new(snapshot, index, tree, patch, registry)).transpose()
        };
        let targets = found.into_iter().enumerate().map(target).collect::<Result<Vec<_>>>()?;

        let (count, cursor) = (snapshot.agents.len(), globals.cursor as usize);
        let (mut trees, mut agents, mut report) =
            (Trees::default(), Vec::with_capacity(count), Vec::with_capacity(count));
        let (mut renamed, mut copies) = (Vec::new(), Vec::new());
        for (index, saved) in snapshot.agents.iter().enumerate() {
            let Some(target) = &targets[saved.tree as usize] else {
                globals.free_id(saved.id);
                globals.cursor -= u32::from(index < cursor);
                let old = &snapshot.trees[saved.tree as usize].fingerprint;
                report.push(Carryover::skipped((saved.id, &saved.state, old)));
                continue;
            };
            let (mut agent, carryover) =
                snapshot.import(index, target, (saved.id, None), patch, registry);
            agent.turn_pending = saved.turn_pending;
            let (tree, interval) =
                (&target.bound.tree, TickInterval { ticks: saved.interval, phase: saved.phase });
            let shared = target.renames.public().filter(|(_, new)| tree.shared_key(new).is_some());
            renamed.extend(shared.map(|(old, new)| (saved.id, old, new)));
            copies
                .extend(shared_copies(&agent, tree).map(|copy| (report.len(), agents.len(), copy)));
            agents.push(StoredAgent::new(agent, trees.join(tree, registry)?, interval));
            report.push(carryover);
        }
        let groups = snapshot.groups.patched(&renamed, &patch.entities);
        let restored = AgentStore::from_parts(agents, trees, globals, &groups)?;
        for (at, index, copy) in copies {
            let stored = &restored.agents[index];
            report[at].check_copy(copy, &stored.agent, restored.tree_of(stored));
        }
        self.replace_store(JumpCause::Restore, &self.bookmark_of(snapshot, patch), |store| {
            *store = restored
        });
        Ok(report)
    }

    fn restore_agent(
        &mut self,
        id: AgentId,
        snapshot: &Contents,
        patch: &Patch,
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
        let target = Target::new(snapshot, saved.tree as usize, current.tree, patch, registry)?;
        let (mut agent, carryover) =
            snapshot.import(0, &target, (id, Some(current.now.time)), patch, registry);
        agent.set_entity(current.agent.entity);
        let bookmark = self.bookmark_of(snapshot, patch);
        if saved.id == id {
            self.drop_undone(&bookmark, Some(id));
        }
        let index = self.index(id)?;
        let own = self.store.unsettled_copies(index);
        self.replace(index, agent, JumpCause::Restore, &bookmark);
        self.take_groups_values(index, &own);
        Ok(carryover)
    }
}
