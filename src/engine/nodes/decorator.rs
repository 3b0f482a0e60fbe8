//! Decorators.

use std::ops::Range;

use crate::engine::time::from_seconds;
use crate::engine::walk::Outcome;
use crate::engine::{
    Cause, CompiledNode, Decision, Nanos, Poll, REMEMBERED, Status, Storage, Walk, flag, reached,
    word,
};
use crate::expr::{Expr, KeyId, Scope};
use crate::model::{NodeId, Remembers};
use crate::value::Value;

/// The rounds left of a loop that was given no count.
const ENDLESS: u64 = u64::MAX;

impl Walk<'_> {
    #[inline]
    pub(in crate::engine) fn when(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        until: Option<&Expr>,
    ) -> Outcome {
        if fresh || self.is_dirty(compiled.watch) {
            let stop = match until.filter(|_| !fresh) {
                Some(until) => self.scope().holds(until).then_some(Cause::Until),
                None => (!self.holds(compiled)).then_some(Cause::False),
            };
            if let Some(cause) = stop {
                return self.give_up(node, compiled, cause);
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

    pub(in crate::engine) fn watch(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        value: &Expr,
    ) -> Status {
        if fresh {
            self.remember(compiled, value);
        } else if self.is_dirty(compiled.watch) && self.remember(compiled, value) {
            self.interrupt(node, compiled, Cause::Changed);
            self.remember(compiled, value);
        }
        self.tick(compiled.children[0])
    }

    /// Stores a `Watch`'s value, and says whether it differs from the last.
    pub(in crate::engine) fn remember(&mut self, compiled: &CompiledNode, value: &Expr) -> bool {
        let [Storage::Slot(slot)] = &*compiled.values else { return false };
        let value = self.scope().eval(value);
        let changed = !self.agent.memory.holds(slot, &value);
        if changed {
            self.agent.memory.store(slot, &value);
        }
        changed
    }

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

    /// Every loop. `begin` comes before a round and `end` after it; either may end the loop.
    pub(in crate::engine) fn rounds(
        &mut self,
        compiled: &CompiledNode,
        begin: impl Fn(&mut Self) -> Result<Option<Status>, Cause>,
        end: impl Fn(&mut Self, Status) -> Option<Outcome>,
    ) -> Outcome {
        let child = compiled.children[0];
        loop {
            let new_round = !self.agent.is_running(child);
            if new_round && let Some(status) = begin(self)? {
                return Ok(status);
            }
            match self.tick(child) {
                Status::Running => return Ok(Status::Running),
                status => {
                    if let Some(outcome) = end(self, status) {
                        return outcome;
                    }
                }
            }
            if new_round {
                self.agent.wake.poll = Poll::WALK;
                return Ok(Status::Running);
            }
        }
    }

    /// `Repeat` and `Retry`: goes on while the child answers `again`.
    pub(in crate::engine) fn counted(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        count: Option<&Expr>,
        again: Status,
    ) -> Outcome {
        if fresh {
            match count.map_or(Ok(ENDLESS), |count| self.count(count))? {
                0 => return Ok(again),
                left => self.agent.set_word(compiled, word::ROUNDS_LEFT, left),
            }
        }
        let end = |walk: &mut Self, status| {
            let left = walk.agent.word(compiled, word::ROUNDS_LEFT);
            if status != again || left <= 1 {
                return Some(Ok(status));
            }
            walk.agent.set_word(compiled, word::ROUNDS_LEFT, left - u64::from(left != ENDLESS));
            None
        };
        self.rounds(compiled, |_| Ok(None), end)
    }

    pub(in crate::engine) fn for_each(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        list: &Expr,
        item: KeyId,
    ) -> Outcome {
        if fresh {
            self.agent.set_word(compiled, word::ELEMENT, 0);
        }
        let element = |walk: &Self| match walk.argument(list)? {
            Value::List(list) => Ok(usize::try_from(walk.agent.word(compiled, word::ELEMENT))
                .ok()
                .and_then(|at| list.get(at).cloned())),
            _ => Err(Cause::Undefined),
        };
        let begin = |walk: &mut Self| {
            let Some(element) = element(walk)? else { return Ok(Some(Status::Success)) };
            let element = walk.bound.tree.model().keys[item as usize].ty.admit(element);
            walk.write(node, item, element.map_err(|_| Cause::Undefined)?);
            Ok(None)
        };
        let end = |walk: &mut Self, status| {
            if status == Status::Failure {
                return Some(Ok(status));
            }
            walk.agent.set_word(
                compiled,
                word::ELEMENT,
                walk.agent.word(compiled, word::ELEMENT).saturating_add(1),
            );
            element(walk).map(|next| next.is_none().then_some(Status::Success)).transpose()
        };
        self.rounds(compiled, begin, end)
    }

    pub(in crate::engine) fn timeout(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        seconds: &Expr,
    ) -> Outcome {
        if fresh {
            let deadline = self.after(self.number(seconds)?);
            self.agent.set_word(compiled, word::DEADLINE, deadline);
        } else if reached(self.now, self.agent.word(compiled, word::DEADLINE)) {
            return self.give_up(node, compiled, Cause::Deadline);
        }
        Ok(self.tick_until(compiled.children[0], self.agent.word(compiled, word::DEADLINE)))
    }

    /// Ticks a child, and while that runs wakes the agent at `deadline`.
    fn tick_until(&mut self, child: NodeId, deadline: Nanos) -> Status {
        let status = self.tick(child);
        if status == Status::Running {
            self.wake_at(deadline);
        }
        status
    }

    pub(in crate::engine) fn after(&self, seconds: f32) -> Nanos {
        self.now.saturating_add(from_seconds(seconds))
    }

    pub(in crate::engine) fn cooldown(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        seconds: &Expr,
        on_halt: Option<&Expr>,
    ) -> Outcome {
        if fresh {
            if let (Some(tag), [Storage::Slot(slot)]) =
                (compiled.op.computed_tag(), &*compiled.values)
            {
                let tag = self.argument(tag)?;
                self.agent.memory.store(slot, &tag);
            }
            if self.view().is_cooling(compiled) {
                self.record_cooldown_end(node);
                return Err(Cause::Cooling);
            }
            let on_halt = on_halt.map(|on_halt| self.argument(on_halt)).transpose()?;
            self.agent.set_word(
                compiled,
                word::COOLS_ON_HALT,
                (on_halt != Some(Value::Bool(false))).into(),
            );
        }
        let runs = self.agent.runs;
        let status = self.tick(compiled.children[0]);
        let untried = fresh && status == Status::Failure && runs == self.agent.runs;
        if status != Status::Running && !untried {
            self.start_cooling(compiled, seconds);
        }
        Ok(status)
    }

    pub(in crate::engine) fn record_cooldown_end(&mut self, node: NodeId) {
        self.record(node, |walk| Decision::CooldownEnd(walk.view().cooldown_end(node)));
    }

    pub(in crate::engine) fn halt_cooldown(&mut self, compiled: &CompiledNode, seconds: &Expr) {
        if self.agent.word(compiled, word::COOLS_ON_HALT) != 0 {
            self.start_cooling(compiled, seconds);
        }
    }

    fn start_cooling(&mut self, compiled: &CompiledNode, seconds: &Expr) {
        let until = self.after(self.number(seconds).unwrap_or(0.0));
        let memory = &mut self.agent.memory;
        match &*compiled.values {
            [Storage::Slot(slot)] => {
                if let Value::Text(tag) = memory.load(slot) {
                    self.plan.cooldowns.set(memory, &tag, until, |until| reached(self.now, until));
                }
            }
            _ => memory.set_u64(compiled.timer, until),
        }
        self.agent.wake.changed |= REMEMBERED;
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

    pub(in crate::engine) fn service(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        every: &Expr,
    ) -> Outcome {
        if fresh {
            let every = from_seconds(self.number(every)?);
            self.agent.set_word(compiled, word::INTERVAL, every);
        }
        if fresh || reached(self.now, self.agent.word(compiled, word::NEXT_RUN)) {
            self.tick(compiled.children[0]);
            self.agent.set_word(
                compiled,
                word::NEXT_RUN,
                self.now.saturating_add(self.agent.word(compiled, word::INTERVAL)),
            );
        }
        Ok(self.tick_until(compiled.children[1], self.agent.word(compiled, word::NEXT_RUN)))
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
