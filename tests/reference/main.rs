//! Seeded random trees and scripts, run on the engine and on a plain interpreter of the language.
//!
//! A failure prints its seed and the smallest tree and script that still fail. For a longer search,
//! or to run one seed again:
//!
//! ```text
//! RONWOOD_SEEDS=50000 cargo test --release --test reference plain_walk
//! RONWOOD_SEEDS=5000 cargo test --release --test reference group
//! RONWOOD_SEEDS=500 cargo test --release --test reference
//! RONWOOD_FIRST_SEED=1234 RONWOOD_SEEDS=1 cargo test --test reference
//! ```

mod ast;
mod dice;
mod edit;
mod engine;
mod explain;
mod generate;
mod group;
mod host;
mod print;
mod reload;
mod search;
mod seen;
mod tape;
mod tasks;
mod trace;
mod truth;
mod unnoticed;
mod verdict;
mod walk;
