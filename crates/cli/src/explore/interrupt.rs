//! Ctrl+C, which ends a search and keeps what it has found.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

use crate::exit::Stop;

pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// From now on the first press is noted, and the second ends the process.
    pub fn catch() -> Result<Self, Stop> {
        let pressed = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, pressed.clone())
            .and_then(|_| flag::register(SIGINT, pressed.clone()))
            .map_err(|cause| Stop::Problem(format!("cannot catch Ctrl+C: {cause}")))?;
        Ok(Self(pressed))
    }

    pub fn is_pressed(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Ends the process as the signal would have, so that a script does not take it for a pass.
    pub fn exit_if_pressed(&self) {
        if self.is_pressed() {
            // It fails only for an unknown signal.
            let _ = low_level::emulate_default_handler(SIGINT);
        }
    }
}
