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

    fn is_moving(&self, value: f32) -> bool {
        match self.rate.unwrap() {
            0.0 => value < self.min || value > self.max,
            ..0.0 => value != self.min,
            _ => value != self.max,
        }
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

    /// The places of those that act, in the order of the tree.
    fn drifts(&self) -> Vec<usize> {
        let acting = self.active.iter().filter(|(_, state)| state.drift.is_some() && state.acts());
        acting.map(|(&at, _)| at).collect()
    }

    /// A `Drift`'s state, and its key's value.
    fn drifting(&mut self, at: usize) -> (&mut Drifting, f32) {
        let drift = self.active.get_mut(&at).and_then(|state| state.drift.as_mut()).unwrap();
        let value = number(&self.keys[drift.slot]);
        (drift, value)
    }

    pub fn move_drifts(&mut self) {
        let now = self.now;
        for at in self.drifts() {
            let (drift, value) = self.drifting(at);
            if value != drift.left_at {
                drift.start = value;
            }
            let (min, max) = (f64::from(drift.min), f64::from(drift.max));
            let moved = f64::from(drift.rate.unwrap()) * ((now - drift.since) as f64 / 1e9);
            drift.left_at = (f64::from(drift.start).clamp(min, max) + moved).clamp(min, max) as f32;
            let (slot, value) = (drift.slot, drift.left_at);
            self.write(slot, value.into());
        }
    }

    /// Ends a turn.
    pub fn note_rates(&mut self) {
        let (now, mut moving) = (self.now, Vec::new());
        for at in self.drifts() {
            let Op::Drift { rate, .. } = self.tree.places[at].op else { panic!("not a Drift") };
            let rate = self.float(at, rate).unwrap_or(0.0);
            let (drift, value) = self.drifting(at);
            if drift.rate.replace(rate) != Some(rate) || value != drift.left_at {
                drift.restart(value, now);
            }
            moving.extend(drift.is_moving(value).then_some((at, drift.slot)));
        }
        let sums_steps = self.fault == Some(Fault::DriftSumsSteps);
        for at in self.drifts() {
            let (drift, value) = self.drifting(at);
            if sums_steps || moving.iter().any(|&(other, slot)| other != at && slot == drift.slot) {
                drift.restart(value, now);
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
