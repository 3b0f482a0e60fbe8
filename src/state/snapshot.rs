//! Saving a game.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};

use super::contents::{Contents, SavedEntry, SavedGlobals, SavedTree, VERSION};
use super::identify::path_text;
use crate::engine::{AgentId, SavedAgent, SavedWakeConditions};
use crate::error::Result;
use crate::runtime::{Globals, Moment, Runtime, RuntimeCore, SavedGroups, TickInterval};
use crate::task::Game;

/// The state of a runtime or of one agent, to be saved with any serde format.
///
/// It names its trees but does not hold them. If a tree has been edited by the time that it is
/// restored, the rules of [`Runtime::reload`] decide what carries over.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Snapshot(pub(super) Contents);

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
            clocks: Vec::new(),
            declared: Vec::new(),
            runtime,
            trees: Vec::new(),
            agents: Vec::new(),
        };
        let mut places = HashMap::new();
        let agents = indexes.clone().map(|index| &core.store.agents[index as usize]);
        for stored in agents.filter(|stored| stored.is_alive()) {
            let current = core.agent_ref_of(stored);
            let tree = *places.entry(stored.tree).or_insert_with(|| {
                let path = path_text(current.tree.path());
                snapshot
                    .trees
                    .push(SavedTree { path, fingerprint: current.tree.fingerprint().clone() });
                snapshot.declared.push(current.tree.model().scoped_names().collect());
                snapshot.trees.len() as u32 - 1
            });
            let state = SavedAgent::whole(current.agent, current.tree, current.now.time)?;
            let (id, TickInterval { ticks: interval, phase }, wake) =
                (stored.agent.id, stored.interval, SavedWakeConditions::of(&stored.agent));
            snapshot
                .clocks
                .extend(stored.agent.clock().map(|clock| (snapshot.agents.len() as u32, clock)));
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
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Saves the clock and every agent in mid-run: keys, timers, random streams, waiting events,
    /// task states, tickets, time scales, groups and claims. The budget, recordings and undrained outputs are not state.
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
}
