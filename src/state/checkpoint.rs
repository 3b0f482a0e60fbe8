//! Rollback in memory.

use std::fmt;
use std::sync::Arc;

use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{AgentStore, Bookmark, JumpCause, Mark, Runtime};
use crate::signature::Signatures;
use crate::task::Game;

/// A copy of a runtime's agents and clock, for [`Runtime::rollback`]. It is far cheaper than a
/// [`Snapshot`](crate::Snapshot), and cannot be saved.
#[derive(Clone)]
pub struct Checkpoint {
    store: AgentStore,
    /// When the runtime's agents were as they are here.
    mark: Mark,
    bookmark: Bookmark,
    /// Tells which tasks its trees are bound to.
    tasks: Arc<Signatures>,
}

impl<G: Game + ?Sized> Runtime<G> {
    /// Copies the state of every agent.
    pub fn checkpoint(&self) -> Result<Checkpoint> {
        let tasks = self.tasks.registry.signatures.clone();
        let mut checkpoint = Checkpoint {
            store: AgentStore::default(),
            mark: Mark::default(),
            bookmark: Bookmark::default(),
            tasks,
        };
        self.checkpoint_into(&mut checkpoint).map(|()| checkpoint)
    }

    /// As [`Runtime::checkpoint`], into the memory of an old one. Only the agents that have changed
    /// since that was taken are copied.
    pub fn checkpoint_into(&self, checkpoint: &mut Checkpoint) -> Result<()> {
        self.core.check()?;
        // If a task's state panics as it is cloned, the next call copies everything.
        checkpoint.store.catch_up_with(&self.core.store, std::mem::take(&mut checkpoint.mark));
        checkpoint.mark = self.core.store.agents.mark();
        self.core.set_bookmark(&mut checkpoint.bookmark, self.core.store.indexes());
        checkpoint.tasks.clone_from(&self.tasks.registry.signatures);
        Ok(())
    }

    /// Goes back to a checkpoint, with the trees that were running then. No task is called: the
    /// game rolls its own state back. Outputs that came after the checkpoint and have not been
    /// drained are dropped.
    ///
    /// # Errors
    ///
    /// If the checkpoint is from a runtime with other [`Tasks`](crate::Tasks).
    pub fn rollback(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        if !Arc::ptr_eq(&checkpoint.tasks, &self.tasks.registry.signatures) {
            return Err(Error::new(
                ErrorKind::Usage,
                "the checkpoint is from a runtime with other tasks",
            ));
        }
        self.core.replace_store(JumpCause::Rollback, &checkpoint.bookmark, |store| {
            store.go_back_to(&checkpoint.store, checkpoint.mark)
        });
        Ok(())
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoint")
            .field("tick", &self.store.globals.now.tick)
            .finish_non_exhaustive()
    }
}
