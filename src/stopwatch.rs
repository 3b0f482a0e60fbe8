//! The wall clock, for profiles and for watching files. No agent can see it.

use std::time::{Duration, Instant};

/// On wasm without an operating system there is no clock, and it stays at zero.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch(Option<Instant>);

impl Stopwatch {
    #[expect(clippy::disallowed_methods, reason = "it is called only where there is a clock")]
    pub(crate) fn start() -> Self {
        Self((!cfg!(all(target_family = "wasm", target_os = "unknown"))).then(Instant::now))
    }

    pub(crate) fn elapsed(self) -> Duration {
        self.0.zip(Self::start().0).map_or(Duration::ZERO, |(start, now)| now - start)
    }
}
