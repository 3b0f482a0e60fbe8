//! Bounds on how a cost grows with the input, for any test target that includes this folder.
//!
//! A search or a comparison allocates nothing, so the bytes allocated are only half of a cost. The
//! other half is the number of instructions, which valgrind counts if `RONWOOD_COUNT_INSTRUCTIONS`
//! is set. `.ci/cost` does that for every test with `cost` in its name.

pub mod heap;

use std::process::{Command, exit};
use std::{env, fs, thread};

const GROWTH: usize = 4;
/// For an input of [`GROWTH`] times the size. Sorting stays below it; a quadratic cost nears 16.
const ALLOWED_RATIO: f64 = 5.5;
/// Set in the process that valgrind runs, to the size of its input.
const SIZE_VARIABLE: &str = "RONWOOD_COST_SIZE";

/// Marks the part of a test whose cost counts.
#[derive(Default)]
pub struct Meter {
    allocated: usize,
}

impl Meter {
    pub fn measure<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (mut work, mut result) = (Some(work), None);
        let mut once = || result = work.take().map(|work| work());
        self.allocated += heap::count(|| counted_by_valgrind(&mut once)).allocated;
        result.unwrap()
    }
}

#[inline(never)]
fn counted_by_valgrind(work: &mut dyn FnMut()) {
    work();
}

/// Runs `test` with `size` and with a larger size, and fails if what it measures grows much faster
/// than the size. A test calls this once, on its own thread.
#[track_caller]
pub fn assert_linear(size: usize, test: impl Fn(usize, &mut Meter)) {
    if let Ok(size) = env::var(SIZE_VARIABLE) {
        test(size.parse().unwrap(), &mut Meter::default());
        exit(0);
    }
    assert_growth("bytes allocated", size, |size| {
        let mut meter = Meter::default();
        test(size, &mut meter);
        meter.allocated
    });
    if env::var_os("RONWOOD_COUNT_INSTRUCTIONS").is_some() {
        assert_growth("instructions", size, instructions);
    }
}

#[track_caller]
fn assert_growth(unit: &str, size: usize, cost: impl Fn(usize) -> usize) {
    let (small, large) = (cost(size), cost(GROWTH * size));
    let report = format!("{small} {unit} at size {size}, and {large} at {GROWTH} times that");
    println!("{report}");
    assert!(large as f64 <= small as f64 * ALLOWED_RATIO, "the cost grows too fast: {report}");
}

/// Runs the current test again, under valgrind.
fn instructions(size: usize) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let profile = folder.path().join("profile");
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*counted_by_valgrind*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe().unwrap())
        .args(["--include-ignored", "--exact", thread::current().name().unwrap()])
        .env(SIZE_VARIABLE, size.to_string())
        .output()
        .expect("cannot run valgrind");
    assert!(output.status.success(), "{output:?}");
    let profile = fs::read_to_string(profile).unwrap();
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: ")).unwrap();
    let total = total.parse().unwrap();
    assert!(total > 0, "the test measures nothing");
    total
}
