//! The runtime's side of a debugger: breakpoints, and the trees that it has edited.
//!
//! The debugger owns its [`Session`], and the runtime only refers to it. So whatever a debugger has
//! set up lapses when it is gone, even if the port is never served again.

mod breakpoint;
mod edits;
mod reload;
mod traps;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

pub(crate) use breakpoint::path_of;
pub use breakpoint::{Breakpoint, Hit, NodeEvent, Scope, Trigger, text_hash};
pub(crate) use edits::Edits;
pub use reload::{Carried, Reload};
pub(crate) use traps::AgentTraps;
use traps::Trap;

use super::{AgentRef, AgentStore, Mark, RecordSink, Recorder, RuntimeCore, StoredAgent};
use crate::engine::{AgentId, Listeners, Tree};
use crate::error::Result;

/// The most hits that wait for the debugger.
const HIT_LIMIT: usize = 32;

/// What the runtime has to tell one debugger.
pub(crate) struct Session {
    news: Mutex<News>,
    /// Makes the recorder that keeps the past of an agent with a breakpoint.
    flight_recorder: fn() -> Box<dyn RecordSink>,
}

#[derive(Default)]
pub(crate) struct News {
    pub hits: Vec<Hit>,
    pub reloads: Vec<Reload>,
}

impl Session {
    pub(crate) fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add_hit(&self, hit: Hit) {
        let hits = &mut self.news().hits;
        if hits.contains(&hit) {
            return;
        }
        if hits.len() < HIT_LIMIT {
            hits.push(hit);
        } else if let Some(later) = hits.iter_mut().find(|other| other.tick > hit.tick) {
            *later = hit;
        }
    }
}

#[derive(Default)]
pub(crate) struct Debugging {
    pub session: Weak<Session>,
    pub edits: Edits,
    breakpoints: Vec<Arc<Breakpoint>>,
    /// The breakpoints that fit each tree that has been looked at.
    traps: Vec<(Tree, Vec<Arc<Trap>>)>,
    /// The last tick at whose end keys and conditions were looked at.
    checked_at: Option<u64>,
    /// An agent that has not changed since has the same keys, and so the same conditions.
    checked: Mark,
}

impl Debugging {
    fn traps_for(&mut self, tree: &Tree) -> &[Arc<Trap>] {
        let known = self.traps.iter().position(|(other, _)| other == tree);
        let at = known.unwrap_or_else(|| {
            let fitting = self.breakpoints.iter().filter(|it| it.scope.may_cover(tree));
            let traps = fitting.filter_map(|it| Trap::new(it, tree).ok().map(Arc::new));
            self.traps.push((tree.clone(), traps.collect()));
            self.traps.len() - 1
        });
        &self.traps[at].1
    }
}

impl StoredAgent {
    pub(crate) fn debugger(&self) -> Option<&Recorder> {
        self.attached.as_ref()?.debugger.as_deref()
    }

    /// Whether a debugger is sent the agent's trace.
    pub(crate) fn is_watched(&self) -> bool {
        self.debugger().is_some_and(|recorder| !recorder.sink.keeps_past())
    }
}

impl RuntimeCore {
    pub(crate) fn begin_session(
        &mut self,
        flight_recorder: fn() -> Box<dyn RecordSink>,
    ) -> Arc<Session> {
        self.end_session();
        let session = Arc::new(Session { news: Mutex::default(), flight_recorder });
        self.debugging.session = Arc::downgrade(&session);
        session
    }

    /// Takes off all that a debugger has attached. Its edits stay.
    pub(crate) fn end_session(&mut self) {
        let edits = std::mem::take(&mut self.debugging.edits);
        self.debugging = Debugging { edits, ..Debugging::default() };
        let mut is_recording = !self.retired.is_empty();
        for index in self.store.indexes().map(|index| index as usize) {
            if self.store.agents[index].attached.is_some() {
                self.store.agents[index].change_attached(|attached| {
                    (attached.debugger, attached.traps) = (None, None);
                    is_recording |= attached.recorder.is_some();
                });
            }
        }
        self.tick_history.take_if(|_| !is_recording);
    }

