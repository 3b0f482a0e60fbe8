//! A test file, then optionally `tree.ron`. Under `cfg(fuzzing)` a case has few ticks.
#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use ronwood::tools::KnownTasks;
use ronwood_fuzz::{folder, shown};
use ronwood_tools::coverage::run_counted;

static TASKS: LazyLock<KnownTasks> = LazyLock::new(KnownTasks::default);

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if folder::strays(input) {
        return;
    }
    let path = folder::write(input, ["case.test.ron", "tree.ron"]);
    let (ran, _) = run_counted(&path, &TASKS, "");
    for failure in shown(ran).iter().flat_map(|ran| &ran.failures) {
        black_box(failure.to_string());
    }
});
