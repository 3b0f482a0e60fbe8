//! Work that is too dear for every frame.

use std::time::Duration;

use crate::stopwatch::Stopwatch;

const FRAMES: u32 = 8;
const PERIOD: Duration = Duration::from_millis(150);

/// It is due in the first frame, and then in every eighth, or sooner where frames are slow.
#[derive(Default)]
pub(super) struct Pace(Option<(u32, Stopwatch)>);

impl Pace {
    #[inline]
    pub(super) fn is_due(&mut self) -> bool {
        if let Some((frames, since)) = &mut self.0 {
            *frames += 1;
            if *frames < FRAMES && since.elapsed() < PERIOD {
                return false;
            }
        }
        self.0 = Some((0, Stopwatch::start()));
        true
    }
}