    /// Replaces the breakpoints. Gives the reason for each that cannot be hit as things are.
    pub(crate) fn set_breakpoints(&mut self, breakpoints: Vec<Breakpoint>) -> Vec<(u64, String)> {
        let problems = breakpoints.iter().filter_map(|it| Some((it.id, self.check_fit(it).err()?)));
        let problems = problems.collect();
        // One that stays is the same `Arc`, by which its agents keep what they last saw.
        let old = std::mem::take(&mut self.debugging.breakpoints);
        let kept = |new| old.iter().find(|old| ***old == new).cloned().unwrap_or(Arc::new(new));
        self.debugging.breakpoints = breakpoints.into_iter().map(kept).collect();
        self.debugging.traps.clear();
        self.debugging.checked_at = Some(self.store.globals.now.tick);
        self.store.indexes().for_each(|index| self.fit_traps(index));
        if let Some(session) = self.debugging.session.upgrade() {
            let is_left = |id| self.debugging.breakpoints.iter().any(|it| it.id == id);
            session.news().hits.retain(|hit| is_left(hit.breakpoint));
        }
        problems
    }

    fn check_fit(&self, breakpoint: &Breakpoint) -> Result<(), String> {
        let trees = match &breakpoint.scope {
            &Scope::Agent(agent) => vec![self.agent_ref(agent).map_err(|it| it.to_string())?.tree],
            scope => self.store.trees.iter().filter(|tree| scope.may_cover(tree)).collect(),
        };
        let breakpoint = Arc::new(breakpoint.clone());
        let fits = trees.into_iter().map(|tree| Trap::new(&breakpoint, tree).map(drop));
        fits.reduce(Result::or).unwrap_or_else(|| Err("no agent runs that tree now".into()))
    }

    /// For an agent that is new, or whose tree or keys may have been replaced.
    #[inline]
    pub(crate) fn arm(&mut self, index: u32) {
        if !self.debugging.breakpoints.is_empty() {
            self.fit_traps(index);
            self.store.with_traps(index as usize, AgentTraps::check_own_keys);
        }
    }

    /// For after a rollback or a restore, which changes no key and undoes the hits of later ticks.
    pub(super) fn rewind_breakpoints(&mut self) {
        let session = self.debugging.session.upgrade();
        let Some(session) = session.filter(|_| !self.debugging.breakpoints.is_empty()) else {
            return;
        };
        for index in self.store.indexes() {
            if self.store.agents[index as usize].attached.is_none() {
                self.fit_traps(index);
            }
            self.store.with_traps(index as usize, AgentTraps::take_values);
        }
        let tick = self.store.globals.now.tick;
        self.debugging.checked_at = Some(tick);
        session.news().hits.retain(|hit| hit.tick <= tick);
    }

    /// For an agent that takes a turn in this tick, which sees what has been done to it since `advance`.
    #[inline]
    pub(super) fn bring_hits_forward(&self, index: u32) {
        let (agent, tick) = (&self.store.agents[index as usize].agent, self.store.globals.now.tick);
        if agent.listeners.has(Listeners::BREAKPOINTS)
            && !agent.is_paused()
            && let Some(session) = self.debugging.session.upgrade()
        {
            let is_own = |hit: &mut Hit| hit.agent == agent.id && hit.tick > tick;
            let own: Vec<_> = session.news().hits.extract_if(.., is_own).collect();
            own.into_iter().for_each(|hit| session.add_hit(Hit { tick, ..hit }));
        }
    }

