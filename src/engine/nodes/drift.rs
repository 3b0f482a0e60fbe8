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
        for drifts in self.plan.drifts.chunk_by(|a, b| a.0 == b.0) {
            let Some((node, joint)) = self.joint_drift(drifts) else { continue };
            let (key, value) = (drifts[0].0, joint.value_at(self.now));
            // A needless turn must not even turn -0.0 into 0.0.
            if value != joint.last {
                self.update_drifts(drifts, |_, _, state| state.last = value);
                self.write(node, key, Value::Float(value));
            }
        }
    }

    #[inline(never)]
    pub(in crate::engine) fn read_rates(&mut self) {
        let plan = self.plan;
        for drifts in plan.drifts.chunk_by(|a, b| a.0 == b.0) {
            let Some((_, mut joint)) = self.joint_drift(drifts) else { continue };
            let (key, mut sum) = (drifts[0].0, 0.0);
            let value = self.agent.drifting_key(plan, key);
            let mut is_on_course = joint.value_at(self.now) == value;
            self.update_drifts(drifts, |walk, rate, state| {
                sum += f64::from(walk.number(rate).unwrap_or(0.0));
                is_on_course &= (state.origin, state.start, state.rate, state.last)
                    == (joint.origin, joint.start, joint.rate, value);
            });
            let rate = (sum as f32).clamp(f32::MIN, f32::MAX);
            if !is_on_course || rate != joint.rate {
                let now = self.now;
                let restart = |state: &mut DriftState| {
                    *state = DriftState { rate, ..state.restarted(value, now) }
                };
                self.update_drifts(drifts, |_, _, state| restart(state));
                restart(&mut joint);
            }
            self.agent.wake.watch |= key_bit(key);
            if joint.is_moving() {
                self.agent.wake.poll = Poll::WALK;
            }
        }
    }

    /// Those of one key's `drifts` that are at work act as one: the first, within the bounds of all.
    fn joint_drift(&self, drifts: &[(KeyId, NodeId)]) -> Option<(NodeId, DriftState)> {
        let at_work = drifts.iter().filter(|it| self.agent.is_drifting(self.plan, it.1));
        let states =
            at_work.map(|&(_, node)| (node, DriftState::load(self.agent, self.compiled(node))));
        let (node, joint) = states.reduce(|(node, first), (_, next)| {
            let min = if next.min > first.min { next.min } else { first.min };
            let max = if next.max < first.max { next.max } else { first.max };
            (node, DriftState { min, max, ..first })
        })?;
        Some((
            node,
            if joint.max < joint.min { DriftState { max: joint.min, ..joint } } else { joint },
        ))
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
