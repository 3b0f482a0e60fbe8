//! Changing team, and leaving the match.

use super::{flags, spawning};
use crate::event::EventKind;
use crate::world::{LifeState, Refusal, World};

pub(crate) fn change_team(world: &mut World, actor: usize, team: usize) -> Result<(), Refusal> {
    if world.actors[actor].team == Some(team) {
        return Err("it is on that team already");
    }
    flags::drop_flag(world, actor);
    (world.actors[actor].team, world.actors[actor].score.frags) = (Some(team), 0);
    world.add_event(actor, EventKind::Team, world.config.teams[team].clone());
    Ok(())
}

pub(crate) fn kick(world: &mut World, actor: usize) {
    world.add_event(actor, EventKind::Kick, "");
    spawning::despawn(world, actor, LifeState::Kicked);
    world.bullets.remove_all_of(actor);
    world.game.ballots.values_mut().for_each(|voters| _ = voters.remove(&actor));
}
