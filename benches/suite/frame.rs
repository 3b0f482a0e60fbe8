//! What a whole frame costs: writing senses, the tick, and reading states.

use criterion::Criterion;

use crate::workloads::frame::{Game, Ronwood, SETTLED};
use crate::{GUARDS, group, repeat};

pub fn run(criterion: &mut Criterion) {
    let group = &mut group(criterion, "frame", GUARDS);
    let single = || Game::new(GUARDS, Ronwood::with_single_calls).after(SETTLED);
    let bulk = || Game::new(GUARDS, Ronwood::with_bulk_calls).after(SETTLED);
    repeat(group, "single_calls", single, Game::frame);
    repeat(group, "bulk_calls", bulk, Game::frame);
}
