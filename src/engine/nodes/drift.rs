//! `Drift`, which does its work as a turn begins and ends.

use crate::engine::drift::DriftState;
use crate::engine::walk::Outcome;
use crate::engine::{Cause, CompiledNode, Poll, Walk, key_bit};
use crate::expr::{Expr, KeyId};
use crate::model::{NodeId, Op};
use crate::value::Value;

impl Walk<'_> {
    #[inline(never)]
    pub(in crate::engine) fn drift(
        &mut self,
        node: NodeId,
        compiled: &CompiledNode,
        fresh: bool,
        key: KeyId,
        [rate, min, max]: [&Expr; 3],
    ) -> Outcome {
        if fresh {
            let (rate, min, max) = (self.number(rate)?, self.number(min)?, self.number(max)?);
            if min > max {
                return Err(Cause::OutOfRange);
            }
            let start = self.agent.drifting_key(self.plan, key);
            DriftState { origin: self.now, start, rate, min, max, last: start }
                .store(self.agent, compiled);
        } else if self.is_dirty(compiled.watch)
            && let Err(cause) = self.argument(rate)
        {
            return self.give_up(node, compiled, cause);
        }
        Ok(self.tick(compiled.children[0]))
    }

    #[inline(never)]
    pub(in crate::engine) fn move_drifting_keys(&mut self) {
        let plan = self.plan;
        for &(key, node) in &plan.drifts {
            if !self.agent.is_drifting(plan, node) {
                continue;
            }
            let (compiled, before) = (self.compiled(node), self.agent.drifting_key(plan, key));
            let mut state = DriftState::load(self.agent, compiled);
            // An earlier `Drift` has just moved the key. Then this one counts from the last turn.
            if before != state.last {
                state.start = before;
            }
            let value = state.value_at(self.now);
            // A needless turn must not even turn -0.0 into 0.0.
            if value != state.last {
                state.last = value;
            }
            state.store(self.agent, compiled);
            if value != before {
                self.write(node, key, Value::Float(value));
            }
        }
    }

    #[inline(never)]
    pub(in crate::engine) fn read_rates(&mut self) {
        let plan = self.plan;
        for drifts in plan.drifts.chunk_by(|a, b| a.0 == b.0) {
            let (key, mut moving) = (drifts[0].0, 0);
            let value = self.agent.drifting_key(plan, key);
            self.update_drifts(drifts, |walk, rate, state| {
                let rate = walk.number(rate).unwrap_or(0.0);
                if rate != state.rate || value != state.last {
                    *state = DriftState { rate, ..state.restarted(value, walk.now) };
                }
                moving += usize::from(state.is_moving());
                walk.agent.wake.watch |= key_bit(key);
            });
            if moving > 0 {
                self.agent.wake.poll = Poll::WALK;
            }
            if moving > 0 && drifts.len() > 1 {
                self.update_drifts(drifts, |walk, _, state| {
                    if moving > usize::from(state.is_moving()) {
                        *state = state.restarted(value, walk.now);
                    }
                });
            }
        }
    }

    /// Calls `update` with the rate and the state of each of `drifts` that is at work.
    fn update_drifts(
        &mut self,
        drifts: &[(KeyId, NodeId)],
        mut update: impl FnMut(&mut Self, &Expr, &mut DriftState),
    ) {
        for &(_, node) in drifts {
            let compiled = self.compiled(node);
            if let Op::Drift { rate, .. } = &compiled.op
                && self.agent.is_drifting(self.plan, node)
            {
                let mut state = DriftState::load(self.agent, compiled);
                update(self, rate, &mut state);
                state.store(self.agent, compiled);
            }
        }
    }
}
