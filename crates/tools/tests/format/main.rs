//! The formatter.

#[path = "../../../../tests/cost/mod.rs"]
#[allow(dead_code)]
mod cost;
mod limits;
mod random;
#[path = "../analysis/samples.rs"]
#[allow(dead_code)]
mod samples;
mod saving;
mod style;

#[track_caller]
fn formatted(text: &str) -> String {
    ronwood_tools::format::format("t.ron", text).unwrap_or_else(|error| panic!("{text:?}\n{error}"))
}
