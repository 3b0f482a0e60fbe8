//! The recorders of agents that are gone, for as long as a rollback could bring those back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::{Bookmark, Recorder};
use crate::engine::AgentId;

/// How many are looked at in each tick, and for each that is added.
const SWEEP: usize = 4;

#[derive(Default)]
pub(crate) struct Retired(VecDeque<(AgentId, Recorder)>);

impl Retired {
    /// For a recorder that has finished.
    pub(super) fn add(&mut self, agent: AgentId, recorder: Recorder) {
        self.0.push_front((agent, recorder));
        self.sweep();
    }

    #[cfg(feature = "debug-port")]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Drops some of those that no checkpoint can go back to.
    #[inline]
    pub(super) fn sweep(&mut self) {
        for _ in 0..SWEEP.min(self.0.len()) {
            let next = self.0.pop_front();
            self.0.extend(next.filter(|(_, recorder)| Arc::strong_count(&recorder.pin) > 1));
        }
    }

    /// Takes those that were running at a bookmark.
    pub(super) fn take(&mut self, bookmark: &Bookmark) -> VecDeque<(AgentId, Recorder)> {
        let taken;
        (taken, self.0) = self.0.drain(..).partition(|(_, it)| bookmark.progress(it).is_some());
        taken
    }
}
