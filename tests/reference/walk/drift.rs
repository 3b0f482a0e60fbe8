//! `Drift`.

use ronwood::Status;

use super::Fault;
use super::agent::{Active, Agent};
use super::eval::number;
use crate::ast::Op;

#[derive(Clone)]
pub struct Drifting {
    slot: usize,
    min: f32,
    max: f32,
    /// `None` until the end of its first tick.
    rate: Option<f32>,
    start: f32,
    pub since: u64,
    /// What the key holds unless something else has changed it.
    left_at: f32,
}

impl Drifting {
    fn restart(&mut self, value: f32, now: u64) {
        (self.start, self.left_at, self.since) = (value, value, now);
    }
}

impl Agent<'_> {
    pub fn drift(&mut self, at: usize, state: &mut Active) -> Option<Status> {
        let place = &self.tree.places[at];
        let Op::Drift { key, rate, min, max } = place.op else { panic!("not a Drift") };
        self.float(at, rate)?;
        if state.drift.is_none() {
            let (min, max) = (self.float(at, min)?, self.float(at, max)?);
            let slot = self.tree.slot(place.scope, key);
            let drift = Drifting { slot, min, max, rate: None, start: 0.0, since: 0, left_at: 0.0 };
            state.drift = Some((min <= max).then_some(drift)?);
        }
        Some(self.tick(place.children[0]))
    }

    /// For each key, the places of those that act on it, in the order of the tree.
    fn drifts(&self) -> Vec<Vec<usize>> {
        let mut by_slot = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (&at, state) in self.active.iter().filter(|(_, state)| state.acts()) {
            state.drift.iter().for_each(|drift| by_slot.entry(drift.slot).or_default().push(at));
        }
        by_slot.into_values().collect()
    }

    /// Where they have taken their key by now.
    fn course(&mut self, places: &[usize]) -> f32 {
        let all: Vec<_> = places.iter().map(|&at| self.drifting(at).0.clone()).collect();
        let min = f64::from(all.iter().map(|it| it.min).reduce(f32::max).unwrap());
        let max = f64::from(all.iter().map(|it| it.max).reduce(f32::min).unwrap()).max(min);
        let moved =
            f64::from(all[0].rate.unwrap_or(0.0)) * ((self.now - all[0].since) as f64 / 1e9);
        (f64::from(all[0].start).clamp(min, max) + moved).clamp(min, max) as f32
    }

    /// A `Drift`'s state, and its key's value.
    fn drifting(&mut self, at: usize) -> (&mut Drifting, f32) {
        let drift = self.active.get_mut(&at).and_then(|state| state.drift.as_mut()).unwrap();
        let value = number(&self.keys[drift.slot]);
        (drift, value)
    }

    pub fn move_drifts(&mut self) {
        for places in self.drifts() {
            let value = self.course(&places);
            places.iter().for_each(|&at| self.drifting(at).0.left_at = value);
            let slot = self.drifting(places[0]).0.slot;
            self.write(slot, value.into());
        }
    }

    /// Ends a turn.
    pub fn note_rates(&mut self) {
        let now = self.now;
        for places in self.drifts() {
            let rate = |&at: &usize| {
                let Op::Drift { rate, .. } = self.tree.places[at].op else { panic!("not a Drift") };
                f64::from(self.float(at, rate).unwrap_or(0.0))
            };
            let rate =
                Some((places.iter().map(rate).sum::<f64>() as f32).clamp(f32::MIN, f32::MAX));
            let (first, value) = self.drifting(places[0]);
            let expected = (rate, first.since, first.start, value);
            let has_changed = places.iter().any(|&at| {
                let drift = self.drifting(at).0;
                (drift.rate, drift.since, drift.start, drift.left_at) != expected
            });
            if has_changed
                || self.course(&places) != value
                || self.fault == Some(Fault::DriftSumsSteps)
            {
                for &at in &places {
                    let drift = self.drifting(at).0;
                    drift.rate = rate;
                    drift.restart(value, now);
                }
            }
        }
    }

    /// After a write between turns.
    pub fn restart_drifts(&mut self, slot: usize) {
        for state in self.active.values_mut() {
            if let Some(drift) = state.drift.as_mut().filter(|drift| drift.slot == slot) {
                let now = state.aside.map_or(self.now, |aside| aside.since);
                drift.restart(number(&self.keys[slot]), now);
            }
        }
    }
}
