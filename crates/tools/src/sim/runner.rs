//! Running matches to their end.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use rayon::prelude::*;
use ronwood_arena::{Event, Scene, Simulation};

use super::record;
use super::summary::{MatchResult, Unstubbed};
use crate::error::ToolError;
use crate::expectations::{ExpectationResult, Status};
use crate::view::{SceneViewBuilder, View};

/// A scene, and how to run it. `E` is the caller's error type.
pub struct SceneRunner<'a, E> {
    /// The scene.
    pub scene: &'a Scene,
    /// In place of the scene's.
    pub time_limit: Option<Duration>,
    /// The folder in which to write a trace for each agent.
    pub record: Option<&'a Path>,
    /// Called with each trace's path before any trace of its match is written. An error ends the run.
    pub check_output: fn(&Path) -> Result<(), E>,
}

/// A match that has ended.
pub struct FinishedMatch {
    /// Its last state.
    pub simulation: Simulation,
    /// All that happened, in order.
    pub events: Vec<Event>,
    /// What came of each expectation.
    pub expectations: Vec<ExpectationResult>,
    /// The game's tasks that were left without a stub.
    pub unstubbed: Vec<Unstubbed>,
    /// How many traces were written.
    pub traces: usize,
    /// The view, if one was asked for. It opens where the first expectation broke.
    pub view: Option<View>,
}

impl<E: From<ToolError> + From<ronwood::Error> + Send> SceneRunner<'_, E> {
    /// The steps of a match that runs to its time limit.
    pub fn most_steps(&self) -> u64 {
        let limit = self.time_limit.unwrap_or(self.scene.time_limit());
        limit.as_nanos().div_ceil(self.scene.step().as_nanos()) as u64
    }

    /// Runs one match. With `view_of`, the scene's path, it builds a view too. An error of
    /// `before_step` ends the run.
    pub fn run(
        &self,
        seed: u64,
        profile: bool,
        view_of: Option<&Path>,
        before_step: impl FnMut(&mut Simulation) -> Result<(), E>,
    ) -> Result<FinishedMatch, E> {
        let (mut simulation, mut events) = (self.start(seed)?, Vec::new());
        simulation.runtime_mut().set_profiling(profile);
        let view = view_of.map(|path| SceneViewBuilder::new(path, seed, &mut simulation));
        let mut view = view.transpose()?;
        let traces = self.play(&mut simulation, self.record, 1, before_step, |simulation| {
            events.extend_from_slice(simulation.events());
            view.iter_mut().for_each(|view| view.add_step(simulation));
        })?;
        let view = view.map(|view| view.finish(&simulation));
        let (expectations, unstubbed) =
            (ExpectationResult::all(&simulation), Unstubbed::all(&simulation));
        Ok(FinishedMatch { simulation, events, expectations, unstubbed, traces, view })
    }

    /// Runs `count` matches on all cores, from seed `first` upwards, each recorded in a folder of
    /// its own. Towards `progress`, every match counts as [`Self::most_steps`].
    pub fn run_seeds(
        &self,
        first: u64,
        count: u32,
        progress: impl Fn(u64) + Sync,
    ) -> Result<Vec<MatchResult>, E> {
        let at_once = rayon::current_num_threads().min(count as usize);
        let run = |seed| {
            let (mut simulation, mut events) = (self.start(seed)?, BTreeMap::new());
            let folder = self.record.map(|folder| folder.join(format!("seed-{seed}")));
            self.play(
                &mut simulation,
                folder.as_deref(),
                at_once,
                |_| Ok(()),
                |simulation| {
                    for event in simulation.events() {
                        *events.entry(event.kind).or_default() += 1;
                    }
                    progress(1);
                },
            )?;
            progress(self.most_steps().saturating_sub(simulation.ticks()));
            let statuses: Vec<_> = simulation.verdicts().iter().map(Status::with_warning).collect();
            Ok(MatchResult {
                broken: statuses.iter().any(|(status, _)| *status == Status::Broken),
                statuses,
                unstubbed: Unstubbed::all(&simulation),
                seed,
                outcome: simulation.outcome().unwrap_or_default().into(),
                ticks: simulation.ticks(),
                hash: hash_text(&simulation),
                time: simulation.now(),
                events,
                states: simulation.state_times(),
            })
        };
        (0..count).into_par_iter().map(|offset| run(first.wrapping_add(offset.into()))).collect()
    }

    fn start(&self, seed: u64) -> Result<Simulation, ronwood::Error> {
        let simulation = Simulation::new(self.scene, seed)?;
        Ok(match self.time_limit {
            Some(time) => simulation.lasting(time),
            None => simulation,
        })
    }

    /// Runs to the end, and gives the number of traces written.
    fn play(
        &self,
        simulation: &mut Simulation,
        folder: Option<&Path>,
        matches_at_once: usize,
        mut before_step: impl FnMut(&mut Simulation) -> Result<(), E>,
        mut after_step: impl FnMut(&mut Simulation),
    ) -> Result<usize, E> {
        record::during(simulation, folder, matches_at_once, self.check_output, |simulation| {
            while simulation.outcome().is_none() {
                before_step(simulation)?;
                simulation.step()?;
                after_step(simulation);
            }
            Ok(())
        })
    }
}

/// A simulation's hash as text, because JSON readers round numbers this large.
pub fn hash_text(simulation: &Simulation) -> String {
    format!("{:016x}", simulation.hash())
}
