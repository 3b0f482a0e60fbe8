//! `Pause`.
//!
//! While a node is set aside, its times are kept relative to the moment of the pause. So they need
//! no care when a restore changes the clock.

use crate::engine::{Cause, CompiledNode, EngineEvent, Nanos, Status, Walk, flag};
use crate::model::{NodeId, Op, Word};

pub(in crate::engine) const MEANWHILE: usize = 0;
pub(in crate::engine) const CHILD: usize = 1;

impl Walk<'_> {
    #[inline(never)]
    pub(in crate::engine) fn pause(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
    ) -> Status {
        let (meanwhile, child) = (compiled.children[MEANWHILE], compiled.children[CHILD]);
        let was_paused = !fresh && self.agent.cursor(compiled) == MEANWHILE;
        let is_paused =
            if fresh || self.is_dirty(compiled.watch) { self.holds(compiled) } else { was_paused };
        self.agent.set_cursor(compiled, if is_paused { MEANWHILE } else { CHILD });
        if is_paused && !was_paused {
            self.show(EngineEvent::Paused { node });
            self.agent.mark(meanwhile, flag::SUCCEEDED, false);
            self.set_aside(child, true);
        } else if was_paused && !is_paused {
            self.show(EngineEvent::Resumed { node });
            self.halt(meanwhile, Some(node), Cause::Resumed);
            self.set_aside(child, false);
            // The child has seen none of the changes during the pause.
            self.changed_before = !0;
        }
        if !is_paused {
            return self.tick(child);
        }
        if !self.agent.has(meanwhile, flag::SUCCEEDED) && self.tick(meanwhile) != Status::Running {
            // If it has made `cond` false, a `cond` that holds in the next tick is a new call for it.
            let is_done = self.holds(compiled);
            self.agent.mark(meanwhile, flag::SUCCEEDED, is_done);
        }
        Status::Running
    }

    /// Sets a node aside with all that runs below it, or takes it up again.
    fn set_aside(&mut self, node: NodeId, aside: bool) {
        if !self.agent.is_running(node) {
            return;
        }
        let compiled = self.compiled(node);
        match compiled.op {
            Op::Task { .. } if aside && !self.agent.has(node, flag::SUSPENDED) => {
                self.halt_task(node, compiled);
                self.agent.mark(node, flag::SUSPENDED, true);
                (0..compiled.word_count).for_each(|index| self.agent.set_word(compiled, index, 0));
                return;
            }
            Op::Task { .. } => return,
            // Its child is set aside already, and stays so.
            Op::Pause { .. } if self.view().is_paused(node) => {
                return self.set_aside(compiled.children[MEANWHILE], aside);
            }
            Op::Commit { .. } if aside => self.end_commit(),
            _ => {}
        }
        compiled.children.iter().for_each(|&child| self.set_aside(child, aside));
        let state = compiled.op.state();
        for index in 0..compiled.word_count {
            let word = self.agent.word(compiled, index);
            let word = match (state.word(index as usize), aside) {
                (Word::Number | Word::PastTime, _) => word,
                (Word::Deadline, true) => time_until(word, self.now) as u64,
                (Word::Deadline, false) => self.now.saturating_add_signed(word as i64),
                (Word::Origin, true) => word.wrapping_sub(self.now),
                (Word::Origin, false) => word.wrapping_add(self.now),
            };
            self.agent.set_word(compiled, index, word);
        }
    }

    /// Whether a pause has halted the task at `node`. Afterwards that is forgotten.
    #[inline(always)]
    pub(in crate::engine) fn take_suspension(&mut self, node: NodeId) -> bool {
        let is_suspended = self.agent.has(node, flag::SUSPENDED);
        if is_suspended {
            self.agent.mark(node, flag::SUSPENDED, false);
        }
        is_suspended
    }
}

/// Negative for a deadline that has passed.
fn time_until(deadline: Nanos, now: Nanos) -> i64 {
    deadline.checked_signed_diff(now).unwrap_or(i64::MAX)
}
