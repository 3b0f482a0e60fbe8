//! Saving and hashing all of the guards in mid-run. The side-by-side run times the calls whose cost
//! depends on what a frame has changed.

use criterion::Criterion;

use crate::workloads::guards::Guards;
use crate::{GUARDS, group, repeat};

pub fn run(criterion: &mut Criterion) {
    let group = &mut group(criterion, "state", GUARDS);
    let game = || Guards::new(GUARDS).settled();
    repeat(group, "hash_anew", game, |game| game.runtime.state_hash_with([]).unwrap());

    let saved = || {
        let game = game();
        (game.runtime.snapshot().unwrap(), game)
    };
    repeat(group, "snapshot", game, |game| game.runtime.snapshot().unwrap());
    repeat(group, "encode", saved, |(snapshot, _)| postcard::to_stdvec(snapshot).unwrap());
    repeat(group, "restore", saved, |(snapshot, game)| {
        game.runtime.restore(snapshot, std::slice::from_ref(&game.tree)).unwrap()
    });

    repeat(group, "checkpoint", game, |game| game.runtime.checkpoint().unwrap());
}
