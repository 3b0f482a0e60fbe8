//! The runtime without the game's type: everything but the calls into tasks.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::agent_hashes::AgentHashes;
use super::backlog::Backlog;
use super::bookmark::{Serial, SnapshotBookmarks};
use super::retired::Retired;
use super::{
    AgentRef, AgentStore, Bookmark, JumpCause, LogEntry, Observation, RecordSink, Recorder,
    StoredAgent, TickHistory, Worker,
};
use crate::engine::{Agent, AgentId, EngineEvent, Listeners, Output};
use crate::error::{Error, ErrorKind, Result};

pub(crate) struct RuntimeCore {
    pub store: AgentStore,
    /// Never empty. The first holds what the game drains.
    pub workers: Vec<Worker>,
    pub backlog: Backlog,
    pub snapshots: SnapshotBookmarks,
    pub(super) serial: Serial,
    /// The agents of the tick under way.
    pub due: Vec<u32>,
    pub budget: Option<usize>,
    /// Kept only once an agent has been recorded.
    pub tick_history: Option<TickHistory>,
    pub(super) retired: Retired,
    pub hashes: Mutex<AgentHashes>,
    /// Set while tasks run. If it is still set at the next call, one of them panicked.
    pub busy: bool,
    #[cfg(feature = "debug-port")]
    pub debugging: super::debugging::Debugging,
}

impl RuntimeCore {
    pub(crate) fn new(seed: u64) -> Self {
        let mut store = AgentStore::default();
        store.globals.seed = seed;
        Self {
            store,
            workers: vec![Worker::default()],
            backlog: Backlog::default(),
            snapshots: SnapshotBookmarks::default(),
            serial: Serial::new(),
            due: Vec::new(),
            budget: None,
            tick_history: None,
            retired: Retired::default(),
            hashes: Mutex::default(),
            busy: false,
            #[cfg(feature = "debug-port")]
            debugging: Default::default(),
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
        self.store.index(id)
    }

    #[inline]
    pub(crate) fn agent_ref(&self, id: AgentId) -> Result<AgentRef<'_>> {
        Ok(self.agent_ref_of(&self.store.agents[self.index(id)? as usize]))
    }

    #[inline]
    pub(crate) fn agent_ref_of<'a>(&'a self, stored: &'a StoredAgent) -> AgentRef<'a> {
        AgentRef {
            agent: &stored.agent,
            tree: self.store.tree_of(stored),
            now: stored.now(self.store.globals.now),
        }
    }

    /// Must come before an agent wakes, and before anything else goes into its recording.
    #[inline]
    pub(crate) fn catch_up(&mut self, index: u32) {
        if let Some(tick_history) = &self.tick_history
            && self.store.agents[index as usize].attached.is_some()
            && !self.store.schedule.is_awake(index)
        {
            let stored = &mut self.store.agents[index as usize];
            let (interval, clock) = (stored.interval, stored.agent.clock());
            stored.each_recorder(|recorder| recorder.catch_up(tick_history, interval, clock));
        }
    }

    pub(crate) fn catch_up_all(&mut self) {
        for index in self.store.indexes() {
            self.catch_up(index);
            self.consume(index);
        }
        self.tick_history.iter_mut().for_each(TickHistory::clear);
    }

    #[inline]
    pub(super) fn consume(&mut self, index: u32) {
        let AgentStore { agents, trees, globals, .. } = &mut self.store;
        if agents[index as usize].attached.is_some() {
            let stored = &mut agents[index as usize];
            stored.consume(
                &trees.get(stored.tree).tree,
                stored.now(globals.now),
                &mut self.workers[0].scratch.outputs,
            );
        }
    }

    /// Gives the agent at `index` another's state. Its id and its listeners stay. `bookmark` is of
    /// the time at which it had that state, if there was one.
    pub(crate) fn replace(
        &mut self,
        index: u32,
        new: Agent,
        cause: JumpCause,
        bookmark: &Bookmark,
    ) {
        self.catch_up(index);
        self.store.agents[index as usize].agent.replace_with(new);
        self.restart(index, cause, bookmark);
        self.index_claims(index);
    }

