//! Following the agent of a trace or of a test case.

use super::{Charts, Narrator, Passage};
use crate::error::Result;
use crate::runtime::Observation;
use crate::testing::tools::{Failure, TestFile};
use crate::trace::ReplayEvent;
use crate::{Replay, Replayed};

impl Narrator {
    /// Replays a trace. After a divergence, the last passage ends at the difference.
    pub fn replay(&mut self, replay: &Replay, tell: &mut dyn FnMut(Passage)) -> Result<Replayed> {
        let mut charts = Charts::default();
        replay.run_followed(&mut |current, event| match event {
            ReplayEvent::State { seen, cause } => {
                // The trace's cause counts, and not the means by which the replay takes up a state.
                let with_cause = |seen: &Observation| {
                    let mut seen = seen.clone();
                    seen.jump = cause;
                    seen
                };
                let seen: Vec<_> = seen.iter().map(with_cause).collect();
                self.hear(current, &seen, &mut charts, tell);
            }
            ReplayEvent::Turn(seen) | ReplayEvent::End(seen) => {
                self.hear(current, seen, &mut charts, tell)
            }
            ReplayEvent::Divergence { seen, node } => {
                self.diverge(current, seen, node, &mut charts, tell)
            }
        })
    }

    /// Runs one case of a test file.
    pub fn test(
        &mut self,
        file: &TestFile,
        case: usize,
        tell: &mut dyn FnMut(Passage),
    ) -> Result<Option<Failure>> {
        let mut charts = Charts::default();
        file.run_watched(case, &mut |current, seen| self.hear(current, seen, &mut charts, tell))
    }
}
