//! A trace, replayed on its own copy of the tree and explained. If `tree.ron` follows, it is also
//! replayed on that. Under `cfg(fuzzing)` a `Quiet` line has few ticks.
#![no_main]

use std::hint::black_box;

use ronwood::Replay;
use ronwood_fuzz::{folder, game, shown};
use ronwood_tools::explain::{Explainer, TickReport};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let replay = Replay::new(folder::write(input, ["case.trace.ron", "tree.ron"]));
    let tell = &mut |report: TickReport| drop(black_box(report.headlines().collect::<Vec<_>>()));
    shown(Explainer::default().replay(&replay.clone().recorded(), tell));
    if input.contains(&folder::SEPARATOR) && !folder::strays(input) {
        shown(replay.tree(folder::path("tree.ron")).tasks(game::signatures()).partial().run());
    }
});
