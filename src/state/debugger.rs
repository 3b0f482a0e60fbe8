//! Reloads, as far as they concern a debugger.

use super::Carryover;
use crate::engine::Tree;
use crate::error::Result;
use crate::runtime::debugging::{Carried, Reload, path_of};
use crate::runtime::{Runtime, RuntimeCore};
use crate::task::Game;

/// The most reloads that wait for the debugger.
const RELOAD_LIMIT: usize = 64;

/// How many agents that are not watched have their details in a report.
const DETAIL_LIMIT: usize = 20;

impl<G: Game + ?Sized> Runtime<G> {
    /// The game's own reload of `old` also moves the agents of a debugger's edit of it.
    pub(super) fn reload_edit(
        &mut self,
        old: &Tree,
        new: &Tree,
        game: &mut G::Frame<'_>,
    ) -> Result<Vec<Carryover>> {
        let edit = self.edited(old).cloned();
        let moved = match &edit {
            Some(edit) if edit == new => return Ok(Vec::new()),
            Some(edit) => self.move_agents(edit, new, game)?,
            None => Vec::new(),
        };
        let edits = &mut self.core.debugging.edits;
        match edit {
            // The game has switched agents to another tree, and may still use this one.
            _ if old.path() != new.path() => {}
            None => edits.redirect(old, new),
            Some(edit) => {
                edits.remove(old);
                // A checkpoint may bring back agents of the edit, which the game knows nothing of.
                edits.add(&edit, new);
            }
        }
        Ok(moved)
    }
}

impl RuntimeCore {
    /// Tells the debugger of a reload from changed files.
    pub(super) fn report_reload(&self, old: &Tree, new: &Tree, moved: &[Carryover]) {
        let Some(session) = self.debugging.session.upgrade() else { return };
        if old.path() != new.path() || old.texts().eq(new.texts()) || moved.is_empty() {
            return;
        }
        let (tree, tick) = (path_of(new), self.store.globals.now.tick);
        let reloads = &mut session.news().reloads;
        // A game may move its agents one by one.
        let earlier = reloads.pop_if(|last| last.tree == tree && last.tick == tick);
        let mut report =
            earlier.unwrap_or(Reload { tree, tick, agents: 0, disturbed: 0, details: Vec::new() });
        for it in moved {
            let is_disturbed = !it.stopped().is_empty() || !it.lost_values().is_empty();
            let index = self.store.find(it.agent());
            let is_watched = index.is_some_and(|at| self.store.agents[at as usize].is_watched());
            report.agents += 1;
            report.disturbed += usize::from(is_disturbed);
            let is_new = || report.details.iter().all(|known| known.agent != it.agent());
            if (is_watched || is_disturbed && report.disturbed <= DETAIL_LIMIT) && is_new() {
                report.details.push(Carried {
                    agent: it.agent(),
                    keys: it.keys().into(),
                    lost_values: it.lost_values().into(),
                    running: it.running().into(),
                    stopped: it.stopped().into(),
                });
            }
        }
        reloads.drain(..reloads.len().saturating_sub(RELOAD_LIMIT - 1));
        reloads.push(report);
    }
}
