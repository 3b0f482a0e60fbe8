//! The runtime without the game's type: everything but the calls into tasks.

use super::backlog::Backlog;
use super::bookmark::{Serial, SnapshotBookmarks};
use super::{
    Bookmark, Calendar, Crowd, Earlier, Jump, JumpCause, Member, Observation, Subject, Tap, Worker,
};
use crate::engine::{Agent, AgentId, Detail, Happening, Output, Poll};
use crate::error::{Error, ErrorKind, Result};

pub(crate) struct Machine {
    pub crowd: Crowd,
    /// Never empty. The first holds what the game drains.
    pub workers: Vec<Worker>,
    pub backlog: Backlog,
    pub snapshots: SnapshotBookmarks,
    pub(super) serial: Serial,
    /// The agents of the tick under way.
    pub due: Vec<u32>,
    pub budget: Option<usize>,
    /// Kept only once an agent has been recorded.
    pub calendar: Option<Calendar>,
    /// Set while tasks run. If it is still set at the next call, one of them panicked.
    pub busy: bool,
}

impl Machine {
    pub(crate) fn new(seed: u64) -> Self {
        let mut crowd = Crowd::default();
        crowd.ledger.seed = seed;
        Self {
            crowd,
            workers: vec![Worker::default()],
            backlog: Backlog::default(),
            snapshots: SnapshotBookmarks::default(),
            serial: Serial::new(),
            due: Vec::new(),
            budget: None,
            calendar: None,
            busy: false,
        }
    }

    #[inline]
    pub(crate) fn check(&self) -> Result<()> {
        if self.busy {
            let message = "a task panicked and left this runtime in mid-tick: restore a snapshot, roll back or drop it";
            return Err(Error::new(ErrorKind::Poisoned, message));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn index(&self, id: AgentId) -> Result<u32> {
        self.check()?;
        self.crowd.index(id)
    }

    #[inline]
    pub(crate) fn subject(&self, id: AgentId) -> Result<Subject<'_>> {
        Ok(self.subject_of(&self.crowd.members[self.index(id)? as usize]))
    }

    #[inline]
    pub(crate) fn subject_of<'a>(&'a self, member: &'a Member) -> Subject<'a> {
        Subject {
            agent: &member.agent,
            tree: self.crowd.tree_of(member),
            now: self.crowd.ledger.now,
        }
    }

    /// Must come before an agent wakes, and before anything else goes into its recording.
    #[inline]
    pub(crate) fn catch_up(&mut self, index: u32) {
        let member = &mut self.crowd.members[index as usize];
        if let (Some(calendar), Some(tap)) = (&self.calendar, &mut member.tap)
            && !self.crowd.schedule.is_awake(index)
        {
            tap.catch_up(calendar, member.pace);
        }
    }

    pub(crate) fn catch_up_all(&mut self) {
        for index in self.crowd.indexes() {
            self.catch_up(index);
            self.settle(index);
        }
        self.calendar.iter_mut().for_each(Calendar::clear);
    }

    #[inline]
    fn settle(&mut self, index: u32) {
        let Crowd { members, trees, ledger, .. } = &mut self.crowd;
        let member = &mut members[index as usize];
        if member.tap.is_some() {
            member.settle(
                &trees.get(member.tree).tree,
                ledger.now,
                &mut self.workers[0].scratch.outputs,
            );
        }
    }

    /// Gives the agent at `index` another's state. Its id and its watchers stay. `bookmark` is of
    /// the time at which it had that state, if there was one.
    pub(crate) fn replace(
        &mut self,
        index: u32,
        new: Agent,
        cause: JumpCause,
        bookmark: &Bookmark,
    ) {
        self.catch_up(index);
        let agent = &mut self.crowd.members[index as usize].agent;
        *agent = Agent { id: agent.id, detail: agent.detail, owed: agent.owed, ..new };
        self.restart(index, cause, |tap| bookmark.earlier(tap));
    }

    /// Replaces the whole crowd by `change`, which goes back to the time of `bookmark`. The
    /// watchers of an agent that is still there stay with it, and other recordings end.
    pub(crate) fn replace_crowd(
        &mut self,
        cause: JumpCause,
        bookmark: &Bookmark,
        change: impl FnOnce(&mut Crowd),
    ) {
        let mut watchers = Vec::new();
        for index in self.crowd.indexes() {
            self.catch_up(index);
            let member = &mut self.crowd.members[index as usize];
            if member.agent.detail.any() {
                watchers.push((member.agent.id, member.agent.detail, member.tap.take()));
            }
        }
        self.calendar.iter_mut().for_each(Calendar::clear);
        self.drop_undone(bookmark, None);
        change(&mut self.crowd);
        if std::mem::take(&mut self.busy) {
            self.workers.truncate(1);
            self.workers[0].forget_tick();
        }
        for (id, detail, tap) in watchers {
            match self.crowd.index(id) {
                Ok(index) => {
                    let member = &mut self.crowd.members[index as usize];
                    (member.agent.detail, member.tap) = (detail, tap);
                    self.restart(index, cause, |tap| bookmark.earlier(tap));
                }
                Err(_) => self.report(Some(id), tap.map_or(Ok(()), |tap| tap.finish())),
            }
        }
    }

    /// For an agent whose state has been replaced.
    pub(crate) fn restart(
        &mut self,
        index: u32,
        cause: JumpCause,
        back: impl FnOnce(&Tap) -> Option<Earlier>,
    ) {
        let Crowd { members, trees, ledger, .. } = &mut self.crowd;
        let member = &mut members[index as usize];
        member.agent.alarmed = false;
        let jump = Jump { cause, back: member.tap.as_deref().and_then(back) };
        member.restart_tap(
            &trees.get(member.tree).tree,
            ledger.now,
            jump,
            &mut self.workers[0].scratch.outputs,
        );
        self.crowd.reschedule(index);
        self.observe_state(index, Some(cause));
    }

    /// Tells whoever watches an agent what the game has done to it.
    pub(crate) fn note_input(&mut self, index: u32, input: Happening) {
        self.catch_up(index);
        let member = &self.crowd.members[index as usize];
        if member.agent.detail.has(Detail::NODES) {
            let observation = Observation::new(self.subject_of(member), input.clone());
            self.workers[0].observations.push(observation);
        }
        if let Some(tap) = &mut self.crowd.members[index as usize].tap {
            tap.note_input(input);
        }
        self.settle(index);
    }

    #[inline]
    pub(crate) fn wake(&mut self, index: u32) {
        self.catch_up(index);
        self.crowd.schedule.wake(index);
    }

    /// Wakes an agent for something that no key shows.
    pub(crate) fn rouse(&mut self, index: u32) {
        self.crowd.members[index as usize].agent.rest.poll = Poll::WALK;
        self.wake(index);
    }

    /// Ends an agent's recording, if it has one.
    pub(crate) fn finish_tap(&mut self, index: u32) -> Result<()> {
        self.catch_up(index);
        self.crowd.members[index as usize].set_tap(None).map_or(Ok(()), |tap| tap.finish())
    }

    pub(crate) fn report(&mut self, agent: Option<AgentId>, result: Result<()>) {
        self.workers[0]
            .scratch
            .outputs
            .extend(result.err().map(|error| Output::Problem { agent, error }));
    }
}

/// Recordings get their end markers. After a panic they stay cut short, which is what they are.
impl Drop for Machine {
    fn drop(&mut self) {
        if self.calendar.is_some() && !self.busy {
            for index in self.crowd.indexes() {
                // There is nobody left to tell. `stop_recording` is the way to hear of a failure.
                let _ = self.finish_tap(index);
            }
        }
    }
}
