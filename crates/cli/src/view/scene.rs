//! Making a view of a simulation.

use std::path::Path;

use ronwood::tools::{Charts, Narrator, all_observations};
use ronwood::{Error, Observation};
use ronwood_arena::{EventKind, Simulation};

use super::html::View;
use super::lane::{Lane, tick_number};
use super::level::{Film, ground};

/// Watches a simulation from before its first step.
pub struct Camera {
    view: View,
    film: Film,
    charts: Charts,
    /// For each actor, its narrator and what it has yet to hear.
    narrators: Vec<(Narrator, Vec<Observation>)>,
}

impl Camera {
    pub fn new(scene: &Path, seed: u64, simulation: &mut Simulation) -> Result<Self, Error> {
        let mut view = View::new(format!("{}, seed {seed}", super::file_name(scene)));
        view.ground = simulation.scene().map().map(ground);
        for actor in simulation.picture().actors {
            view.lanes.push_mut(Lane::new(actor.name)).entity = Some(actor.entity);
        }
        for actor in 0..view.lanes.len() {
            if let Some(agent) = simulation.agent(actor) {
                simulation.runtime_mut().observe(agent, true)?;
            }
        }
        let narrators = view.lanes.iter().map(|_| Default::default()).collect();
        let mut camera = Self { view, film: Film::default(), charts: Charts::default(), narrators };
        camera.watch(simulation);
        Ok(camera)
    }

    /// Call it after each step.
    pub fn watch(&mut self, simulation: &mut Simulation) {
        for observation in all_observations(simulation.runtime_mut()) {
            if let Some(actor) = simulation.actor(observation.agent()) {
                self.narrators[actor].1.push(observation);
            }
        }
        let (tick, picture) = (simulation.ticks(), simulation.picture());
        self.film.add(tick_number(tick), &picture);
        let lanes = self.view.lanes.iter_mut().zip(&mut self.narrators).zip(&picture.actors);
        for (index, ((lane, (narrator, unheard)), actor)) in lanes.enumerate() {
            lane.absence = match (actor.is_kicked, actor.is_alive) {
                (true, _) => Some("kicked"),
                (_, false) if tick > 0 => Some("dead"),
                _ => None,
            };
            match simulation.agent(index) {
                Some(agent) => {
                    let tell = &mut |passage| lane.add(passage);
                    narrator.follow(simulation.runtime(), agent, unheard, &mut self.charts, tell);
                    unheard.clear();
                }
                None => lane.reach(tick, simulation.now()),
            }
        }
        // The narrators tell of states, orders and emits.
        let is_told = |kind| matches!(kind, EventKind::State | EventKind::Order | EventKind::Emit);
        for event in simulation.events().iter().filter(|event| tick > 0 && !is_told(event.kind)) {
            if let Some(lane) = self.view.lanes.get_mut(event.actor.unwrap_or(0)) {
                lane.mark(event.kind.name(), &event.detail);
            }
        }
    }

    pub fn finish(mut self, simulation: &Simulation) -> View {
        self.view.title.extend(simulation.outcome().map(|outcome| format!(": {outcome}")));
        self.view.film = Some(self.film);
        self.view
    }
}
