//! The nodes that keep a deadline.

use crate::engine::time::{from_seconds, period_from_seconds};
use crate::engine::walk::Outcome;
use crate::engine::{
    Cause, CompiledNode, Decision, Nanos, REMEMBERED, Status, Storage, TOLERANCE, Walk, reached,
    word,
};
use crate::expr::Expr;
use crate::model::NodeId;
use crate::value::Value;

/// The bits of [`word::COOLS`].
const ON_HALT: u64 = 1;
const NOT_ON_FAILURE: u64 = 2;

impl Walk<'_> {
    #[inline(always)]
    pub(in crate::engine) fn wait(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        seconds: &Expr,
        jitter: Option<&Expr>,
    ) -> Outcome {
        if fresh {
            let mut seconds = self.number(seconds)?;
            let jitter = jitter.map_or(Ok(0.0), |jitter| self.number(jitter))?;
            if jitter > 0.0 {
                seconds += (2.0 * self.draw() - 1.0) * jitter;
            }
            self.agent.set_word(compiled, word::DEADLINE, self.after(seconds));
        }
        let deadline = self.agent.word(compiled, word::DEADLINE);
        if reached(self.now, deadline) {
            return Ok(Status::Success);
        }
        self.wake_at(deadline);
        Ok(Status::Running)
    }

    #[inline]
    pub(in crate::engine) fn timeout(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        seconds: &Expr,
        grace: Option<&Expr>,
    ) -> Outcome {
        if fresh {
            let deadline = self.after(self.number(seconds)?);
            self.agent.set_word(compiled, word::DEADLINE, deadline);
        }
        let grace = self.option((compiled, word::GRACE), fresh, grace)?;
        let deadline = self.agent.word(compiled, word::DEADLINE);
        if fresh || !reached(self.now, deadline) {
            return Ok(self.tick_until(compiled.children[0], deadline));
        }
        match grace.unwrap_or(false).then(|| self.tick(compiled.children[0])) {
            None | Some(Status::Running) => self.give_up(node, compiled, Cause::Deadline),
            Some(result) => Ok(result),
        }
    }

    #[inline]
    pub(in crate::engine) fn service(
        &mut self,
        compiled: &CompiledNode,
        fresh: bool,
        every: &Expr,
        steady: Option<&Expr>,
    ) -> Outcome {
        let every = fresh.then(|| self.number(every)).transpose()?;
        let steady = self.option((compiled, word::STEADY), fresh, steady)?.unwrap_or(false);
        if let Some(every) = every {
            let interval = if steady { period_from_seconds(every) } else { from_seconds(every) };
            self.agent.set_word(compiled, word::INTERVAL, interval);
            self.agent.set_word(compiled, word::NEXT_RUN, self.now);
        }
        let due = self.agent.word(compiled, word::NEXT_RUN);
        if reached(self.now, due) {
            self.tick(compiled.children[0]);
            let interval = self.agent.word(compiled, word::INTERVAL);
            let last = match (self.now + TOLERANCE - due).checked_div(interval) {
                Some(missed) if steady => due + missed * interval,
                _ => self.now,
            };
            self.agent.set_word(compiled, word::NEXT_RUN, last.saturating_add(interval));
        }
        Ok(self.tick_until(compiled.children[1], self.agent.word(compiled, word::NEXT_RUN)))
    }

    /// Ticks a child, and while that runs wakes the agent at `deadline`.
    #[inline]
    fn tick_until(&mut self, child: NodeId, deadline: Nanos) -> Status {
        let status = self.tick(child);
        if status == Status::Running {
            self.wake_at(deadline);
        }
        status
    }

    #[inline]
    fn after(&self, seconds: f32) -> Nanos {
        self.now.saturating_add(from_seconds(seconds))
    }

    #[inline]
    pub(in crate::engine) fn cooldown(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        seconds: &Expr,
        [on_halt, on_failure]: [&Option<Expr>; 2],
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
            let on_halt = self.bool_or(on_halt.as_ref(), true)?;
            let on_failure = self.bool_or(on_failure.as_ref(), true)?;
            let cools = (ON_HALT * u64::from(on_halt)) | (NOT_ON_FAILURE * u64::from(!on_failure));
            self.agent.set_word(compiled, word::COOLS, cools);
        }
        let (status, untried) = self.try_child(compiled.children[0], fresh);
        let cools = match status {
            Status::Running => false,
            Status::Success => true,
            Status::Failure => {
                !untried && self.agent.word(compiled, word::COOLS) & NOT_ON_FAILURE == 0
            }
        };
        if cools {
            self.start_cooling(compiled, seconds);
        }
        Ok(status)
    }

    pub(in crate::engine) fn record_cooldown_end(&mut self, node: NodeId) {
        self.record(node, |walk| Decision::CooldownEnd(walk.view().cooldown_end(node)));
    }

    pub(in crate::engine) fn halt_cooldown(&mut self, compiled: &CompiledNode, seconds: &Expr) {
        if self.agent.word(compiled, word::COOLS) & ON_HALT != 0 {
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
}
