//! The state of a running `Drift`.

use super::{Agent, CompiledNode, Nanos, Plan, Tree, word};
use crate::expr::KeyId;
use crate::model::NodeId;

/// The key is `start + rate * (now - origin)`, from `min` to `max`. After a turn, `rate` is the sum
/// of all that drift the key.
#[derive(Clone, Copy)]
pub(super) struct DriftState {
    pub origin: Nanos,
    pub start: f32,
    pub rate: f32,
    pub min: f32,
    pub max: f32,
    /// The key as this last left it. Any other value is someone else's write.
    pub last: f32,
}

impl DriftState {
    /// `word` gives each of the node's words.
    pub(super) fn from_words(word: impl Fn(u32) -> u64) -> Self {
        let [start, rate, min, max, last] =
            [word::START, word::RATE, word::MIN, word::MAX, word::LAST]
                .map(|index| f32::from_bits(word(index) as u32));
        Self { origin: word(word::ORIGIN), start, rate, min, max, last }
    }

    pub(super) fn load(agent: &Agent, compiled: &CompiledNode) -> Self {
        Self::from_words(|index| agent.word(compiled, index))
    }

    pub(super) fn store(self, agent: &mut Agent, compiled: &CompiledNode) {
        let Self { origin, start, rate, min, max, last } = self;
        agent.set_word(compiled, word::ORIGIN, origin);
        let numbers = [
            (word::START, start),
            (word::RATE, rate),
            (word::MIN, min),
            (word::MAX, max),
            (word::LAST, last),
        ];
        for (index, number) in numbers {
            agent.set_word(compiled, index, number.to_bits().into());
        }
    }

    /// False only for a state from a damaged file.
    pub(super) fn is_sound(self) -> bool {
        let numbers = [self.start, self.rate, self.min, self.max, self.last];
        numbers.iter().all(|number| number.is_finite()) && self.min <= self.max
    }

    pub(super) fn restarted(self, value: f32, now: Nanos) -> Self {
        Self { origin: now, start: value, last: value, ..self }
    }

    pub(super) fn value_at(self, now: Nanos) -> f32 {
        let seconds = now.wrapping_sub(self.origin) as f64 / 1e9;
        let start = f64::from(self.start.clamp(self.min, self.max));
        (start + f64::from(self.rate) * seconds).clamp(self.min.into(), self.max.into()) as f32
    }

    /// Whether time alone would change the key.
    pub(super) fn is_moving(self) -> bool {
        let Self { rate, min, max, last, .. } = self;
        !(min..=max).contains(&last) || rate > 0.0 && last < max || rate < 0.0 && last > min
    }
}

impl Agent {
    pub(super) fn drifting_key(&self, plan: &Plan, key: KeyId) -> f32 {
        self.memory.key_f32(plan.slots[key as usize].at)
    }

    /// Whether the `Drift` at `node` is moving its key, or could.
    pub(super) fn is_drifting(&self, plan: &Plan, node: NodeId) -> bool {
        self.is_running(node) && super::AgentView::new(self, plan, 0).is_active(node)
    }

    /// For after a key has been changed between turns. Returns whether a `Drift` now counts from `now`.
    #[inline]
    pub(crate) fn restart_drifts(&mut self, tree: &Tree, now: Nanos) -> bool {
        let (plan, mut restarted) = (tree.plan(), false);
        for &(key, node) in &plan.drifts {
            if self.is_drifting(plan, node) {
                let compiled = &plan.nodes[node as usize];
                let (state, value) =
                    (DriftState::load(self, compiled), self.drifting_key(plan, key));
                if value != state.last {
                    state.restarted(value, now).store(self, compiled);
                    restarted = true;
                }
            }
        }
        restarted
    }
}
