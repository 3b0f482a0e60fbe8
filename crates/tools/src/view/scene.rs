//! Making a view of a simulation.

use std::path::Path;

use ronwood::tools::all_observations;
use ronwood::{Error, Observation};
use ronwood_arena::{EventKind, Simulation, Verdict};

use super::html::View;
use super::level::{LevelHistory, map_json};
use super::timeline::{AgentTimeline, FailurePoint, tick_number};
use super::title::file_name;
use crate::expectations::ExpectationResult;
use crate::explain::{Explainer, TreeInfoCache};

/// Builds the view of a simulation, step by step.
pub struct SceneViewBuilder {
    view: View,
    level: LevelHistory,
    cache: TreeInfoCache,
    /// For each actor, its explainer and the observations that this has yet to read.
    explainers: Vec<(Explainer, Vec<Observation>)>,
}

impl SceneViewBuilder {
    /// Call it before the first step. `scene` and `seed` are for the title.
    pub fn new(scene: &Path, seed: u64, simulation: &mut Simulation) -> Result<Self, Error> {
        let mut view = View::new(format!("{}, seed {seed}", file_name(scene)));
        view.map = simulation.scene().map().map(map_json);
        for actor in simulation.picture().actors {
            view.timelines.push_mut(AgentTimeline::new(actor.name)).entity = Some(actor.entity);
        }
        for actor in 0..view.timelines.len() {
            if let Some(agent) = simulation.agent(actor) {
                simulation.runtime_mut().observe(agent, true)?;
            }
        }
        let explainers = view.timelines.iter().map(|_| Default::default()).collect();
        let mut builder = Self {
            view,
            level: LevelHistory::default(),
            cache: TreeInfoCache::default(),
            explainers,
        };
        builder.add_step(simulation);
        Ok(builder)
    }

    /// Call it after each step.
    pub fn add_step(&mut self, simulation: &mut Simulation) {
        for observation in all_observations(simulation.runtime_mut()) {
            if let Some(actor) = simulation.actor(observation.agent()) {
                self.explainers[actor].1.push(observation);
            }
        }
        let (tick, picture) = (simulation.ticks(), simulation.picture());
        self.level.add(tick_number(tick), &picture);
        let timelines =
            self.view.timelines.iter_mut().zip(&mut self.explainers).zip(&picture.actors);
        for (index, ((timeline, (explainer, pending)), actor)) in timelines.enumerate() {
            timeline.absence = match (actor.is_kicked, actor.is_alive) {
                (true, _) => Some("kicked"),
                (_, false) if tick > 0 => Some("dead"),
                _ => None,
            };
            match simulation.agent(index) {
                Some(agent) => {
                    let add = &mut |report| timeline.add(report);
                    explainer.follow(simulation.runtime(), agent, pending, &mut self.cache, add);
                    pending.clear();
                }
                None => timeline.advance_to(tick, simulation.now()),
            }
        }
        // The explainers report states, orders, told events and emits.
        let is_reported = |kind| {
            matches!(kind, EventKind::State | EventKind::Order | EventKind::Heard | EventKind::Emit)
        };
        for event in simulation.events().iter().filter(|event| tick > 0 && !is_reported(event.kind))
        {
            if let Some(timeline) = self.view.timelines.get_mut(event.actor.unwrap_or(0)) {
                timeline.mark(event.kind.name(), &event.detail);
            }
        }
        for (index, verdict) in simulation.verdicts().iter().enumerate() {
            if matches!(verdict, Verdict::Broken(breach) if breach.tick == tick) {
                self.add_breach(simulation, &ExpectationResult::of(simulation, index));
            }
        }
    }

    /// Shows it on each actor that broke it, or else on the first with a tree. An actor's failure is
    /// its earliest, and the page opens at the earliest of all.
    fn add_breach(&mut self, simulation: &Simulation, broken: &ExpectationResult) {
        let mut actors: Vec<_> = broken.actors.iter().map(|it| (it.index, Some(it))).collect();
        if actors.is_empty() {
            let first = (0..self.view.timelines.len()).find(|&it| simulation.agent(it).is_some());
            actors.push((first.unwrap_or(0), None));
        }
        for (actor, values) in actors {
            let Some(timeline) = self.view.timelines.get_mut(actor) else { continue };
            timeline.mark("broken", &broken.expectation);
            timeline.failure.get_or_insert_with(|| FailurePoint {
                tick: simulation.ticks(),
                message: broken.summary(values),
                node: None,
            });
            self.view.opening.get_or_insert(actor);
        }
    }

    /// The view, with the outcome in its title.
    pub fn finish(mut self, simulation: &Simulation) -> View {
        self.view.title.extend(simulation.outcome().map(|outcome| format!(": {outcome}")));
        self.view.level = Some(self.level);
        self.view
    }
}
