//! Serving the debugger that is attached.

use std::sync::Arc;

use super::connection::{Close, Connection};
use super::listing::Listing;
use super::names::Names;
use super::pace::Pace;
use super::protocol::{BREAKPOINT_LIMIT, Message, Request, VERSION};
use super::watches::Watches;
use super::{inputs, reload};
use crate::runtime::debugging::{Hit, Session};
use crate::runtime::{Moment, Runtime, RuntimeCore};
use crate::task::Game;
use crate::trace::breakpoint_recorder;

/// In bytes. It leaves room for a tree of the largest size.
const LINE_LIMIT: usize = 32 << 20;

/// The most requests that are answered in one frame.
const REQUEST_LIMIT: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Run {
    Free,
    Held,
    /// The game has yet to leave the tick `from`, and has `more` steps to take after that.
    Stepping {
        from: u64,
        more: u32,
    },
}

pub(super) struct Debugger {
    pub connection: Connection,
    session: Arc<Session>,
    run: Run,
    watches: Watches,
    listing: Option<Listing>,
    /// As last sent.
    status: Option<(Moment, bool)>,
    /// Of sending the traces of a game that runs. A write costs more than the lines of a frame do.
    pace: Pace<6>,
}

impl Debugger {
    pub(super) fn new(mut connection: Connection, core: &mut RuntimeCore) -> Self {
        connection.line_limit = LINE_LIMIT;
        connection.backlog.add(&Message::Welcome { version: VERSION });
        Self {
            connection,
            session: core.begin_session(breakpoint_recorder),
            run: Run::Free,
            watches: Watches::default(),
            listing: None,
            status: None,
            pace: Pace::default(),
        }
    }

    /// False if it was attached to another runtime, or a debugger of another port has taken this one.
    pub(super) fn is_attached_to(&self, core: &RuntimeCore) -> bool {
        core.debugging.session.as_ptr() == Arc::as_ptr(&self.session)
    }

    /// Gives whether the game is held.
    pub(super) fn serve<G: Game + ?Sized>(
        &mut self,
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
        names: &Names,
    ) -> Result<bool, Close> {
        if !runtime.core.busy {
            runtime.core.check_breakpoints();
        }
        if let Run::Stepping { from, more } = self.run
            && from != runtime.ticks()
        {
            let next = |more| Run::Stepping { from: runtime.ticks(), more };
            self.run = more.checked_sub(1).map_or(Run::Held, next);
        }
        self.hold_at_hits(&mut runtime.core, names);
        self.connection.receive()?;
        for _ in 0..REQUEST_LIMIT {
            let Some(request) = self.connection.next()? else { break };
            let is_step = matches!(request, Request::Step);
            let is_watch = matches!(request, Request::Watch { .. });
            let answer = self.answer(request, runtime, game, names);
            self.tell_of_reloads(&runtime.core, names);
            answer.iter().for_each(|answer| self.connection.backlog.add(answer));
            // What follows a step is meant for the tick after it. A long past is enough for one frame.
            if is_step || is_watch && !self.connection.backlog.has_room() {
                break;
            }
        }
        let backlog = &self.connection.backlog;
        self.watches.update(runtime, names, backlog);
        if let Some(listed) = self.listing.as_mut().and_then(|it| it.advance(&runtime.core, names))
        {
            backlog.add(&listed);
            self.listing = None;
        }
        self.tell_of_reloads(&runtime.core, names);
        let is_due = self.pace.is_due() || self.run == Run::Held;
        if is_due || self.connection.backlog.has_message() || self.was_held() {
            self.watches.flush(&mut runtime.core);
            self.tell_status(runtime.core.store.globals.now);
            self.connection.send()?;
        }
        Ok(self.run == Run::Held)
    }

    /// A hit from between two ticks waits for the later one.
    fn hold_at_hits(&mut self, core: &mut RuntimeCore, names: &Names) {
        let is_due = |hit: &Hit| hit.tick != core.store.globals.now.tick + 1;
        if !self.session.news().hits.iter().any(is_due) {
            return;
        }
        self.run = Run::Held;
        if !self.connection.backlog.is_full() {
            let hits: Vec<_> = self.session.news().hits.extract_if(.., |hit| is_due(hit)).collect();
            self.watches.flush(core);
            self.connection.backlog.add(&names.of(core, hits.iter().map(|it| it.agent)));
            self.connection.backlog.add(&Message::Hits(hits));
            self.status = None;
        }
    }

    fn tell_of_reloads(&self, core: &RuntimeCore, names: &Names) {
        if !self.connection.backlog.is_full() {
            let reloads = std::mem::take(&mut self.session.news().reloads);
            for reload in reloads {
                let agents = reload.details.iter().map(|it| it.agent);
                self.connection.backlog.add(&names.of(core, agents));
                self.connection.backlog.add(&Message::Reloaded(reload));
            }
        }
    }

    /// Also true if the debugger has yet to be told.
    fn was_held(&self) -> bool {
        self.status.is_none_or(|(_, was_held)| was_held)
    }

    fn tell_status(&mut self, now: Moment) {
        let is_held = self.run == Run::Held;
        if self.status != Some((now, is_held)) && !self.connection.backlog.is_full() {
            self.connection.backlog.add(&Message::Status { tick: now.tick, ns: now.time, is_held });
            self.status = Some((now, is_held));
        }
    }

    fn answer<G: Game + ?Sized>(
        &mut self,
        request: Request,
        runtime: &mut Runtime<G>,
        game: &mut G::Frame<'_>,
        names: &Names,
    ) -> Option<Message> {
        let (id, outcome) = match request {
            Request::Ping => return None,
            Request::Hold => return self.set_run(Run::Held),
            Request::Step => {
                let more = match self.run {
                    Run::Stepping { more, .. } => more.saturating_add(1),
                    _ => 0,
                };
                return self.set_run(Run::Stepping { from: runtime.ticks(), more });
            }
            Request::Resume => return self.set_run(Run::Free),
            Request::Unwatch { agent } => {
                self.watches.remove(&mut runtime.core, agent);
                return None;
            }
            Request::List { id, search } => {
                let earlier = self.listing.replace(Listing::new(id, &search))?;
                (earlier.id, Err("a later search has taken its place".into()))
            }
            Request::Break { id, breakpoints } if breakpoints.len() > BREAKPOINT_LIMIT => {
                (id, Err(format!("the limit is {BREAKPOINT_LIMIT} breakpoints")))
            }
            Request::Break { id, breakpoints } => {
                let problems = runtime.core.set_breakpoints(breakpoints);
                return Some(Message::Checked { id, problems });
            }
            Request::Watch { id, agent } => {
                (id, self.watches.add(runtime, agent, names, &self.connection.backlog))
            }
            Request::Set { id, agent, key, value } => {
                (id, inputs::set(runtime, agent, &key, value.as_deref()))
            }
            Request::Send { id, agent, event, payload } => {
                (id, inputs::send(runtime, agent, &event, payload.as_deref()))
            }
            Request::Reload { id, tree, files } => {
                (id, reload::reload(runtime, game, &tree, &files))
            }
        };
        Some(
            outcome.map_or_else(|reason| Message::Failed { id, reason }, |()| Message::Done { id }),
        )
    }

    fn set_run(&mut self, run: Run) -> Option<Message> {
        self.run = run;
        None
    }
}
