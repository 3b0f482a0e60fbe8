//! Ronwood's own benchmarks. `benches/README.md` gives the method.

mod frame;
mod groups;
mod loading;
mod state;
mod ticking;
mod traces;
#[expect(dead_code, reason = "some of it serves only the side-by-side run")]
#[path = "../workloads/mod.rs"]
mod workloads;

use std::cell::LazyCell;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The guards of a benchmark that does not vary their number. `cargo test --benches` runs each
/// benchmark once, unoptimised, so there they are few.
const GUARDS: usize = if cfg!(debug_assertions) { 100 } else { 10_000 };

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn group<'a>(criterion: &'a mut Criterion, name: &str, elements: usize) -> Group<'a> {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(elements as u64));
    group
}

/// Times `routine` on one subject, which is not built if a filter leaves the benchmark out.
fn repeat<S, T>(
    group: &mut Group<'_>,
    name: &str,
    subject: impl FnOnce() -> S,
    mut routine: impl FnMut(&mut S) -> T,
) {
    let mut subject = LazyCell::new(subject);
    group.bench_function(name, |bencher| {
        let subject = &mut *subject;
        bencher.iter(|| routine(subject));
    });
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(20)
        .warm_up_time(std::time::Duration::from_millis(500))
        .measurement_time(std::time::Duration::from_secs(2))
        .configure_from_args();
    frame::run(&mut criterion);
    ticking::run(&mut criterion);
    groups::run(&mut criterion);
    loading::run(&mut criterion);
    traces::run(&mut criterion);
    state::run(&mut criterion);
    criterion.final_summary();
}
