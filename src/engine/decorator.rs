//! Decorators.

use std::ops::Range;

use super::time::from_seconds;
use super::walk::Outcome;
use super::{Cause, Decision, Nanos, Poll, Status, Walk, flag, reached};
use crate::expr::{Expr, KeyId};
use crate::tree::{Held, NodeId, REMEMBERED, Remembers, Step};
use crate::value::Value;

/// The rounds left of a loop that was given no count.
const ENDLESS: u64 = u64::MAX;

impl Walk<'_> {
    #[inline]
    pub(super) fn when(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        until: Option<&Expr>,
    ) -> Outcome {
        if fresh || self.is_dirty(step.watch) {
            let stop = match until.filter(|_| !fresh) {
                Some(until) => self.scope().holds(until).then_some(Cause::Until),
                None => (!self.holds(step)).then_some(Cause::False),
            };
            if let Some(cause) = stop {
                return self.give_up(node, step, cause);
            }
        }
        let status = self.tick(step.children[0]);
        // The first tick does not look at `until`, so the next must, even if no key changes.
        if fresh
            && status == Status::Running
            && until.is_some_and(|until| self.scope().holds(until))
        {
            self.agent.rest.changed |= REMEMBERED;
        }
        Ok(status)
    }

    pub(super) fn watch(&mut self, node: NodeId, step: &Step, fresh: bool, value: &Expr) -> Status {
        if fresh {
            self.remember(step, value);
        } else if self.is_dirty(step.watch) && self.remember(step, value) {
            self.interrupt(node, step, Cause::Changed);
            self.remember(step, value);
        }
        self.tick(step.children[0])
    }

    /// Stores a `Watch`'s value, and says whether it differs from the last.
    pub(super) fn remember(&mut self, step: &Step, value: &Expr) -> bool {
        let [Held::In(slot)] = &*step.values else { return false };
        let value = self.scope().eval(value);
        let changed = !self.agent.memory.holds(slot, &value);
        if changed {
            self.agent.memory.store(slot, &value);
        }
        changed
    }

    pub(super) fn mapped(&mut self, step: &Step, on_success: Status, on_failure: Status) -> Status {
        match self.tick(step.children[0]) {
            Status::Success => on_success,
            Status::Failure => on_failure,
            Status::Running => Status::Running,
        }
    }

    /// Every loop. `begin` comes before a round and `end` after it; either may end the loop.
    pub(super) fn rounds(
        &mut self,
        step: &Step,
        begin: impl Fn(&mut Self) -> Result<Option<Status>, Cause>,
        end: impl Fn(&mut Self, Status) -> Option<Outcome>,
    ) -> Outcome {
        let child = step.children[0];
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
                self.agent.rest.poll = Poll::WALK;
                return Ok(Status::Running);
            }
        }
    }

    /// `Repeat` and `Retry`: goes on while the child answers `again`. Its word is the rounds left.
    pub(super) fn counted(
        &mut self,
        step: &Step,
        fresh: bool,
        count: Option<&Expr>,
        again: Status,
    ) -> Outcome {
        if fresh {
            match count.map_or(Ok(ENDLESS), |count| self.count(count))? {
                0 => return Ok(again),
                left => self.agent.set_word(step, 0, left),
            }
        }
        let end = |walk: &mut Self, status| {
            let left = walk.agent.word(step, 0);
            if status != again || left <= 1 {
                return Some(Ok(status));
            }
            walk.agent.set_word(step, 0, left - u64::from(left != ENDLESS));
            None
        };
        self.rounds(step, |_| Ok(None), end)
    }

    /// Its word is the index.
    pub(super) fn for_each(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        list: &Expr,
        item: KeyId,
    ) -> Outcome {
        if fresh {
            self.agent.set_word(step, 0, 0);
        }
        let element = |walk: &Self| match walk.argument(list)? {
            Value::List(list) => Ok(usize::try_from(walk.agent.word(step, 0))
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
            walk.agent.set_word(step, 0, walk.agent.word(step, 0).saturating_add(1));
            element(walk).map(|next| next.is_none().then_some(Status::Success)).transpose()
        };
        self.rounds(step, begin, end)
    }

    /// Its word is the deadline.
    pub(super) fn timeout(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        seconds: &Expr,
    ) -> Outcome {
        if fresh {
            let deadline = self.after(self.number(seconds)?);
            self.agent.set_word(step, 0, deadline);
        } else if reached(self.now, self.agent.word(step, 0)) {
            return self.give_up(node, step, Cause::Deadline);
        }
        Ok(self.tick_until(step, step.children[0]))
    }

    /// Ticks a child, and while that runs wakes the agent at the time in the node's first word.
    fn tick_until(&mut self, step: &Step, child: NodeId) -> Status {
        let status = self.tick(child);
        if status == Status::Running {
            self.wake_at(self.agent.word(step, 0));
        }
        status
    }

    pub(super) fn after(&self, seconds: f32) -> Nanos {
        self.now.saturating_add(from_seconds(seconds))
    }

    /// Its word is `on_halt`.
    pub(super) fn cooldown(
        &mut self,
        node: NodeId,
        step: &Step,
        fresh: bool,
        seconds: &Expr,
        on_halt: Option<&Expr>,
    ) -> Outcome {
        if fresh {
            if let (Some(tag), [Held::In(slot)]) = (step.op.computed_tag(), &*step.values) {
                let tag = self.argument(tag)?;
                self.agent.memory.store(slot, &tag);
            }
            if self.view().is_cooling(step) {
                self.record_cooldown_end(node);
                return Err(Cause::Cooling);
            }
            let on_halt = on_halt.map(|on_halt| self.argument(on_halt)).transpose()?;
            self.agent.set_word(step, 0, (on_halt != Some(Value::Bool(false))).into());
        }
        let runs = self.agent.runs;
        let status = self.tick(step.children[0]);
        let untried = fresh && status == Status::Failure && runs == self.agent.runs;
        if status != Status::Running && !untried {
            self.start_cooling(step, seconds);
        }
        Ok(status)
    }

    pub(super) fn record_cooldown_end(&mut self, node: NodeId) {
        self.record(node, |walk| Decision::CooldownEnd(walk.view().cooldown_end(node)));
    }

    pub(super) fn halt_cooldown(&mut self, step: &Step, seconds: &Expr) {
        if self.agent.word(step, 0) != 0 {
            self.start_cooling(step, seconds);
        }
    }

    fn start_cooling(&mut self, step: &Step, seconds: &Expr) {
        let until = self.after(self.number(seconds).unwrap_or(0.0));
        let memory = &mut self.agent.memory;
        match &*step.values {
            [Held::In(slot)] => {
                if let Value::Text(tag) = memory.load(slot) {
                    self.plan.timers.set(memory, &tag, until, |until| reached(self.now, until));
                }
            }
            _ => memory.set_u64(step.timer, until),
        }
        self.agent.rest.changed |= REMEMBERED;
    }

    pub(super) fn once(&mut self, node: NodeId, step: &Step) -> Status {
        if self.agent.has(node, flag::DONE) {
            return step.children.get(1).map_or(Status::Success, |&after| self.tick(after));
        }
        let status = self.tick(step.children[0]);
        if status == Status::Success {
            self.agent.mark(node, flag::DONE, true);
            self.agent.rest.changed |= REMEMBERED;
        }
        status
    }

    /// Its words are the time of the next run, and the interval.
    pub(super) fn service(&mut self, step: &Step, fresh: bool, every: &Expr) -> Outcome {
        if fresh {
            let every = from_seconds(self.number(every)?);
            self.agent.set_word(step, 1, every);
        }
        if fresh || reached(self.now, self.agent.word(step, 0)) {
            self.tick(step.children[0]);
            self.agent.set_word(step, 0, self.now.saturating_add(self.agent.word(step, 1)));
        }
        Ok(self.tick_until(step, step.children[1]))
    }

    /// Ticks the child, and calls `end` if that ends.
    pub(super) fn then(&mut self, step: &Step, end: impl FnOnce(&mut Self)) -> Status {
        let status = self.tick(step.children[0]);
        if status != Status::Running {
            end(self);
        }
        status
    }

    /// The nodes above a running `Commit` have let changes pass unseen, so all must look again.
    pub(super) fn end_commit(&mut self) {
        self.agent.rest.changed = !0;
    }

    pub(super) fn clean_up(&mut self, step: &Step) {
        self.tick(step.children[1]);
    }

    pub(super) fn end_subtree(&mut self, node: NodeId, keys: &Range<KeyId>) {
        for key in keys.clone() {
            if self.agent.is_written(self.plan, key) {
                self.write(node, key, self.plan.fresh.load(&self.plan.slots[key as usize]));
                self.agent.set_written(self.plan, key, false);
            }
        }
        for &inner in self.plan.below(node, &self.plan.forgetful) {
            let step = self.step(inner);
            if let Remembers::Place = step.op.remembers() {
                self.agent.set_cursor(step, 0);
            }
            self.agent.mark(inner, flag::DONE, false);
        }
    }
}
