//! The decorators that guard, replace or follow up their child's result.

use std::ops::Range;

use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, REMEMBERED, Status, Storage, Walk, flag};
use crate::expr::{Expr, KeyId, Scope};
use crate::model::{NodeId, Remembers};
use crate::value::Value;

impl Walk<'_> {
    #[inline(always)]
    pub(in crate::engine) fn when(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        until: Option<&Expr>,
    ) -> Outcome {
        let ran = !fresh;
        let Some(fresh) = self.after_wind_down(node, compiled, fresh) else {
            return Ok(Status::Running);
        };
        if fresh && ran && until.is_some_and(|until| self.scope().holds(until)) {
            return self.give_up(node, compiled, Cause::Until);
        }
        if fresh || self.is_dirty(compiled.watch) {
            let stop = match until.filter(|_| !fresh) {
                Some(until) => self.scope().holds(until).then_some(Cause::Until),
                None => (!self.holds(compiled)).then_some(Cause::False),
            };
            if let Some(cause) = stop {
                return self.wind_down_and_fail(node, compiled, cause);
            }
        }
        let status = self.tick(compiled.children[0]);
        // The first tick does not look at `until`, so the next must, even if no key changes.
        if fresh
            && status == Status::Running
            && until.is_some_and(|until| self.scope().holds(until))
        {
            self.agent.wake.changed |= REMEMBERED;
        }
        Ok(status)
    }

    #[inline(always)]
    pub(in crate::engine) fn watch(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        value: &Expr,
    ) -> Status {
        let Some(fresh) = self.after_wind_down(node, compiled, fresh) else {
            return Status::Running;
        };
        if fresh {
            self.remember(compiled, value);
        } else if self.is_dirty(compiled.watch) && self.remember(compiled, value) {
            if !self.wind_down(node, compiled, Cause::Changed) {
                return Status::Running;
            }
            // What was halted may have written a key.
            if self.agent.wake.changed & compiled.watch != 0 {
                self.remember(compiled, value);
            }
        }
        self.tick(compiled.children[0])
    }

    /// Stores a `Watch`'s value, and says whether it differs from the last.
    pub(in crate::engine) fn remember(&mut self, compiled: &CompiledNode, value: &Expr) -> bool {
        let [Storage::Slot(slot)] = &*compiled.values else { return false };
        match self.scope().point(value) {
            Some(point) => self.agent.memory.change(slot, &Value::Vec3(point)),
            None => {
                let value = self.scope().eval(value);
                self.agent.memory.change(slot, &value)
            }
        }
    }

    #[inline(always)]
    pub(in crate::engine) fn mapped(
        &mut self,
        compiled: &CompiledNode,
        on_success: Status,
        on_failure: Status,
    ) -> Status {
        match self.tick(compiled.children[0]) {
            Status::Success => on_success,
            Status::Failure => on_failure,
            Status::Running => Status::Running,
        }
    }

    pub(in crate::engine) fn once(&mut self, node: NodeId, compiled: &CompiledNode) -> Status {
        if self.agent.has(node, flag::DONE) {
            return compiled.children.get(1).map_or(Status::Success, |&after| self.tick(after));
        }
        let status = self.tick(compiled.children[0]);
        if status == Status::Success {
            self.agent.mark(node, flag::DONE, true);
            self.agent.wake.changed |= REMEMBERED;
        }
        status
    }

    /// Ticks the child, and calls `end` if that ends.
    pub(in crate::engine) fn then(
        &mut self,
        compiled: &CompiledNode,
        end: impl FnOnce(&mut Self),
    ) -> Status {
        let status = self.tick(compiled.children[0]);
        if status != Status::Running {
            end(self);
        }
        status
    }

    /// The nodes above a running `Commit` have let changes pass unseen, so all must look again.
    pub(in crate::engine) fn end_commit(&mut self) {
        self.agent.wake.changed = !0;
    }

    pub(in crate::engine) fn clean_up(&mut self, compiled: &CompiledNode) {
        self.tick(compiled.children[1]);
    }

    pub(in crate::engine) fn end_subtree(&mut self, node: NodeId, keys: &Range<KeyId>) {
        for key in keys.clone() {
            if self.agent.is_written(self.plan, key) {
                self.write(node, key, self.plan.fresh.load(&self.plan.slots[key as usize]));
                self.agent.set_written(self.plan, key, false);
            }
        }
        for &inner in self.plan.below(node, &self.plan.reset_by_subtree) {
            let compiled = self.compiled(inner);
            if let Remembers::Place = compiled.op.remembers() {
                self.agent.set_cursor(compiled, 0);
            }
            self.agent.mark(inner, flag::DONE, false);
        }
    }
}
