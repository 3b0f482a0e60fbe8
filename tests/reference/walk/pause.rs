//! `Pause`, and what it sets aside.

use ronwood::Status;

use super::Fault;
use super::agent::{Active, Agent, Outcome};
use crate::ast::Expr;

/// The first `Pause` to have set a node aside, and when it did.
#[derive(Clone, Copy)]
pub struct Aside {
    by: usize,
    pub since: u64,
}

impl Agent<'_> {
    pub fn pause(&mut self, at: usize, cond: &Expr, state: &mut Active) -> Status {
        let [meanwhile, child] = self.tree.places[at].children[..] else { panic!("not a Pause") };
        let was_paused = std::mem::replace(&mut state.paused, self.holds(at, cond));
        if !state.paused {
            self.halt(meanwhile);
            self.take_up(child, at);
            return self.tick(child);
        }
        if !was_paused {
            self.set_aside(child, at);
        }
        if !was_paused || !state.meanwhile_is_done {
            state.meanwhile_is_done =
                self.tick(meanwhile) != Status::Running && self.holds(at, cond);
        }
        Status::Running
    }

    fn set_aside(&mut self, child: usize, by: usize) {
        for at in self.tree.places[child].within.clone() {
            let Some(state) = self.active.get_mut(&at) else { continue };
            state.aside.get_or_insert(Aside { by, since: self.now });
            if let Some(run) = state.run.take() {
                self.halt_task(at, run);
            }
            self.outcomes.insert((at, Outcome::SetAside));
        }
    }

    fn take_up(&mut self, child: usize, by: usize) {
        for (_, state) in self.active.range_mut(self.tree.places[child].within.clone()) {
            let Some(Aside { since, .. }) = state.aside.take_if(|aside| aside.by == by) else {
                continue;
            };
            let lost =
                if self.fault == Some(Fault::TimersRunInAPause) { 0 } else { self.now - since };
            state.deadline = state.deadline.saturating_add(lost);
            state.drift.iter_mut().for_each(|drift| drift.since += lost);
        }
    }
}
