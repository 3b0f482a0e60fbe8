//! `Outro`, and the halts that wait for it.

use ronwood::Status::{self, Failure, Running};

use super::Fault;
use super::agent::{Active, Agent};
use crate::ast::Op;

impl Agent<'_> {
    pub fn outro(&mut self, at: usize, fresh: bool, state: &mut Active) -> Status {
        let [child, exit] = self.tree.places[at].children[..] else { panic!("not an Outro") };
        if !state.exiting {
            let tasks_before = self.tasks_started;
            let status = self.tick(child);
            if status == Running || fresh && status == Failure && self.tasks_started == tasks_before
            {
                return status;
            }
            state.results.insert(child, status);
            state.exiting = true;
        }
        if self.tick(exit) == Running { Running } else { state.results[&child] }
    }

    /// One tick of a node that winds its children down.
    pub fn graceful(&mut self, at: usize, fresh: bool, state: &mut Active) -> Status {
        let waited = state.winds_down;
        if waited {
            if !self.run_exits_below(at) {
                return Running;
            }
            *state = Active::default();
            if let Op::When { until: Some(until), .. } = self.tree.places[at].op
                && self.holds(at, until)
            {
                return Failure;
            }
        }
        match self.node(at, fresh || waited, state).unwrap_or(Failure) {
            Failure if !self.wind_down(at, state) => Running,
            status => status,
        }
    }

    /// Begins to wind down whichever child is running, and says whether all has stopped.
    pub fn wind_down(&mut self, at: usize, state: &mut Active) -> bool {
        self.tree.places[at].children.iter().for_each(|&child| self.halt_what_need_not_wait(child));
        state.winds_down = !self.run_exits_below(at);
        !state.winds_down
    }

    /// Whether there is a running `Outro` at or below a node, other than one that is set aside.
    fn must_wait(&self, at: usize) -> bool {
        let mut running = self.active.range(self.tree.places[at].within.clone());
        running.any(|(&below, state)| {
            let counts = state.aside.is_none() || self.fault == Some(Fault::ExitsRunInAPause);
            matches!(self.tree.places[below].op, Op::Outro) && counts
        })
    }

    fn halt_what_need_not_wait(&mut self, at: usize) {
        if !self.must_wait(at) {
            return self.halt(at);
        }
        let state = self.active.get_mut(&at).unwrap();
        state.wound_down = true;
        if !state.exiting {
            let children = self.tree.places[at].children.iter();
            children.for_each(|&child| self.halt_what_need_not_wait(child));
        }
    }

    /// Says whether all below a node has stopped.
    fn run_exits_below(&mut self, at: usize) -> bool {
        let children = &self.tree.places[at].children;
        children.iter().for_each(|&child| self.run_exits(child));
        !children.iter().any(|&child| self.is_running(child))
    }

    fn run_exits(&mut self, at: usize) {
        let Some(exiting) = self.active.get(&at).map(|state| state.exiting) else { return };
        if !exiting && !self.run_exits_below(at) {
            return;
        }
        let place = &self.tree.places[at];
        if let Op::Outro = place.op {
            self.active.get_mut(&at).unwrap().exiting = true;
            if self.tick(place.children[1]) == Running {
                return;
            }
        }
        self.halt(at);
    }
}
