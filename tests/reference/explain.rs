//! Explanations against what the agents of random trees really did.

use ronwood::tools::all_observations;
use ronwood_tools::explain::{Note, Topic, Transition};

use crate::generate::{Case, Step};
use crate::host::Host;
use crate::search::{Failure, Verdict, cases, for_all, seeds};
use crate::truth::Checker;

/// Gives the number of sentences that it checked.
fn explain(case: &Case, tamper: &mut dyn FnMut(&mut Note)) -> Result<usize, Failure> {
    let mut host = Host::with_budget(case);
    let mut checkers: Vec<Checker> = Vec::new();
    let mut mark = None;
    for (step, action) in case.script.iter().enumerate() {
        host.step(action);
        // Some runs go back now and then.
        match step % 24 {
            12 if case.seed % 3 == 1 => mark = Some(host.mark()),
            20 => mark.take().into_iter().for_each(|mark| host.roll_back(mark)),
            _ => {}
        }
        checkers.resize_with(host.agents.len(), Checker::default);
        // Some records begin in mid-run.
        let is_observed = case.seed % 4 != 3 || step >= case.script.len() / 3;
        for handle in host.agents.iter().filter(|_| is_observed) {
            host.runtime.observe(handle.id, true).ok();
        }
        for observation in all_observations(&mut host.runtime) {
            let agent = host.agents.iter().position(|handle| handle.id == observation.agent());
            agent.into_iter().for_each(|agent| checkers[agent].observed.push(observation.clone()));
        }
        let has_ticked = action.is_tick() || matches!(action, Step::Turn { .. });
        for (checker, handle) in checkers.iter_mut().zip(&host.agents) {
            if has_ticked && is_observed {
                checker
                    .check(&host.runtime, handle.id, tamper)
                    .map_err(|what| Failure { step, what })?;
            }
        }
    }
    Ok(checkers.iter().map(|checker| checker.sentences).sum())
}

fn is_truthful(case: &Case) -> Verdict {
    explain(case, &mut |_| {}).map(drop)
}

#[test]
fn every_sentence_about_a_random_tree_is_true() {
    for_all(cases(40), is_truthful);
    assert!(explain(&Case::new(0), &mut |_| {}).is_ok_and(|sentences| sentences > 100));
}

#[test]
fn every_sentence_is_true_across_reloads() {
    for_all(cases(20).map(Case::with_reloads), is_truthful);
}

#[test]
fn every_sentence_about_a_random_group_is_true() {
    for_all(seeds(10).map(Case::group).map(Case::with_restores), is_truthful);
}

/// Finds a case in which the checker refuses `lie` in place of `truth`.
#[track_caller]
fn is_refused(case: fn(u64) -> Case, concerns: fn(Topic) -> bool, truth: &str, lie: &str) {
    let tamper = &mut |note: &mut Note| {
        if concerns(note.topic) {
            note.text = note.text.replace(truth, lie).into();
        }
    };
    let refusal = (0..60).find_map(|seed| explain(&case(seed), tamper).err());
    assert!(refusal.is_some_and(|it| it.what.contains(lie)), "{lie:?} went unnoticed");
}

#[test]
fn a_false_sentence_about_a_pause_an_exit_or_a_claim_is_refused() {
    let is_event: fn(Topic) -> bool = |topic| matches!(topic, Topic::Did(..));
    let is_wait: fn(Topic) -> bool = |topic| matches!(topic, Topic::Wait(..));
    for (concerns, truth, lie) in [
        (is_event, "which paused", "which resumed"),
        (is_event, "that it had been in since ", "that it had been in since 1"),
        (is_event, "the pool", "everyone's pool"),
        (is_event, "is the exit of", "is the meanwhile of"),
        (is_wait, "paused since ", "paused since 1"),
        (is_wait, "and waits for ", "and waits for `nobody` and "),
        (is_wait, "for one of [", "for one of [7, "),
        (|topic| matches!(topic, Topic::Claim(_)), "has held ", "has held 7"),
        (|topic| matches!(topic, Topic::Holders(_)), "Entity(", "Entity(7"),
        (|topic| topic == Topic::Group, "0", "70"),
    ] {
        is_refused(Case::group, concerns, truth, lie);
    }
}

#[test]
fn a_false_or_unknown_sentence_is_refused() {
    let is_event: fn(Topic) -> bool = |topic| matches!(topic, Topic::Did(..));
    let is_idle: fn(Topic) -> bool = |topic| matches!(topic, Topic::Idle(_));
    for (concerns, truth, lie) in [
        (is_event, "was false", "was true"),
        (is_event, "became true", "became false"),
        (is_event, "it is step 2", "it is step 3"),
        (is_event, "the tree started over", "the tree began"),
        (is_event, "the time was up", "it was bored"),
        (is_event, "which opened", "which restarted"),
        (is_event, "had the best score, ", "had the best score, 7"),
        (is_idle, "is false", "is true"),
        (is_idle, "was false", "is false"),
        (is_idle, " failed at ", " failed at 1"),
        (is_idle, " scores ", " scores 7"),
        (is_idle, "cooling down until ", "cooling down until 1"),
        (|topic| matches!(topic, Topic::Others(_)), "is at step 1", "is at step 2"),
        (|topic| matches!(topic, Topic::Headline(_, Transition::Started)), "` = 1", "` = 71"),
        (|topic| matches!(topic, Topic::Formula(_)), "true", "false"),
    ] {
        is_refused(Case::basic, concerns, truth, lie);
    }
}
