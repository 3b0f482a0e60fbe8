//! The engine against the plain walk.

use std::collections::BTreeSet;

use crate::generate::Case;
use crate::host::Host;
use crate::search::{Failure, Verdict, cases, ensure, for_all, groups, is_usual_run, report};
use crate::walk::Outcome::{self, Failed, Halted, Revoked, SetAside, Succeeded, WoundDown};
use crate::walk::{Expanded, Fault, Walk};

/// What the cases exercised, to show that their agreeing means something.
#[derive(Default)]
struct Reach {
    outcomes: BTreeSet<(String, Outcome)>,
    agent_ticks: usize,
    asleep: usize,
    wide_trees: usize,
}

fn compare(case: &Case, fault: Option<Fault>, reach: &mut Reach) -> Verdict {
    let mut host = Host::new(&case.programs, case.seed)
        .map_err(|error| Failure { step: 0, what: format!("loading:\n{error}") })?;
    let trees: Vec<_> = case.programs.iter().map(Expanded::new).collect();
    let mut walk = Walk::new(&trees, fault);
    // The engine takes other paths when it is watched.
    host.runtime.set_profiling(case.seed % 8 == 3);
    for (index, step) in case.script.iter().enumerate() {
        if let Some(first) = host.agents.first().filter(|_| case.seed % 8 == 5) {
            host.runtime.observe(first.id, index % 16 < 12).ok();
        }
        let (expected, actual) = (walk.step(step), host.step(step));
        ensure(index, expected.difference(&actual, &case.programs))?;
        if step.is_tick() {
            let alive = actual.agents.iter().flatten().count();
            reach.agent_ticks += alive;
            reach.asleep += alive.saturating_sub(host.runtime.awake());
        }
    }
    reach.outcomes.extend(walk.outcomes());
    reach.wide_trees += usize::from(case.programs[0].keys().count() > 64);
    Ok(())
}

/// Every node, with the ways in which it can stop.
const ENDINGS: [(&[Outcome], &str); 9] = [
    (
        &[Succeeded, Failed, Halted],
        "Sequence Selector MemorySequence Priority ReactiveSequence ReactiveSelector Parallel Race \
         If Switch RandomSelector Utility When Commit Watch Invert Repeat Retry ForEach Timeout \
         Cooldown Once Service Finally Branch Subtree Wait Task Outro Pause Drift Claim Given",
    ),
    (&[Succeeded, Failed], "Check Chance Set Push Remove Emit Each Roll Tell"),
    (&[Succeeded, Halted], "AlwaysSucceed WaitUntil Yield"),
    (&[Failed, Halted], "AlwaysFail"),
    (&[Succeeded], "Success Clear Log"),
    (&[Failed], "Failure"),
    (&[Halted], "Forever Idle"),
    (
        &[SetAside, WoundDown],
        "Sequence MemorySequence Priority ReactiveSequence ReactiveSelector Parallel Race Switch \
         Utility When Commit Watch Forever Timeout Cooldown Once Service Finally Outro Pause \
         Drift Claim",
    ),
    (&[Revoked], "Claim"),
];

#[test]
fn the_engine_cannot_be_told_from_the_plain_walk() {
    let mut reach = Reach::default();
    for_all(cases(800), |case| compare(case, None, &mut reach));

    if !is_usual_run() {
        return;
    }
    let reached: BTreeSet<String> =
        reach.outcomes.iter().map(|(node, way)| format!("{node} {way:?}")).collect();
    let mut missing = Vec::new();
    for (ways, nodes) in ENDINGS {
        for node in nodes.split_whitespace() {
            missing.extend(ways.iter().map(|way| format!("{node} {way:?}")));
        }
    }
    missing.retain(|ending| !reached.contains(ending));
    assert!(missing.is_empty(), "no case reached {missing:?}");
    assert!(reach.asleep * 3 > reach.agent_ticks, "{} of {}", reach.asleep, reach.agent_ticks);
    assert!(reach.wide_trees > 20);
}

#[test]
fn groups_of_agents_settle_as_they_do_in_the_plain_walk() {
    for_all(groups(40), |case| compare(case, None, &mut Reach::default()));
}

#[test]
fn more_agents_than_a_word_has_bits_wake_as_each_would_alone() {
    let crowds = cases(1).chain(groups(1)).map(|case| case.crowded(70));
    for_all(crowds, |case| compare(case, None, &mut Reach::default()));
}

fn first_caught(fault: Fault, case: fn(u64) -> Case) -> Option<(Case, Failure)> {
    (0..600).map(case).find_map(|case| {
        let failure = compare(&case, Some(fault), &mut Reach::default()).err()?;
        Some((case, failure))
    })
}

#[test]
fn a_walk_with_one_mistake_is_caught() {
    for fault in [
        Fault::HaltsRightToLeft,
        Fault::SubtreesRemember,
        Fault::DeadlinesAreExact,
        Fault::MissesAGateClosing,
        Fault::InputsWakeNoTask,
        Fault::TimersRunInAPause,
        Fault::ExitsRunInAPause,
        Fault::DriftSumsSteps,
    ] {
        assert!(first_caught(fault, Case::new).is_some(), "{fault:?} went unnoticed");
    }
    for fault in [Fault::ServesTheYoungestFirst, Fault::SettlesInTheOrderOfTurns] {
        assert!(first_caught(fault, Case::group).is_some(), "{fault:?} went unnoticed");
    }
}

#[test]
fn a_mismatch_is_reported_with_its_seed_its_tick_and_a_small_tree() {
    let fault = Fault::InputsWakeNoTask;
    let (case, failure) = first_caught(fault, Case::basic).unwrap();
    let seed = case.seed;
    let text = report(case, failure, |case| compare(case, Some(fault), &mut Reach::default()));
    assert!(text.starts_with(&format!("seed {seed} fails at tick ")), "{text}");
    assert!(text.contains("phase: Update") && text.contains("// main.ron\n"), "{text}");
    assert!(text.lines().count() < 50, "{text}");
}

#[test]
fn the_mismatches_once_found_stay_mended() {
    ronwood::testing::run(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/reference/cases")).unwrap();
}
