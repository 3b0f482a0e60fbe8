//! Tries a property on many seeds, and shrinks the case on which it fails.

use std::fmt::Write;
use std::panic::{self, AssertUnwindSafe};

use crate::edit::{nth, simpler};
use crate::generate::{Case, Step};
use crate::host::Loaded;
use crate::print;

/// Where in a script a property failed, and how.
pub struct Failure {
    pub step: usize,
    pub what: String,
}

pub type Verdict = Result<(), Failure>;

pub fn ensure(step: usize, problem: Option<String>) -> Verdict {
    problem.map_or(Ok(()), |what| Err(Failure { step, what }))
}

pub fn cases(usual: u64) -> impl Iterator<Item = Case> {
    seeds(usual).map(Case::new)
}

pub fn groups(usual: u64) -> impl Iterator<Item = Case> {
    seeds(usual).map(Case::group)
}

/// Whether the seeds are the usual ones, which are known to reach what a test is about.
pub fn is_usual_run() -> bool {
    ["RONWOOD_SEEDS", "RONWOOD_FIRST_SEED"].iter().all(|name| std::env::var_os(name).is_none())
}

/// `usual` seeds, or as many as `RONWOOD_SEEDS` says, starting at `RONWOOD_FIRST_SEED`.
pub fn seeds(usual: u64) -> impl Iterator<Item = u64> {
    let number = |name| {
        let text = std::env::var(name).ok()?;
        Some(text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number, not {text:?}")))
    };
    let first = number("RONWOOD_FIRST_SEED").unwrap_or(0);
    first..first + number("RONWOOD_SEEDS").unwrap_or(usual)
}

/// Panics with the smallest failing case that can be found.
pub fn for_all(cases: impl Iterator<Item = Case>, mut property: impl FnMut(&Case) -> Verdict) {
    for case in cases {
        if let Err(failure) = guarded(&case, &mut property) {
            panic!("{}", report(case, failure, property));
        }
    }
}

fn guarded(case: &Case, property: &mut impl FnMut(&Case) -> Verdict) -> Verdict {
    panic::catch_unwind(AssertUnwindSafe(|| property(case))).unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(Failure { step: case.script.len(), what: format!("a panic: {message}") })
    })
}

pub fn report(case: Case, failure: Failure, property: impl FnMut(&Case) -> Verdict) -> String {
    let mut smallest = Shrinker { case, failure, property };
    let trees = 0..smallest.case.programs.len();
    while trees.clone().filter(|&tree| smallest.drop_nodes(tree)).count()
        + usize::from(smallest.drop_steps())
        > 0
    {}
    let Shrinker { case, failure, .. } = smallest;
    let steps = &case.script[..case.script.len().min(failure.step + 1)];
    let tick = steps.iter().filter(|step| step.is_tick()).count();
    let mut text = format!("seed {} fails at tick {tick}, after shrinking, on ", case.seed);
    writeln!(text, "{}\n", failure.what).unwrap();
    for (name, source) in case.programs.iter().flat_map(|program| print::files(program, case.seed))
    {
        writeln!(text, "// {name}\n{source}").unwrap();
    }
    steps.iter().for_each(|step| writeln!(text, "{step:?}").unwrap());
    text
}

struct Shrinker<P> {
    case: Case,
    failure: Failure,
    property: P,
}

impl<P: FnMut(&Case) -> Verdict> Shrinker<P> {
    fn adopt(&mut self, smaller: Case) -> bool {
        let loads = Loaded::all(&smaller.programs, smaller.seed).is_ok();
        let Some(Err(failure)) = loads.then(|| guarded(&smaller, &mut self.property)) else {
            return false;
        };
        (self.case, self.failure) = (smaller, failure);
        self.case.script.truncate(self.failure.step + 1);
        true
    }

    fn drop_nodes(&mut self, tree: usize) -> bool {
        let (mut index, mut shrank) = (0, false);
        while let Some(node) = nth(&mut self.case.programs[tree], index) {
            let adopted = simpler(node).into_iter().any(|node| {
                let mut smaller = self.case.clone();
                *nth(&mut smaller.programs[tree], index).unwrap() = node;
                self.adopt(smaller)
            });
            shrank |= adopted;
            index += usize::from(!adopted);
        }
        shrank
    }

    fn drop_steps(&mut self) -> bool {
        let before = self.case.script.len();
        for index in (0..before).rev() {
            if index >= self.case.script.len() {
                continue;
            }
            let mut smaller = self.case.clone();
            let dropped = smaller.script.remove(index);
            // If the tick's time matters, the next tick can take it on.
            if !self.adopt(smaller.clone())
                && let (Step::Tick(lost), Some(Step::Tick(next))) =
                    (dropped, smaller.script.get_mut(index))
            {
                *next += lost;
                self.adopt(smaller);
            }
        }
        self.case.script.len() < before
    }
}