    /// Replaces the whole store by `change`, which goes back to the time of `bookmark`. The
    /// listeners of an agent that is still there stay with it, and other recordings end. Those of
    /// agents that come back go on.
    pub(crate) fn replace_store(
        &mut self,
        cause: JumpCause,
        bookmark: &Bookmark,
        change: impl FnOnce(&mut AgentStore),
    ) {
        let mut watchers = Vec::new();
        for index in self.store.indexes() {
            if self.store.agents[index as usize].agent.listeners.any() {
                self.catch_up(index);
                let stored = &mut self.store.agents[index as usize];
                watchers.push((stored.agent.id, stored.agent.listeners, stored.attached.take()));
            }
        }
        self.tick_history.iter_mut().for_each(TickHistory::clear);
        self.drop_undone(bookmark, None);
        change(&mut self.store);
        if std::mem::take(&mut self.busy) {
            self.workers.truncate(1);
            self.workers[0].forget_tick();
        }
        let mut staying = BTreeMap::new();
        for (id, listeners, attached) in watchers {
            match self.store.find(id) {
                Some(index) => drop(staying.insert(index, (listeners, attached))),
                None => {
                    let recorder = attached.and_then(|attached| attached.into_recorder());
                    recorder.into_iter().for_each(|recorder| self.retire(id, recorder));
                }
            }
        }
        for (id, recorder) in self.retired.take(bookmark) {
            let Some(index) = self.store.find(id) else { continue };
            let attached = staying.entry(index).or_default().1.get_or_insert_default();
            // The id may have been given to another agent since, whose recording this replaces.
            let other = attached.recorder.replace(recorder);
            other.into_iter().for_each(|other| self.retire(id, other));
        }
        for (index, (listeners, attached)) in staying {
            let stored = &mut self.store.agents[index as usize];
            stored.agent.listeners.replace(listeners);
            stored.attached = attached;
            stored.change_attached(|_| ());
            self.restart(index, cause, bookmark);
        }
        #[cfg(feature = "debug-port")]
        self.rewind_breakpoints();
    }

    /// Ends the recording of an agent that is gone.
    pub(super) fn retire(&mut self, agent: AgentId, mut recorder: Recorder) {
        match recorder.finish() {
            Ok(()) => self.retired.add(agent, recorder),
            failed => self.report(Some(agent), failed),
        }
    }

    /// For an agent whose state has been replaced, by the one that it had at `bookmark` if that
    /// knows its recording.
    pub(crate) fn restart(&mut self, index: u32, cause: JumpCause, bookmark: &Bookmark) {
        let AgentStore { agents, trees, globals, .. } = &mut self.store;
        let stored = &mut agents[index as usize];
        stored.agent.has_timer = false;
        stored.restart_recorders(
            &trees.get(stored.tree).tree,
            stored.now(globals.now),
            (cause, bookmark),
            &mut self.workers[0].scratch.outputs,
        );
        self.store.reschedule(index);
        self.observe_state(index, Some(cause));
        #[cfg(feature = "debug-port")]
        self.arm(index);
    }

    /// Tells an agent's listeners what the game has done to it.
    pub(crate) fn note_input(&mut self, index: u32, input: EngineEvent) {
        self.catch_up(index);
        let stored = &self.store.agents[index as usize];
        if stored.agent.listeners.has(Listeners::OBSERVER) {
            let observation = Observation::new(self.agent_ref_of(stored), input.clone());
            self.workers[0].observations.push(observation);
        }
        let stored = &mut self.store.agents[index as usize];
        #[cfg(feature = "debug-port")]
        stored.check_events(std::slice::from_ref(&input), self.store.globals.now.tick + 1);
        let entry = LogEntry::Did(input);
        stored.each_recorder(|recorder| recorder.note_input(&entry));
        self.consume(index);
    }

    /// Tells an agent's recorder the time, for an input whose effect depends on that.
    pub(super) fn note_clock(&mut self, index: u32) {
        self.catch_up(index);
        let stored = &mut self.store.agents[index as usize];
        let now = stored.now(self.store.globals.now);
        stored.each_recorder(|recorder| recorder.log.add(&LogEntry::Clock(now)));
    }

    #[inline]
    pub(crate) fn wake(&mut self, index: u32) {
        self.catch_up(index);
        if !self.store.agents[index as usize].agent.is_paused() {
            self.store.schedule.wake(index);
        }
    }

    /// A recorder that has begun with an agent's present state, and is yet to be attached to it.
    pub(crate) fn begin_recorder(
        &mut self,
        index: u32,
        sink: Box<dyn RecordSink>,
    ) -> Result<Recorder> {
        let mut recorder = Recorder::new(sink);
        recorder.restart(self.agent_ref_of(&self.store.agents[index as usize]), None)?;
        self.tick_history.get_or_insert_default();
        Ok(recorder)
    }

    /// Ends an agent's recording, if it has one.
    pub(crate) fn finish_recorder(&mut self, index: u32) -> Result<()> {
        self.catch_up(index);
        self.store.agents[index as usize]
            .set_recorder(None)
            .map_or(Ok(()), |mut recorder| recorder.finish())
    }

    pub(crate) fn report(&mut self, agent: Option<AgentId>, result: Result<()>) {
        self.workers[0]
            .scratch
            .outputs
            .extend(result.err().map(|error| Output::Problem { agent, error }));
    }
}

/// Recordings get their end markers. After a panic they stay cut short, which is what they are.
impl Drop for RuntimeCore {
    fn drop(&mut self) {
        if self.tick_history.is_some() && !self.busy {
            for index in self.store.indexes() {
                // There is nobody left to tell. `stop_recording` is the way to hear of a failure.
                let _ = self.finish_recorder(index);
            }
        }
    }
}
