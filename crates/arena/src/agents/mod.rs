//! The agents of a run: writing their keys, ticking them, and acting on their outputs.
//!
//! An actor keeps one agent for the whole run, so that it has one trace. Dying resets the agent,
//! and it is not ticked until the actor is back. It stays in its group, which so keeps its shared keys.

mod abilities;
pub(crate) mod edits;
mod emitted;
mod groups;
mod senses;
mod stubs;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use ronwood::tools::agent_ref;
use ronwood::{AgentId, Error, ErrorKind, Output, Runtime, Spawn, Text, Value};

use crate::config::{BoundTree, SceneConfig, TRIGGER, entity_of};
use crate::event::EventKind;
use crate::plane::to_3d;
use crate::world::World;
use groups::{ShownClaims, group_of};

pub(crate) struct Agents {
    pub runtime: Runtime<World>,
    /// The scene's trees, or what they have been edited into.
    pub trees: Vec<BoundTree>,
    /// By tree: one of its agents.
    samples: Vec<Option<AgentId>>,
    by_actor: Vec<Option<ActorAgent>>,
    actors: BTreeMap<AgentId, usize>,
    /// By tree, enum key and variant: the steps that living agents have spent in it.
    steps: Vec<Vec<Vec<u64>>>,
}

struct ActorAgent {
    id: AgentId,
    tree: usize,
    /// For each enum key, the variant that the timeline last showed.
    states: Vec<Option<usize>>,
    claims: ShownClaims,
}

/// How long the living agents of one tree have had one variant in one enum key, all added up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateTime {
    /// The tree's file.
    pub tree: PathBuf,
    /// The key.
    pub key: String,
    /// The variant.
    pub state: String,
    /// The sum over the agents.
    pub time: Duration,
}

impl Agents {
    pub fn new(world: &mut World, seed: u64) -> Result<Self, Error> {
        let config = world.config.clone();
        let tasks = stubs::tasks(&config);
        let (mut runtime, mut by_actor) = (Runtime::with_seed(tasks, seed), Vec::new());
        let mut samples = vec![None; config.trees.len()];
        for (actor, &(_, template)) in config.actors.iter().enumerate() {
            let template = &config.templates[template];
            let Some((tree, bound)) = template.tree.map(|tree| (tree, &config.trees[tree])) else {
                by_actor.push(None);
                continue;
            };
            let with_key = |spawn: Spawn, (key, value): &(String, Value)| {
                spawn.key(key.as_str(), value.clone())
            };
            let spawn = Spawn::new().entity(entity_of(actor)).group(group_of(world, actor));
            let spawn = template.keys.iter().fold(spawn, with_key);
            let (agent, states) =
                (runtime.spawn(&bound.tree, spawn)?, vec![None; bound.states.len()]);
            samples[tree] = Some(agent);
            by_actor.push(Some(ActorAgent {
                id: agent,
                tree,
                states,
                claims: ShownClaims::default(),
            }));
            world.actors[actor].needs_sight = bound.needs_sight();
        }
        let actors = by_actor
            .iter()
            .enumerate()
            .filter_map(|(actor, agent)| Some((agent.as_ref()?.id, actor)));
        Ok(Self {
            runtime,
            trees: config.trees.clone(),
            samples,
            actors: actors.collect(),
            by_actor,
            steps: config.trees.iter().map(BoundTree::no_steps).collect(),
        })
    }

    pub fn agent(&self, actor: usize) -> Option<AgentId> {
        self.by_actor.get(actor)?.as_ref().map(|agent| agent.id)
    }

    pub fn actor(&self, agent: AgentId) -> Option<usize> {
        self.actors.get(&agent).copied()
    }

    /// The variants that an actor's enum keys hold.
    pub fn states(&self, actor: usize) -> impl Iterator<Item = &str> {
        self.by_actor[actor].iter().flat_map(|agent| {
            let keys = self.trees[agent.tree].states.iter().zip(&agent.states);
            keys.filter_map(|((_, variants), state)| Some(variants.names()[(*state)?].as_str()))
        })
    }

    pub fn state_times(&self, config: &SceneConfig) -> Vec<StateTime> {
        let mut times = Vec::new();
        for (bound, keys) in self.trees.iter().zip(&self.steps) {
            for ((key, variants), steps) in bound.states.iter().zip(keys) {
                times.extend(variants.names().iter().zip(steps).map(|(state, &steps)| StateTime {
                    tree: bound.tree.path().into(),
                    key: key.to_string(),
                    state: state.to_string(),
                    time: Duration::from_nanos_u128(config.step.as_nanos() * u128::from(steps)),
                }));
            }
        }
        times
    }

    /// Writes what each actor senses, ticks the agents, and acts on their outputs.
    pub fn tick(&mut self, world: &mut World) -> Result<(), Error> {
        self.reset_despawned(world)?;
        self.write_inputs(world)?;
        // `Runtime::tick` would tick the dead too. It also settles at its end, and so is not used
        // even while all are alive, or any death would change when the groups are served.
        self.runtime.advance(world.config.step)?;
        self.take_settled(world)?;
        for actor in 0..self.by_actor.len() {
            if let Some(agent) = self.agent(actor).filter(|_| world.actors[actor].is_alive()) {
                self.runtime.tick_agent(agent, world)?;
                self.show_claims(world, actor)?;
            }
        }
        self.read_keys(world)?;
        self.reset_despawned(world)?;
        self.handle_outputs(world)
    }

    /// Shows what the groups have given the living, and drops what they have told the dead.
    fn take_settled(&mut self, world: &mut World) -> Result<(), Error> {
        for actor in 0..self.by_actor.len() {
            let Some(id) = self.agent(actor) else { continue };
            let agent = agent_ref(&self.runtime, id)?;
            if world.actors[actor].is_alive() {
                groups::show_told(world, actor, agent);
                self.show_claims(world, actor)?;
            } else if agent.told().next().is_some() {
                self.reset(world, actor)?;
            }
        }
        Ok(())
    }

