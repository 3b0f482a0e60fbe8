//! What nodes and tasks answer.

use std::time::Duration;

/// What a node answers when it is ticked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub enum Status {
    /// It ended well.
    Success,
    /// It ended badly.
    Failure,
    /// It goes on.
    Running,
}

impl From<bool> for Status {
    #[inline]
    fn from(succeeded: bool) -> Self {
        if succeeded { Self::Success } else { Self::Failure }
    }
}

/// What a task answers. A change to one of its inputs wakes a task that sleeps or is parked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// The run has ended well.
    Success,
    /// The run has ended badly.
    Failure,
    /// Update the task on the next tick.
    Running,
    /// Update the task once this much game time has passed.
    Sleep(Duration),
    /// Do not update the task: the game will finish or wake its [`Ticket`](crate::Ticket).
    Park,
}

impl Progress {
    /// Whether it succeeded, if it has ended.
    #[inline]
    pub(crate) fn ending(self) -> Option<bool> {
        matches!(self, Self::Success | Self::Failure).then_some(self == Self::Success)
    }
}

impl From<Status> for Progress {
    #[inline]
    fn from(status: Status) -> Self {
        match status {
            Status::Success => Self::Success,
            Status::Failure => Self::Failure,
            Status::Running => Self::Running,
        }
    }
}

impl From<bool> for Progress {
    #[inline]
    fn from(succeeded: bool) -> Self {
        Status::from(succeeded).into()
    }
}

/// A task that returns nothing has succeeded.
impl From<()> for Progress {
    fn from((): ()) -> Self {
        Self::Success
    }
}
