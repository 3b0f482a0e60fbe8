//! When an agent needs its next turn.

use super::{KeyMask, NEVER, Nanos, reached};
use crate::model::NodeId;

/// What an agent needs on every tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Poll(pub NodeId);

impl Poll {
    pub(super) const NOTHING: Self = Self(NodeId::MAX);
    pub(super) const WALK: Self = Self(NodeId::MAX - 1);

    /// The one task that it needs updated.
    #[inline]
    pub(super) fn task(self) -> Option<NodeId> {
        (self.0 < Self::WALK.0).then_some(self.0)
    }
}

/// What would give an agent's next walk something to do.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(4))]
pub(super) struct WakeConditions {
    /// What has changed since its last walk began.
    pub(super) changed: KeyMask,
    pub(super) watch: KeyMask,
    pub(super) deadline: Nanos,
    pub(super) poll: Poll,
}

impl WakeConditions {
    /// For an agent of which nothing is known: look at everything.
    pub(super) const AWAKE: Self =
        Self { changed: !0, watch: !0, deadline: NEVER, poll: Poll::WALK };

    #[inline]
    pub(super) fn is_triggered(&self, now: Nanos) -> bool {
        self.changed & self.watch != 0 || reached(now, self.deadline)
    }

    #[inline]
    pub(super) fn is_due(&self, now: Nanos) -> bool {
        self.poll != Poll::NOTHING || self.is_triggered(now)
    }
}
