//! What the engine needs of the game's tasks.

use std::any::Any;

use super::{Context, Progress, Tree};

/// A tree whose tasks have been found among a runtime's.
#[derive(Clone)]
pub(crate) struct BoundTree {
    pub tree: Tree,
    /// One for each node, so that polling need not look at the node. It means nothing for a
    /// built-in one.
    pub tasks: Box<[BoundTask]>,
    /// The hash of the tree's behaviour, for tickets.
    pub behaviour: u64,
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct BoundTask {
    /// Its place among the runtime's tasks.
    pub index: u32,
    pub instant: bool,
    /// Whether its `State` takes any room.
    pub stateful: bool,
    /// Whether any of its inputs has a range.
    pub has_ranges: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Start,
    Update,
    Halt,
}

/// A runtime's tasks together with the game's state, with their types erased.
pub(crate) trait Host {
    /// At the start, `state` is empty or holds a used box for the task to reset.
    fn call(
        &mut self,
        task: u32,
        phase: Phase,
        state: &mut Option<Box<dyn TaskState>>,
        cx: &mut Context<'_>,
    ) -> Progress;

    /// As `call`, to update a task without state.
    fn update(&mut self, task: u32, cx: &mut Context<'_>) -> Progress {
        self.call(task, Phase::Update, &mut None, cx)
    }
}

/// The state of one run of a task.
pub(crate) trait TaskState: Any + Send + Sync {
    fn boxed_clone(&self) -> Box<dyn TaskState>;

    /// Copies this into `target`, and keeps that box if it holds the same type.
    fn clone_onto(&self, target: &mut Box<dyn TaskState>);

    /// A hash of all that is saved of it.
    fn digest(&self) -> Result<u64, String>;

    /// As text that the same task reads back as this state.
    fn save(&self) -> Result<String, String>;
}

impl Clone for Box<dyn TaskState> {
    fn clone(&self) -> Self {
        (**self).boxed_clone()
    }

    fn clone_from(&mut self, other: &Self) {
        other.clone_onto(self);
    }
}
