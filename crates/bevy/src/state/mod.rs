//! Saving, restoring and rolling back a world's agents.

mod checkpoint;
mod doings;
mod new_ids;
mod pending;
mod snapshot;

use bevy_ecs::prelude::*;
use ronwood::{Carryover, Patch, Runtime};

use crate::agents::NO_RUNTIME;
use crate::runtime_scope::{apply_changes, with_runtime};
use crate::{Agents, Ecs};

pub use checkpoint::AgentsCheckpoint;
pub(crate) use doings::{DoingTypes, Stored};
pub(crate) use new_ids::NewIds;
pub use snapshot::AgentsSnapshot;

/// Saves a [`World`]'s agents and puts them back. The entities, and the game's own components, are
/// the game's to save.
///
/// To go back, [suspend](Self::suspend_agents) the agents, put the game's entities back, and then
/// [roll back](Self::rollback_agents) or [restore](Self::restore_agents). No task is called, but
/// an agent that is left without an entity is halted, with a [`Problem`](crate::Problem).
///
/// # Panics
///
/// Every method does, before [`RonwoodPlugin`](crate::RonwoodPlugin) has been added.
pub trait RonwoodWorld: sealed::Sealed {
    /// Copies every agent in memory, with its [`Agent`](crate::Agent), [`Group`](crate::Group),
    /// [`OnMap`](crate::OnMap) and [`Doing`](crate::Doing) components.
    ///
    /// # Errors
    ///
    /// Before `Startup`, during the tick, while agents are suspended, or if a component task runs
    /// that was not [added as a saved one](crate::RonwoodApp::add_saved_component_task).
    fn checkpoint_agents(&self) -> Result<AgentsCheckpoint>;

    /// Goes back to a checkpoint, and resumes. `respawned` pairs the id that an entity had then
    /// with the one that it has now. Other entities are taken to have kept theirs.
    ///
    /// # Errors
    ///
    /// During the tick, or if the checkpoint is from another app. Then nothing changes. Also if
    /// ids have changed and a task's state cannot be serialized, and then they are not mapped.
    fn rollback_agents(
        &mut self,
        checkpoint: &AgentsCheckpoint,
        respawned: impl IntoIterator<Item = (Entity, Entity)>,
    ) -> Result;

    /// Saves every agent, with its [`Doing`](crate::Doing) components.
    ///
    /// # Errors
    ///
    /// As [`checkpoint_agents`](Self::checkpoint_agents), or if a task cannot be serialized.
    fn snapshot_agents(&self) -> Result<AgentsSnapshot>;

    /// Puts a snapshot's agents on the entities that the game has given an
    /// [`Agent`](crate::Agent), resumes, and reports what each kept. Any other `Agent` starts
    /// afresh.
    ///
    /// `entities` pairs each saved id with today's. An entity that it leaves out is gone: a key
    /// that held it gets an id that no entity has.
    ///
    /// # Errors
    ///
    /// During the tick, if an agent's tree or map has not loaded yet, or as
    /// [`Runtime::restore_with`]. Then nothing changes.
    fn restore_agents(
        &mut self,
        snapshot: &AgentsSnapshot,
        entities: impl IntoIterator<Item = (Entity, Entity)>,
        patch: Patch,
    ) -> Result<Vec<(Entity, Carryover)>>;

    /// Stops agents from starting, ticking and being halted, so that the game can despawn and
    /// spawn entities without a task being called. It may last for many frames.
    fn suspend_agents(&mut self);

    /// Ends a suspension without going back. Agents that were removed meanwhile are halted now.
    fn resume_agents(&mut self);
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_ecs::world::World {}
}

impl RonwoodWorld for World {
    fn checkpoint_agents(&self) -> Result<AgentsCheckpoint> {
        AgentsCheckpoint::new(runtime_to_save(self)?, self)
    }

    fn rollback_agents(
        &mut self,
        checkpoint: &AgentsCheckpoint,
        respawned: impl IntoIterator<Item = (Entity, Entity)>,
    ) -> Result {
        let ids = NewIds::others_stay(respawned);
        with_runtime(self, |runtime, world| checkpoint.put_back(runtime, world, &ids))
            .ok_or(NO_RUNTIME)?
    }

    fn snapshot_agents(&self) -> Result<AgentsSnapshot> {
        AgentsSnapshot::new(runtime_to_save(self)?, self)
    }

    fn restore_agents(
        &mut self,
        snapshot: &AgentsSnapshot,
        entities: impl IntoIterator<Item = (Entity, Entity)>,
        patch: Patch,
    ) -> Result<Vec<(Entity, Carryover)>> {
        let ids = NewIds::others_are_gone(entities);
        with_runtime(self, |runtime, world| snapshot.put_back(runtime, world, &ids, patch))
            .ok_or(NO_RUNTIME)?
    }

    fn suspend_agents(&mut self) {
        self.resource_mut::<Agents>().is_suspended = true;
    }

    fn resume_agents(&mut self) {
        self.resource_mut::<Agents>().is_suspended = false;
        apply_changes(self);
    }
}

fn runtime_to_save(world: &World) -> Result<&Runtime<Ecs>> {
    let agents = world.resource::<Agents>();
    if agents.is_suspended {
        return Err("agents are suspended: restore, roll back or resume them first".into());
    }
    Ok(agents.runtime().ok_or(NO_RUNTIME)?)
}
