//! Game time, in whole nanoseconds.

use std::time::Duration;

pub type Nanos = u64;

/// A deadline that no clock reaches.
pub(crate) const NEVER: Nanos = Nanos::MAX;

/// How early a deadline counts as reached. It absorbs the rounding of steps such as 1/30 s.
pub(crate) const TOLERANCE: Nanos = 100_000;

/// Where the clock stops, 292 years in.
pub(crate) const LATEST: Nanos = NEVER / 2;

#[inline]
pub fn reached(now: Nanos, deadline: Nanos) -> bool {
    now + TOLERANCE >= deadline
}

pub(crate) fn nanos(time: Duration) -> Nanos {
    time.as_nanos().try_into().unwrap_or(NEVER)
}

/// The cast makes a negative time zero, and a huge one [`NEVER`].
pub(crate) fn from_seconds(seconds: f32) -> Nanos {
    (f64::from(seconds) * 1e9).round() as Nanos
}

/// As [`from_seconds`], for a time that is added up again and again. An `f32` cannot hold 0.1, and
/// its error would add up too, so whole microseconds are taken where they give the same `f32`.
pub(super) fn period_from_seconds(seconds: f32) -> Nanos {
    let micros = (f64::from(seconds) * 1e6).round();
    if (micros / 1e6) as f32 == seconds { (micros * 1e3) as Nanos } else { from_seconds(seconds) }
}
