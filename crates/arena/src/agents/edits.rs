//! Following a tree that has been reloaded during the run.

use ronwood::Error;
use ronwood::tools::agent_ref;

use super::{Agents, senses};
use crate::config::{BoundTree, Sense};
use crate::event::EventKind;
use crate::world::World;

/// Binds anew each tree whose agents have been moved to another version, and gives their indexes.
pub(crate) fn follow(agents: &mut Agents, world: &mut World) -> Result<Vec<usize>, Error> {
    let mut edited = Vec::new();
    for index in 0..agents.trees.len() {
        let Some(agent) = agents.samples[index] else { continue };
        let tree = agents.runtime.tree(agent)?;
        if *tree != agents.trees[index].tree {
            let (bound, mismatches) = BoundTree::new(tree.clone());
            for mismatch in mismatches {
                let text = format!("{}, so it is left alone", mismatch.message);
                world.add_event(None, EventKind::Problem, text);
            }
            rebind(agents, world, index, bound)?;
            edited.push(index);
        }
    }
    Ok(edited)
}

fn rebind(
    agents: &mut Agents,
    world: &mut World,
    tree: usize,
    bound: BoundTree,
) -> Result<(), Error> {
    let old = std::mem::replace(&mut agents.trees[tree], bound);
    let new = &agents.trees[tree];
    let mut steps = new.no_steps();
    for (key, counts) in agents.steps[tree].iter().enumerate() {
        for (variant, &count) in counts.iter().enumerate() {
            new.state_like(&old, key, variant).inspect(|&(key, at)| steps[key][at] = count);
        }
    }
    agents.steps[tree] = steps;

    for (actor, agent) in agents.by_actor.iter_mut().enumerate() {
        let Some(agent) = agent.as_mut().filter(|agent| agent.tree == tree) else { continue };
        let shown = std::mem::replace(&mut agent.states, vec![None; new.states.len()]);
        for (key, variant) in shown.into_iter().enumerate() {
            let state = variant.and_then(|variant| new.state_like(&old, key, variant));
            state.inspect(|&(key, variant)| agent.states[key] = Some(variant));
        }
        agent.claims.renumber(agent_ref(&agents.runtime, agent.id)?);

        let state = &mut world.actors[actor];
        state.trigger &= new.has_trigger || !old.has_trigger;
        state.needs_sight = new.needs_sight();
        if !state.needs_sight {
            state.seen.clear();
        }
        // The steps write it only when it changes.
        if new.senses.contains(&Sense::Perceived) && !old.senses.contains(&Sense::Perceived) {
            let seen = senses::perceived(world, actor);
            agents.runtime.set(agent.id, Sense::Perceived.key(), seen)?;
        }
    }
    Ok(())
}
