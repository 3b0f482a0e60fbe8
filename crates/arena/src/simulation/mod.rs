//! One run of a scene.

mod expectations;
mod hash;
mod script;

use std::time::Duration;

use ronwood::{AgentId, Error, Runtime, Tree};

use crate::agents::{Agents, StateTime, edits};
use crate::event::Event;
use crate::picture::Picture;
use crate::scene::Scene;
use crate::systems::{self, outcome, spawning};
use crate::verdict::Verdict;
use crate::world::World;
use expectations::{Checks, Step};
use script::CueQueue;

/// One run of a scene: call [`step`](Self::step) until there is an [`outcome`](Self::outcome).
pub struct Simulation {
    scene: Scene,
    world: World,
    agents: Agents,
    cues: CueQueue,
    checks: Checks,
    ticks: u64,
    stops_at: Duration,
}

impl Simulation {
    /// Puts the actors in place. No tree is ticked yet, so recording can start from the beginning.
    pub fn new(scene: &Scene, seed: u64) -> Result<Self, Error> {
        let mut world = World::new(scene.0.clone(), seed);
        (0..scene.actors()).for_each(|actor| spawning::spawn_at_start(&mut world, actor));
        let (agents, cues) = (Agents::new(&mut world, seed)?, CueQueue::new(&scene.0.script));
        let (scene, checks) = (scene.clone(), Checks::new(scene.expectations()));
        Ok(Self { scene, world, agents, cues, checks, ticks: 0, stops_at: Duration::MAX })
    }

    /// Replaces the scene's time limit. No vote makes the run last longer.
    #[must_use]
    pub fn lasting(mut self, time: Duration) -> Self {
        self.stops_at = time;
        (self.world.game.settings.time_limit, self.world.game.ends_at) = (time, time);
        self
    }

    /// Moves on by one step, which is one tick of the trees, and gives its events. The first step
    /// also gives the spawns at time zero. After the end it does nothing.
    pub fn step(&mut self) -> Result<&[Event], Error> {
        if self.ticks > 0 {
            self.world.events.clear();
        }
        if self.outcome().is_none() {
            self.ticks += 1;
            self.world.now += self.world.config.step;
            for tree in edits::follow(&mut self.agents, &mut self.world)? {
                self.checks.follow_edit(&mut self.world, tree, &self.agents.trees[tree].tree);
            }
            script::run(&mut self.cues, &mut self.world, &mut self.agents)?;
            systems::run(&mut self.world);
            self.agents.tick(&mut self.world)?;
            let must_stop = self.world.now >= self.stops_at;
            outcome::check_match_end(&mut self.world, must_stop);
            let is_cut_short = must_stop && self.would_go_on();
            let (world, agents) = (&self.world, &self.agents);
            self.checks.update(&Step { world, agents, tick: self.ticks, is_cut_short })?;
        }
        Ok(self.events())
    }

    /// Whether the match would go on but for [`lasting`](Self::lasting).
    fn would_go_on(&self) -> bool {
        let ends_at = self.scene.time_limit().max(self.world.game.ends_at);
        self.world.now < ends_at && !outcome::is_decided(&self.world)
    }

    /// How the run stands with each of the scene's [expectations](Scene::expectations).
    pub fn verdicts(&self) -> &[Verdict] {
        &self.checks.verdicts
    }

    /// The game's tasks that have no stub, or had a run that none fitted, with the number of such
    /// runs so far. They are sorted by name.
    pub fn unstubbed(&self) -> impl Iterator<Item = (&str, u64)> {
        self.world.unstubbed.iter().map(|(task, &runs)| (&**task, runs))
    }

    /// What the last [`step`](Self::step) gave.
    pub fn events(&self) -> &[Event] {
        &self.world.events
    }

    /// How the run ended, once it has: `caught`, `red wins`, `draw`.
    pub fn outcome(&self) -> Option<&str> {
        self.world.game.outcome.as_deref()
    }

    /// The scene that is run.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The steps so far.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Game time.
    pub fn now(&self) -> Duration {
        self.world.now
    }

    /// A hash of the world and of every agent.
    pub fn hash(&self) -> u64 {
        hash::hash_of(&self.world, self.agents.runtime.state_hash())
    }

    /// The world as it is now.
    pub fn picture(&self) -> Picture<'_> {
        Picture::of(&self.world, &self.agents)
    }

    /// The time so far in each variant of each tree's enum keys, in the order declared.
    pub fn state_times(&self) -> Vec<StateTime> {
        self.agents.state_times(&self.world.config)
    }

    /// The agent of an actor that has a tree. It is the same for the whole run: dying resets it,
    /// and it is not ticked while its actor is dead.
    pub fn agent(&self, actor: usize) -> Option<AgentId> {
        self.agents.agent(actor)
    }

    /// The inverse of [`agent`](Self::agent).
    pub fn actor(&self, agent: AgentId) -> Option<usize> {
        self.agents.actor(agent)
    }

    /// The tree of an actor that has one.
    pub fn tree(&self, actor: usize) -> Option<&Tree> {
        self.agents.runtime.tree(self.agent(actor)?).ok()
    }

    /// The runtime that ticks the trees.
    pub fn runtime(&self) -> &Runtime<World> {
        &self.agents.runtime
    }

    /// The runtime, for recording, observing and profiling.
    pub fn runtime_mut(&mut self) -> &mut Runtime<World> {
        &mut self.agents.runtime
    }

    /// What it takes to serve a debugger or to reload a tree. The next step follows such an edit.
    pub fn runtime_and_world(&mut self) -> (&mut Runtime<World>, &mut World) {
        (&mut self.agents.runtime, &mut self.world)
    }
}