    /// Gives an agent the breakpoints that cover it, and with them a recorder of its past.
    fn fit_traps(&mut self, index: u32) {
        let Self { store: AgentStore { agents, trees, globals, .. }, debugging, .. } = self;
        let stored = &agents[index as usize];
        let Some(session) = debugging.session.upgrade().filter(|_| stored.is_alive()) else {
            return;
        };
        let (tree, now) = (&trees.get(stored.tree).tree, stored.now(globals.now));
        let old = stored.attached.as_ref().and_then(|attached| attached.traps.as_deref());
        let current = AgentRef { agent: &stored.agent, tree, now };
        let traps = AgentTraps::new(debugging.traps_for(tree), current, old, &session);
        if traps.is_none() && old.is_none() {
            return;
        }
        let has_past = stored.recorder().is_some_and(|it| it.sink.keeps_past());
        // After a panic the agent may be in mid-turn. Going back comes here again.
        let needs_past = traps.is_some() && !has_past && stored.debugger().is_none() && !self.busy;
        agents[index as usize].change_attached(|attached| {
            attached.debugger.take_if(|recorder| traps.is_none() && recorder.sink.keeps_past());
            attached.traps = traps;
        });
        if needs_past {
            let begun = self.set_debugger(index, (session.flight_recorder)());
            debug_assert!(begun.is_ok(), "a flight recorder cannot fail");
        }
    }

    /// Begins a debugger's recording of an agent, in place of any that it has.
    pub(crate) fn set_debugger(&mut self, index: u32, sink: Box<dyn RecordSink>) -> Result<()> {
        let recorder = Box::new(self.begin_recorder(index, sink)?);
        self.store.agents[index as usize].change_attached(|it| it.debugger = Some(recorder));
        Ok(())
    }

    pub(crate) fn unwatch(&mut self, agent: AgentId) {
        let index = self.store.find(agent);
        if let Some(index) = index.filter(|&index| self.store.agents[index as usize].is_watched()) {
            self.store.agents[index as usize].change_attached(|it| it.debugger = None);
            self.arm(index);
        }
    }

    /// Has a watched agent's trace written up to now.
    pub(crate) fn flush_debugger(&mut self, index: u32) {
        self.catch_up(index);
        let attached = self.store.agents[index as usize].attached.as_mut();
        if let Some(recorder) = attached.and_then(|attached| attached.debugger.as_mut()) {
            recorder.log.end_quiet();
            recorder.consumed_until = 0;
        }
        self.consume(index);
    }

    /// Looks at the breakpoints on keys and conditions, once for each tick.
    #[inline]
    pub(crate) fn check_breakpoints(&mut self) {
        if !self.debugging.breakpoints.is_empty() {
            self.check_values();
        }
    }

    fn check_values(&mut self) {
        let Self { store: AgentStore { agents, trees, globals, .. }, debugging, .. } = self;
        if debugging.session.strong_count() == 0 {
            return self.end_session();
        }
        debugging.traps.retain(|(tree, _)| trees.find(tree).is_some());
        let on_values = |it: &Arc<Breakpoint>| !matches!(it.trigger, Trigger::Node { .. });
        if debugging.checked_at.replace(globals.now.tick) == Some(globals.now.tick)
            || !debugging.breakpoints.iter().any(on_values)
        {
            return;
        }
        let changed = agents.changes(debugging.checked).enumerate().filter(|it| it.1);
        for index in changed.map(|it| it.0).collect::<Vec<_>>() {
            self.store.with_traps(index, AgentTraps::check_values);
        }
        self.debugging.checked = self.store.agents.mark();
    }
}

impl AgentStore {
    #[inline]
    fn with_traps(&mut self, index: usize, action: impl FnOnce(&mut AgentTraps, AgentRef<'_>)) {
        if self.agents[index].attached.is_some() {
            let now = self.agents[index].now(self.globals.now);
            let StoredAgent { agent, tree, attached, .. } = &mut self.agents[index];
            if let Some(traps) = attached.as_mut().and_then(|attached| attached.traps.as_mut()) {
                action(traps, AgentRef { agent, tree: &self.trees.get(*tree).tree, now });
            }
        }
    }
}