    fn show_claims(&mut self, world: &mut World, actor: usize) -> Result<(), Error> {
        if let Some(agent) = &mut self.by_actor[actor] {
            agent.claims.update(world, actor, agent_ref(&self.runtime, agent.id)?);
        }
        Ok(())
    }

    /// Moves an actor's agent to the group of the team that it is on now.
    pub fn follow_team(&mut self, world: &mut World, actor: usize) -> Result<(), Error> {
        let Some(agent) = self.agent(actor) else { return Ok(()) };
        let moved = self.runtime.set_group(agent, group_of(world, actor));
        self.excuse_edited(world, actor, moved)?;
        self.show_claims(world, actor)
    }

    /// Resets the agent of each actor that has left the level.
    pub fn reset_despawned(&mut self, world: &mut World) -> Result<(), Error> {
        // The clean-up of one tree can frag the actor of another.
        while let Some(actor) = world.pending.despawned.pop() {
            self.reset(world, actor)?;
        }
        Ok(())
    }

    /// Starts an agent anew, with the scene's `keys`. Shared ones keep the team's values.
    fn reset(&mut self, world: &mut World, actor: usize) -> Result<(), Error> {
        let Some(agent) = &mut self.by_actor[actor] else { return Ok(()) };
        self.runtime.reset(agent.id, world)?;
        agent.states.fill(None);
        let (id, tree, config) = (agent.id, agent.tree, world.config.clone());
        for (key, value) in &config.template_of(actor).keys {
            if !self.trees[tree].shared.contains_key(key.as_str()) {
                let set = self.runtime.set(id, key.as_str(), value.clone());
                self.excuse_edited(world, actor, set)?;
            }
        }
        self.show_claims(world, actor)
    }

    /// What the scene gives an agent was checked against its tree as it was loaded. If an edited
    /// one refuses it, that goes on the timeline and the run goes on.
    pub fn excuse_edited(
        &self,
        world: &mut World,
        actor: usize,
        given: Result<(), Error>,
    ) -> Result<(), Error> {
        let is_edited =
            || self.trees.iter().zip(&world.config.trees).any(|(a, b)| a.tree != b.tree);
        match given {
            Err(error) if is_edited() => {
                world.add_event(actor, EventKind::Problem, error.message())
            }
            other => other?,
        }
        Ok(())
    }

    fn write_inputs(&mut self, world: &mut World) -> Result<(), Error> {
        for (ticket, succeeded) in world.pending.finished.drain(..) {
            world.stubbed_runs.remove(&ticket);
            // The only refusal is of a run that the tree has halted since.
            let _ = self.runtime.finish(ticket, succeeded);
        }
        for (actor, agent) in self.by_actor.iter().enumerate() {
            let Some(agent) = agent.as_ref().filter(|_| world.actors[actor].is_alive()) else {
                continue;
            };
            for &sense in &self.trees[agent.tree].senses {
                if let Some(value) = senses::read(sense, world, actor) {
                    self.runtime.set(agent.id, sense.key(), value)?;
                }
            }
        }
        for (actor, event, point) in world.pending.take_events() {
            if let Some(agent) = &self.by_actor[actor]
                && let Some(takes_point) = self.trees[agent.tree].events[event as usize]
                && world.actors[actor].is_alive()
            {
                send(
                    &mut self.runtime,
                    agent.id,
                    event.into(),
                    takes_point.then(|| to_3d(point).into()),
                )?;
            }
        }
        Ok(())
    }

    fn read_keys(&mut self, world: &mut World) -> Result<(), Error> {
        for (actor, agent) in self.by_actor.iter_mut().enumerate() {
            let Some(agent) = agent.as_mut().filter(|_| world.actors[actor].is_alive()) else {
                continue;
            };
            let bound = &self.trees[agent.tree];
            if bound.has_trigger {
                world.actors[actor].trigger = self.runtime.get::<bool>(agent.id, TRIGGER)?;
            }
            for (index, (key, variants)) in bound.states.iter().enumerate() {
                let now = self.runtime.get::<Text>(agent.id, key.as_str())?;
                let last = &mut agent.states[index];
                if last.is_none_or(|last| variants.names()[last] != now) {
                    *last = variants.names().iter().position(|name| *name == now);
                    world.add_event(actor, EventKind::State, now.as_str());
                }
                last.inspect(|&state| self.steps[agent.tree][index][state] += 1);
            }
        }
        Ok(())
    }

    fn handle_outputs(&mut self, world: &mut World) -> Result<(), Error> {
        for output in self.runtime.drain() {
            let actor = |agent| self.actors.get(&agent).copied();
            match output {
                Output::Emit { agent, name, value, .. } => {
                    actor(agent).inspect(|&actor| emitted::handle(world, actor, &name, &value));
                }
                Output::Log { agent, text, .. } => {
                    world.add_event(actor(agent), EventKind::Log, text.to_string())
                }
                // A trace that cannot be written fails the run.
                Output::Problem { error, .. } if error.kind() == ErrorKind::Io => {
                    return Err(error);
                }
                Output::Problem { agent, error, .. } => {
                    world.add_event(agent.and_then(actor), EventKind::Problem, error.message());
                }
                _ => {}
            }
        }
        Ok(())
    }
}

pub(crate) fn send(
    runtime: &mut Runtime<World>,
    agent: AgentId,
    event: &str,
    payload: Option<Value>,
) -> Result<(), Error> {
    match payload {
        Some(payload) => runtime.send(agent, event, payload),
        None => runtime.send(agent, event, ()),
    }
}
