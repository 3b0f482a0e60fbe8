//! Recording agents and replaying them.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ronwood::{AgentId, Destination, ErrorKind, Replay};

use crate::ast::Program;
use crate::dice::Dice;
use crate::edit::padded;
use crate::generate::{Case, Step};
use crate::host::Host;
use crate::print;
use crate::search::{Failure, Verdict, cases, ensure, for_all, groups};
use crate::seen::Seen;
use crate::walk::{Expanded, Walk};

/// A folder of traces, whose tree is the one last saved there.
pub struct Folder {
    path: tempfile::TempDir,
    pub traces: Vec<PathBuf>,
}

impl Folder {
    pub fn new() -> Self {
        Self { path: tempfile::tempdir().unwrap(), traces: Vec::new() }
    }

    pub fn save(&self, program: &Program, style: u64) {
        for (name, text) in print::files(program, style) {
            fs::write(self.path.path().join(name), text).unwrap();
        }
    }

    pub fn new_trace(&mut self) -> Destination {
        let trace = self.path.path().join(format!("{}.trace.ron", self.traces.len()));
        self.traces.push(trace.clone());
        Destination::file(trace).tree_file(self.path.path().join(print::MAIN))
    }
}

/// How many ticks agreed.
fn agreed(case: &Case, trace: &Path, replay: Replay) -> Result<u64, Failure> {
    replay.run().map(|replayed| replayed.ticks()).map_err(|error| Failure {
        step: case.script.len(),
        what: format!("a replay: {error}\n{}", fs::read_to_string(trace).unwrap_or_default()),
    })
}

/// Plays a case with every agent recorded from its spawning.
fn record_all(case: &Case, folder: &mut Folder) -> Vec<Seen> {
    let mut host = Host::new(&case.programs, case.seed).unwrap();
    let step = |step: &Step| {
        let seen = host.step(step);
        if matches!(step, Step::Spawn { .. }) && !seen.refused {
            host.runtime.record(host.agents.last().unwrap().id, folder.new_trace()).unwrap();
        }
        seen
    };
    case.script.iter().map(step).collect()
}

#[test]
fn a_trace_holds_every_turn_and_replays_after_edits_that_mean_nothing() {
    for_all(cases(15), |case| {
        let mut folder = Folder::new();
        let played = record_all(case, &mut folder);
        let trees = [Expanded::new(&case.programs[0])];
        let mut walk = Walk::new(&trees, None);
        for (index, (step, recorded)) in case.script.iter().zip(&played).enumerate() {
            ensure(index, walk.step(step).difference(recorded, &case.programs))?;
        }
        folder.save(&padded(&case.programs[0], &mut Dice::new(case.seed)), !case.seed);
        for (trace, turns) in folder.traces.iter().zip(walk.turns()) {
            let ticks = agreed(case, trace, Replay::new(trace))?;
            let miscount = (ticks != turns).then(|| format!("{ticks} ticks for {turns} turns"));
            ensure(case.script.len(), miscount)?;
        }
        Ok(())
    });
}

/// Plays a case with a budget and with jumps back in time, letting `recorder` act on an agent
/// after each step, and replays whatever it has written.
fn eventful(
    case: &Case,
    mut recorder: impl FnMut(&mut Host, AgentId, &mut Folder, &mut Dice),
) -> Verdict {
    let (mut host, mut folder) = (Host::with_budget(case), Folder::new());
    let (mut dice, mut mark) = (Dice::new(case.seed), None);
    for step in &case.script {
        host.step(step);
        match dice.below(100) {
            0..3 => mark = Some(host.mark()),
            3..6 => mark.take().into_iter().for_each(|mark| host.roll_back(mark)),
            6 => drop(host.runtime.restore(&host.runtime.snapshot().unwrap(), &[]).unwrap()),
            _ => {}
        }
        for agent in host.runtime.agents().collect::<Vec<_>>() {
            recorder(&mut host, agent, &mut folder, &mut dice);
        }
    }
    drop(host);
    let mut traces = folder.traces.iter();
    traces.try_for_each(|trace| agreed(case, trace, Replay::new(trace).recorded()).map(drop))
}

#[test]
fn a_recording_begun_in_mid_run_replays_through_reloads_and_rollbacks() {
    for_all(
        cases(10).chain(groups(2)).map(Case::with_reloads).map(Case::with_time_scales),
        |case| {
            eventful(case, |host, agent, folder, dice| {
                if folder.traces.is_empty() && dice.percent(10) || dice.percent(1) {
                    host.runtime.record(agent, folder.new_trace()).unwrap();
                }
            })
        },
    );
}

#[test]
fn the_trace_of_each_member_of_a_group_replays_alone() {
    for_all(
        groups(6).map(Case::with_reloads).map(Case::with_restores).map(Case::with_time_scales),
        |case| {
            let mut recorded = BTreeSet::new();
            eventful(case, |host, agent, folder, _| {
                if recorded.insert(agent) {
                    host.runtime.record(agent, folder.new_trace()).unwrap();
                }
            })
        },
    );
}

#[test]
fn a_flight_recorder_dumped_at_any_tick_replays() {
    let mut dumps = 0;
    for_all(
        cases(6).chain(groups(1)).map(Case::with_reloads).map(Case::with_time_scales),
        |case| {
            let window = Duration::from_millis([0, 500, 3000, 60_000][case.seed as usize % 4]);
            eventful(case, |host, agent, folder, dice| {
                if !dice.percent(4) {
                    return;
                }
                match host.runtime.dump(agent, folder.new_trace()) {
                    Ok(()) => dumps += 1,
                    Err(error) => {
                        assert_eq!(error.kind(), ErrorKind::Usage, "{error}");
                        folder.traces.pop();
                        host.runtime.record_last(agent, window).unwrap();
                    }
                }
            })
        },
    );
    assert!(dumps > 0);
}
