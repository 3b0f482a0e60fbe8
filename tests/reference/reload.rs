//! Reloading and restoring onto trees that have changed.

use std::collections::BTreeMap;

use ronwood::{ErrorKind, Progress, Ticket};

use crate::dice::Dice;
use crate::generate::{Case, Step};
use crate::host::{Host, Loaded};
use crate::search::{Verdict, cases, ensure, for_all, groups};
use crate::seen::Seen;
use crate::tasks::{Call, Phase};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Run {
    /// With the number of calls that it has had.
    Open(u32),
    /// The game has finished its ticket, which a halt may still overtake.
    Finished,
    Ended,
}

/// What the game knows of every lasting run, from its tasks' calls alone.
#[derive(Default)]
struct RunLog(BTreeMap<Ticket, Run>);

impl RunLog {
    /// Says what is wrong with a call, if anything is.
    fn enter(&mut self, call: &Call, ticket: Ticket) -> Option<String> {
        let before = self.0.get(&ticket).copied();
        let proper = match (call.phase, before) {
            (Phase::Start, None) | (Phase::Halt, Some(Run::Finished)) => true,
            (Phase::Update | Phase::Halt, Some(Run::Open(calls))) => calls == call.earlier,
            _ => false,
        };
        let ends = call.phase == Phase::Halt
            || matches!(call.answer, Progress::Success | Progress::Failure);
        self.0.insert(ticket, if ends { Run::Ended } else { Run::Open(call.earlier + 1) });
        (!proper).then(|| format!("{call:?} for a run that was {before:?}"))
    }

    fn follow(&mut self, host: &mut Host, step: &Step) -> Option<String> {
        if host.apply(step).is_some()
            && let Step::Finish { agent, back, .. } = *step
        {
            self.0.insert(host.agents[agent].tickets.iter().rev().nth(back)?.0, Run::Finished);
        }
        self.audit(host)
    }

    fn audit(&mut self, host: &mut Host) -> Option<String> {
        let mut calls = host.world.calls.iter();
        let improper = calls.find_map(|(call, ticket)| self.enter(call, (*ticket)?));
        host.look();
        improper.or_else(|| {
            let (ticket, run) = self.0.iter().find(|&(&ticket, run)| {
                host.runtime.is_running(ticket) != matches!(run, Run::Open(_))
            })?;
            Some(format!("{ticket:?}, which is {run:?} by its calls but not to the runtime"))
        })
    }

    fn play(&mut self, host: &mut Host, script: &[Step]) -> Verdict {
        script
            .iter()
            .enumerate()
            .try_for_each(|(index, step)| ensure(index, self.follow(host, step)))
    }

    /// Once everyone is despawned, no run is open.
    fn close(&mut self, host: &mut Host) -> Option<String> {
        (0..host.agents.len()).find_map(|agent| self.follow(host, &Step::Despawn { agent }))
    }
}

#[test]
fn every_start_has_one_ending_across_reloads_of_edits() {
    for_all(cases(40).chain(groups(15)).map(Case::with_reloads), |case| {
        let (mut host, mut ledger) = (Host::with_budget(case), RunLog::default());
        ledger.play(&mut host, &case.script)?;
        ensure(case.script.len(), ledger.close(&mut host))
    });
}

#[test]
fn every_start_has_one_ending_across_reloads_of_unrelated_trees() {
    for_all(cases(20), |case| {
        let (mut host, mut ledger) = (Host::with_budget(case), RunLog::default());
        ledger.play(&mut host, &case.script[..case.script.len().min(40)])?;
        for other in [Case::new(!case.seed), case.clone()] {
            if let Err(error) = host.reload(Loaded::new(0, &other.programs[0], 0).unwrap()) {
                // The two trees share a key of one name and two types.
                assert_eq!(error.kind(), ErrorKind::WrongType, "{error}");
                continue;
            }
            let played = ledger.play(&mut host, &other.script[..other.script.len().min(40)]);
            ensure(case.script.len(), played.err().map(|failure| failure.what))?;
        }
        ensure(case.script.len(), ledger.close(&mut host))
    });
}

#[test]
fn a_halt_that_goes_missing_or_comes_twice_is_noticed() {
    let (mut missing, mut twice) = (None, None);
    for case in (0..20).map(Case::new) {
        let (mut host, mut ledger) = (Host::with_budget(&case), RunLog::default());
        assert!(ledger.play(&mut host, &case.script).is_ok());
        host.apply(&Step::Despawn { agent: 0 });
        let halts = std::mem::take(&mut host.world.calls);
        missing = missing.or(ledger.audit(&mut host));
        host.world.calls = [halts.clone(), halts].concat();
        twice = twice.or(ledger.audit(&mut host));
    }
    assert!(missing.unwrap().contains("but not to the runtime"));
    assert!(twice.unwrap().contains("for a run that was Some(Ended)"));
}

#[test]
fn a_snapshot_restored_onto_an_edited_tree_keeps_its_keys_and_runs_on() {
    for_all(cases(20), |case| {
        let (mut host, mut dice) = (Host::with_budget(case), Dice::new(case.seed));
        for (index, step) in case.script.iter().enumerate() {
            let keys = |seen: Seen| -> Vec<_> {
                seen.agents.into_iter().map(|looks| looks.map(|looks| looks.keys)).collect()
            };
            let before = keys(host.step(step));
            if dice.percent(4) {
                let snapshot = host.runtime.snapshot().unwrap();
                let edited = host.trees[0].edited(&mut dice);
                // A key that becomes shared takes the group's value.
                let keeps_keys =
                    edited.program.shared_keys() == host.trees[0].program.shared_keys();
                host.restore(&snapshot, vec![edited]).unwrap();
                let after = keys(host.look());
                ensure(
                    index,
                    (keeps_keys && before != after).then(|| format!("{before:?} became {after:?}")),
                )?;
            }
        }
        Ok(())
    });
}
