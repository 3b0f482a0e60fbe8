//! Work that is too dear for every frame.

use std::time::Duration;

use crate::stopwatch::Stopwatch;

/// A frame that is longer counts as several.
const LONG_FRAME: Duration = Duration::from_millis(20);

/// It is due in the first frame, and then once in `FRAMES`.
#[derive(Default)]
pub(super) struct Pace<const FRAMES: u32>(Option<(u32, Stopwatch)>);

impl<const FRAMES: u32> Pace<FRAMES> {
    #[inline]
    pub(super) fn is_due(&mut self) -> bool {
        if let Some((frames, since)) = &mut self.0 {
            *frames += 1;
            if *frames < FRAMES && since.elapsed() < LONG_FRAME * FRAMES {
                return false;
            }
        }
        self.0 = Some((0, Stopwatch::start()));
        true
    }
}
