//! Composites whose order is fixed.

use super::walk::Outcome;
use super::{Cause, Poll, Status, Walk, flag};
use crate::expr::Expr;
use crate::tree::{NodeId, REMEMBERED, Step};
use crate::value::Value;

impl Walk<'_> {
    /// `Sequence` and `Selector`: goes on while the children answer `proceed`.
    #[inline(always)]
    pub(super) fn series(&mut self, step: &Step, fresh: bool, proceed: Status) -> Status {
        let checked = if self.inspected { 0 } else { step.checks.len() };
        let from = if fresh { checked } else { self.agent.cursor(step) };
        for index in from..step.children.len() {
            let status = self.tick(step.children[index]);
            if status != proceed {
                if status == Status::Running {
                    self.agent.set_cursor(step, index);
                }
                return status;
            }
        }
        proceed
    }

    pub(super) fn memory_sequence(&mut self, step: &Step) -> Status {
        let from = self.agent.cursor(step);
        let mut later =
            (from..step.children.len()).map(|index| (index, self.tick(step.children[index])));
        let stop = later.find(|&(_, status)| status != Status::Success);
        let (index, status) = stop.unwrap_or((0, Status::Success));
        if index != from {
            self.agent.set_cursor(step, index);
            self.agent.rest.changed |= REMEMBERED;
        }
        status
    }

    pub(super) fn reactive(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        proceed: Status,
    ) -> Status {
        let old = if fresh { None } else { step.children.get(self.agent.cursor(step)).copied() };
        let skip = old.is_some_and(|old| {
            self.agent.has(node, flag::QUIET) && !self.is_dirty(self.step(old).before)
        });
        let from = if skip { self.agent.cursor(step) } else { 0 };
        let mut quiet = true;
        for (index, &child) in step.children.iter().enumerate().skip(from) {
            let (effects, resumed) = (self.effects, self.agent.is_running(child));
            let later = old.filter(|&old| old > child);
            if let Some(old) = later {
                self.yielding = Some((old, child));
            }
            let status = self.tick(child);
            if later.is_some() {
                self.yielding = None;
            }
            if status == proceed {
                quiet &= !resumed && effects == self.effects;
                continue;
            }
            if let Some(old) = later {
                self.halt(old, Some(node), Cause::Decided(child));
            }
            if status == Status::Running {
                self.agent.set_cursor(step, index);
                self.agent.mark(node, flag::QUIET, quiet);
                self.agent.rest.watch |= self.step(child).before;
                if !quiet {
                    self.agent.rest.poll = Poll::WALK;
                }
            }
            return status;
        }
        proceed
    }

    /// Its word is `need`, or zero for all.
    pub(super) fn parallel(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        need: Option<&Expr>,
    ) -> Outcome {
        let all = step.children.len() as u64;
        if fresh {
            let need = need.map(|need| self.count(need)).transpose()?;
            if need.is_some_and(|need| !(1..=all).contains(&need)) {
                return Err(Cause::OutOfRange);
            }
            self.agent.set_word(step, 0, need.unwrap_or(0));
            self.forget_results(step);
        }
        let need = Some(self.agent.word(step, 0)).filter(|&need| need != 0).unwrap_or(all);
        let count = |flags| {
            step.children.iter().filter(|&&child| self.agent.has(child, flags)).count() as u64
        };
        let (mut succeeded, mut failed) = (count(flag::SUCCEEDED), count(flag::FAILED));
        for &child in &step.children {
            if !self.agent.has(child, flag::SUCCEEDED | flag::FAILED) {
                let status = self.tick(child);
                succeeded += u64::from(status == Status::Success);
                failed += u64::from(status == Status::Failure);
                self.agent.mark(child, flag::SUCCEEDED, status == Status::Success);
                self.agent.mark(child, flag::FAILED, status == Status::Failure);
            }
            if succeeded >= need || all - failed < need {
                self.halt_children(step, Some(node), Cause::Decided(child));
                return Ok((succeeded >= need).into());
            }
        }
        Ok(Status::Running)
    }

    pub(super) fn forget_results(&mut self, step: &Step) {
        for &child in &step.children {
            self.agent.mark(child, flag::SUCCEEDED | flag::FAILED, false);
        }
    }

    pub(super) fn race(&mut self, node: NodeId, step: &Step) -> Status {
        for &child in &step.children {
            let status = self.tick(child);
            if status != Status::Running {
                self.halt_children(step, Some(node), Cause::Decided(child));
                return status;
            }
        }
        Status::Running
    }

    /// `If`.
    pub(super) fn branch_once(&mut self, step: &Step, fresh: bool) -> Status {
        if fresh {
            let index = usize::from(!self.holds(step));
            self.agent.set_cursor(step, index);
        }
        step.children
            .get(self.agent.cursor(step))
            .map_or(Status::Success, |&child| self.tick(child))
    }

    pub(super) fn switch(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        value: &Expr,
        cases: &[Value],
    ) -> Outcome {
        if fresh || self.is_dirty(step.watch) {
            let index = match self.argument(value) {
                Ok(value) => cases.iter().position(|case| *case == value).unwrap_or(cases.len()),
                Err(cause) => return self.give_up(node, step, cause),
            };
            if !fresh && index != self.agent.cursor(step) {
                self.interrupt(node, step, Cause::Changed);
            }
            self.agent.set_cursor(step, index);
        }
        let child = step.children.get(self.agent.cursor(step)).ok_or(Cause::NoCase)?;
        Ok(self.tick(*child))
    }
}
