//! The C game, as a runtime's tasks see it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::c_void;
use std::sync::Arc;

use ronwood::map::Map;
use ronwood::{AgentId, Progress, Ticket};

use crate::abilities::rw_abilities_desc;
use crate::arguments::{duration, out_of_range};
use crate::callback::{
    RW_FAILURE, RW_PARK, RW_RUNNING, RW_SLEEP, RW_SUCCESS, UserPointer, rw_progress,
};
use crate::error::CallError;
use crate::map::{LoadedMap, rw_map};

/// A faulty callback adds a problem on every tick, and a game need not take its outputs.
const PROBLEM_LIMIT: usize = 1000;

pub(crate) struct Host {
    pub world: UserPointer,
    pub abilities: rw_abilities_desc,
    /// The invalid answers of callbacks.
    pub problems: RefCell<VecDeque<(Option<AgentId>, CallError)>>,
    /// The maps that tasks have borrowed during this call, which the game may destroy meanwhile.
    maps: RefCell<Vec<Arc<LoadedMap>>>,
}

impl Host {
    pub(crate) fn new(world: *mut c_void, abilities: rw_abilities_desc) -> Self {
        let (problems, maps) = Default::default();
        Self { world: UserPointer(world), abilities, problems, maps }
    }

    pub(crate) fn progress(
        &self,
        answer: rw_progress,
        sleep: f64,
        callback: &str,
        ticket: Option<Ticket>,
    ) -> Progress {
        let progress = match answer {
            RW_FAILURE => Ok(Progress::Failure),
            RW_SUCCESS => Ok(Progress::Success),
            RW_RUNNING => Ok(Progress::Running),
            RW_SLEEP => duration(sleep, "sleep").map(Progress::Sleep),
            RW_PARK => Ok(Progress::Park),
            other => Err(out_of_range("answer", other, "rw_progress")),
        };
        progress.unwrap_or_else(|error| {
            self.report(ticket.map(Ticket::agent), callback, error);
            Progress::Failure
        })
    }

    fn report(&self, agent: Option<AgentId>, callback: &str, error: CallError) {
        let mut problems = self.problems.borrow_mut();
        if problems.len() < PROBLEM_LIMIT {
            problems.push_back((agent, error.within(&format!("callback `{callback}`"))));
        }
    }

    /// `None` for a zero handle, and for a stale one, which is also reported.
    pub(crate) fn borrow_map(&self, map: rw_map) -> Option<&Map> {
        if map.id == 0 {
            return None;
        }
        let loaded = map.get().map_err(|error| self.report(None, "map", error)).ok()?;
        let borrowed = &raw const loaded.map;
        let mut maps = self.maps.borrow_mut();
        if !maps.iter().any(|held| Arc::ptr_eq(held, &loaded)) {
            maps.push(loaded);
        }
        // SAFETY: `maps` keeps the map alive, and gives it up only through `&mut self`.
        Some(unsafe { &*borrowed })
    }

    pub(crate) fn return_maps(&mut self) {
        self.maps.get_mut().clear();
    }
}
