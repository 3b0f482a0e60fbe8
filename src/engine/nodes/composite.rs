//! Composites whose order is fixed.

use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, Poll, REMEMBERED, Status, Walk, flag, word};
use crate::expr::Expr;
use crate::model::NodeId;
use crate::value::Value;

impl Walk<'_> {
    /// `Sequence` and `Selector`: goes on while the children answer `proceed`.
    #[inline(always)]
    pub(in crate::engine) fn series(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        proceed: Status,
    ) -> Status {
        let checked = if self.inspected { 0 } else { compiled.checks.len() };
        let from = if fresh { checked } else { self.agent.cursor(compiled) };
        for index in from..compiled.children.len() {
            let status = self.tick(compiled.children[index]);
            if status != proceed {
                if status == Status::Running {
                    self.agent.set_cursor(compiled, index);
                }
                return status;
            }
        }
        proceed
    }

    pub(in crate::engine) fn memory_sequence(&mut self, compiled: &CompiledNode) -> Status {
        let from = self.agent.cursor(compiled);
        let mut later = (from..compiled.children.len())
            .map(|index| (index, self.tick(compiled.children[index])));
        let stop = later.find(|&(_, status)| status != Status::Success);
        let (index, status) = stop.unwrap_or((0, Status::Success));
        if index != from {
            self.agent.set_cursor(compiled, index);
            self.agent.wake.changed |= REMEMBERED;
        }
        status
    }

    pub(in crate::engine) fn reactive(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        halt_first: Option<&Expr>,
        proceed: Status,
    ) -> Outcome {
        let halt_first = self.option((compiled, word::HALT_FIRST), fresh, halt_first)?;
        let old =
            if fresh { None } else { compiled.children.get(self.agent.cursor(compiled)).copied() };
        let skip = old.is_some_and(|old| {
            self.agent.has(node, flag::QUIET) && !self.is_dirty(self.compiled(old).before)
        });
        let from = if skip { self.agent.cursor(compiled) } else { 0 };
        let mut quiet = true;
        for (index, &child) in compiled.children.iter().enumerate().skip(from) {
            let (effects, resumed) = (self.effects, self.agent.is_running(child));
            let later = old.filter(|&old| old > child);
            if let Some(old) = later.filter(|_| halt_first.unwrap_or(true)) {
                self.displaced = Some((old, child));
            }
            let status = self.tick(child);
            if later.is_some() {
                self.displaced = None;
            }
            if status == proceed {
                quiet &= !resumed && effects == self.effects;
                continue;
            }
            if let Some(old) = later {
                self.halt(old, Some(node), Cause::Decided(child));
            }
            if status == Status::Running {
                self.agent.set_cursor(compiled, index);
                self.agent.mark(node, flag::QUIET, quiet);
                self.agent.wake.watch |= self.compiled(child).before;
                if !quiet {
                    self.agent.wake.poll = Poll::WALK;
                }
            }
            return Ok(status);
        }
        Ok(proceed)
    }

    #[inline(always)]
    pub(in crate::engine) fn parallel(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        need: Option<&Expr>,
    ) -> Outcome {
        let all = compiled.children.len() as u64;
        if fresh {
            let need = need.map(|need| self.count(need)).transpose()?;
            if need.is_some_and(|need| !(1..=all).contains(&need)) {
                return Err(Cause::OutOfRange);
            }
            self.agent.set_word(compiled, word::NEED, need.unwrap_or(0));
            self.forget_results(compiled);
        }
        let need =
            Some(self.agent.word(compiled, word::NEED)).filter(|&need| need != 0).unwrap_or(all);
        let (mut succeeded, mut failed) = (0, 0);
        for &child in &compiled.children {
            succeeded += u64::from(self.agent.has(child, flag::SUCCEEDED));
            failed += u64::from(self.agent.has(child, flag::FAILED));
        }
        for &child in &compiled.children {
            if !self.agent.has(child, flag::SUCCEEDED | flag::FAILED) {
                match self.tick(child) {
                    Status::Running => {}
                    Status::Success => {
                        succeeded += 1;
                        self.agent.mark(child, flag::SUCCEEDED, true);
                    }
                    Status::Failure => {
                        failed += 1;
                        self.agent.mark(child, flag::FAILED, true);
                    }
                }
            }
            if succeeded >= need || all - failed < need {
                self.halt_children(compiled, Some(node), Cause::Decided(child));
                return Ok((succeeded >= need).into());
            }
        }
        Ok(Status::Running)
    }

    pub(in crate::engine) fn forget_results(&mut self, compiled: &CompiledNode) {
        for &child in &compiled.children {
            self.agent.mark(child, flag::SUCCEEDED | flag::FAILED, false);
        }
    }

    pub(in crate::engine) fn race(&mut self, node: NodeId, compiled: &CompiledNode) -> Status {
        for &child in &compiled.children {
            let status = self.tick(child);
            if status != Status::Running {
                self.halt_children(compiled, Some(node), Cause::Decided(child));
                return status;
            }
        }
        Status::Running
    }

    /// `If`.
    pub(in crate::engine) fn branch_once(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
    ) -> Status {
        if fresh {
            let index = usize::from(!self.holds(compiled));
            self.agent.set_cursor(compiled, index);
        }
        compiled
            .children
            .get(self.agent.cursor(compiled))
            .map_or(Status::Success, |&child| self.tick(child))
    }

    pub(in crate::engine) fn switch(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        value: &Expr,
        cases: &[Value],
    ) -> Outcome {
        let Some(fresh) = self.after_wind_down(node, compiled, fresh) else {
            return Ok(Status::Running);
        };
        if fresh || self.is_dirty(compiled.watch) {
            let index = match self.argument(value) {
                Ok(value) => cases.iter().position(|case| *case == value).unwrap_or(cases.len()),
                Err(cause) => return self.wind_down_and_fail(node, compiled, cause),
            };
            let changed = !fresh && index != self.agent.cursor(compiled);
            if changed && !self.wind_down(node, compiled, Cause::Changed) {
                return Ok(Status::Running);
            }
            self.agent.set_cursor(compiled, index);
        }
        let child = compiled.children.get(self.agent.cursor(compiled)).ok_or(Cause::NoCase)?;
        Ok(self.tick(*child))
    }
}
