//! The clock of an agent whose time is scaled.

use serde::{Deserialize, Serialize};

use super::{Agent, LATEST, Listeners, NEVER, Nanos, TOLERANCE};
use crate::hash::Fnv;
use crate::value::portable;

/// It showed `shown` at the game time `since`, and has run at `scale` from then on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Clock {
    #[serde(with = "portable")]
    since: Nanos,
    #[serde(with = "portable")]
    shown: Nanos,
    /// The bits of an `f32`.
    scale: u32,
}

impl Clock {
    /// The greatest scale. At that, a clock runs for a hundred days before it stops.
    pub(crate) const FASTEST: f32 = 1000.0;

    pub(crate) fn new(since: Nanos, shown: Nanos, scale: f32) -> Self {
        Self { since, shown, scale: scale.to_bits() }
    }

    pub(crate) fn scale(self) -> f32 {
        f32::from_bits(self.scale)
    }

    pub(crate) fn is_paused(self) -> bool {
        self.scale() == 0.0
    }

    /// False only for one from a damaged file.
    pub(crate) fn is_sound(self, now: Nanos) -> bool {
        self.since <= now && self.shown <= LATEST && (0.0..=Self::FASTEST).contains(&self.scale())
    }

    /// What it shows at a game time.
    pub(crate) fn at(self, now: Nanos) -> Nanos {
        let passed = now.saturating_sub(self.since);
        let scaled = if self.scale() == 1.0 {
            passed
        } else {
            (passed as f64 * f64::from(self.scale())) as Nanos
        };
        self.shown.saturating_add(scaled).min(LATEST)
    }

    /// A deadline in game time that is met no later than `deadline` is on this clock.
    pub(crate) fn in_game_time(self, deadline: Nanos) -> Nanos {
        // Waking early is harmless, so rounding errors are made to fall on that side.
        const EARLY: f64 = 1.0 - 1e-12;
        if deadline == NEVER || self.is_paused() {
            return NEVER;
        }
        let left = deadline.saturating_sub(TOLERANCE).saturating_sub(self.shown);
        let wait = (left as f64 / f64::from(self.scale()) * EARLY) as Nanos;
        self.since.saturating_add(wait).saturating_add(TOLERANCE)
    }

    pub(crate) fn hash(self, hash: Fnv) -> Fnv {
        hash.number(self.since).number(self.shown).number(self.scale.into())
    }
}

impl Agent {
    /// `None` for one that keeps to game time.
    #[inline]
    pub(crate) fn clock(&self) -> Option<Clock> {
        self.listeners.has(Listeners::OWN_CLOCK).then(|| self.queues.as_ref()?.clock)?
    }

    pub(crate) fn set_clock(&mut self, clock: Option<Clock>) {
        self.listeners.set(Listeners::OWN_CLOCK, clock.is_some());
        if clock.is_some() || self.queues.is_some() {
            self.queues().clock = clock;
        }
    }

    /// Its time at a game time.
    #[inline]
    pub(crate) fn time(&self, now: Nanos) -> Nanos {
        self.clock().map_or(now, |clock| clock.at(now))
    }

    #[inline]
    pub(crate) fn is_paused(&self) -> bool {
        self.clock().is_some_and(Clock::is_paused)
    }
}
