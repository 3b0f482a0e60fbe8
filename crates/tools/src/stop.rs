//! Ending a run from its observer, which has no other way to do so.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

struct Stop;

/// Gives `work` a function to call often. That unwinds out of it once `must_stop` answers true, and
/// the result is then `None`.
pub fn stoppable<T>(must_stop: &dyn Fn() -> bool, work: impl FnOnce(&dyn Fn()) -> T) -> Option<T> {
    let check = || {
        if must_stop() {
            resume_unwind(Box::new(Stop))
        }
    };
    match catch_unwind(AssertUnwindSafe(|| work(&check))) {
        Ok(result) => Some(result),
        Err(cause) if cause.is::<Stop>() => None,
        Err(cause) => resume_unwind(cause),
    }
}
