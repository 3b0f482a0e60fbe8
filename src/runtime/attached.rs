//! What is attached to an agent, and is no part of its state.

#[cfg(feature = "debug-port")]
use super::debugging::AgentTraps;
use super::{AgentRef, Bookmark, EventLog, JumpCause, Moment, Recorder, StoredAgent};
use crate::engine::{Agent, Listeners, Output, Tree};
use crate::error::Result;

#[derive(Default)]
pub(crate) struct Attached {
    /// The game's.
    pub recorder: Option<Recorder>,
    /// A debugger's, so that watching an agent leaves the game's recording as it is.
    #[cfg(feature = "debug-port")]
    pub debugger: Option<Box<Recorder>>,
    #[cfg(feature = "debug-port")]
    pub traps: Option<Box<AgentTraps>>,
}

impl Attached {
    pub(super) fn recorders(&self) -> impl Iterator<Item = &Recorder> {
        let all = self.recorder.iter();
        #[cfg(feature = "debug-port")]
        let all = all.chain(self.debugger.as_deref());
        all
    }

    #[inline]
    pub(super) fn each_recorder(&mut self, mut action: impl FnMut(&mut Recorder)) {
        self.recorder.iter_mut().for_each(&mut action);
        #[cfg(feature = "debug-port")]
        self.debugger.as_deref_mut().into_iter().for_each(action);
    }

    /// Ends all that a debugger has attached, for an agent that is gone. Gives the game's recorder.
    pub(super) fn into_recorder(self) -> Option<Recorder> {
        // It fails only if the debugger is gone, or has fallen behind.
        #[cfg(feature = "debug-port")]
        drop(self.debugger.map(|mut debugger| debugger.finish()));
        self.recorder
    }
}

impl StoredAgent {
    /// The game's recorder.
    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        self.attached.as_ref()?.recorder.as_ref()
    }

    #[inline]
    pub(crate) fn each_recorder(&mut self, action: impl FnMut(&mut Recorder)) {
        if let Some(attached) = &mut self.attached {
            attached.each_recorder(action);
        }
    }

    pub(crate) fn set_recorder(&mut self, recorder: Option<Recorder>) -> Option<Recorder> {
        self.change_attached(|attached| std::mem::replace(&mut attached.recorder, recorder))
    }

    /// Keeps the agent's listeners true to what `change` leaves.
    pub(crate) fn change_attached<T>(&mut self, change: impl FnOnce(&mut Attached) -> T) -> T {
        let attached = self.attached.get_or_insert_default();
        let result = change(attached);
        let is_recorded = attached.recorders().next().is_some();
        self.agent.listeners.set(Listeners::RECORDER, is_recorded);
        #[cfg(feature = "debug-port")]
        self.agent.listeners.set(Listeners::BREAKPOINTS, attached.traps.is_some());
        if !self.agent.listeners.has(Listeners::ATTACHED) {
            self.attached = None;
        }
        result
    }

    /// Lets each sink have its log, if it wants it yet.
    #[inline]
    pub(crate) fn consume(&mut self, tree: &Tree, now: Moment, outputs: &mut Vec<Output>) {
        let is_due = |recorder: &Recorder| {
            now.time >= recorder.consumed_until || recorder.log.size() >= EventLog::LIMIT
        };
        if self.attached.as_ref().is_some_and(|attached| attached.recorders().any(is_due)) {
            self.use_recorders(outputs, |recorder, agent| {
                if is_due(recorder) {
                    recorder.consumed_until =
                        recorder.sink.consume(&mut recorder.log, AgentRef { agent, tree, now })?;
                }
                Ok(())
            });
        }
    }

    /// Tells the recorders that the agent's state has been replaced, by the one that it had at
    /// `bookmark` if that knows their recordings.
    pub(super) fn restart_recorders(
        &mut self,
        tree: &Tree,
        now: Moment,
        (cause, bookmark): (JumpCause, &Bookmark),
        outputs: &mut Vec<Output>,
    ) {
        self.use_recorders(outputs, |recorder, agent| {
            recorder.jump(AgentRef { agent, tree, now }, cause, bookmark.progress(recorder))
        });
    }

    /// A recording that fails ends, and the game goes on. It hears only of its own.
    fn use_recorders(
        &mut self,
        outputs: &mut Vec<Output>,
        action: impl Fn(&mut Recorder, &Agent) -> Result<()>,
    ) {
        #[cfg(feature = "debug-port")]
        if let Some(debugger) = self.attached.as_mut().and_then(|it| it.debugger.as_mut())
            && action(debugger, &self.agent).is_err()
        {
            self.change_attached(|attached| attached.debugger = None);
        }
        if let Some(recorder) = self.attached.as_mut().and_then(|it| it.recorder.as_mut())
            && let Err(error) = action(recorder, &self.agent)
        {
            self.set_recorder(None);
            outputs.push(Output::Problem { agent: Some(self.agent.id), error });
        }
    }
}
