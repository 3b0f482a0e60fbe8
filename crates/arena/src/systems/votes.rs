//! Votes, and what a majority can do.

use std::time::Duration;

use super::modes::rules_of;
use super::{spawning, teams};
use crate::config::{Mode, Motion};
use crate::event::EventKind;
use crate::world::{LifeState, Match, Refusal, Score, World};

pub(crate) fn vote(world: &mut World, voter: usize, motion: &Motion) -> Result<(), Refusal> {
    if !world.game.ballots.entry(motion.clone()).or_default().insert(voter) {
        return Err("it has voted for that already");
    }
    world.add_event(voter, EventKind::Vote, motion.to_string());
    Ok(())
}

/// Carries out each motion that more than half of those in the match have voted for.
pub(crate) fn count_votes(world: &mut World) {
    while !world.game.ballots.is_empty() {
        let electorate = world.competitors().count();
        let won = world.game.ballots.iter().find(|(_, voters)| voters.len() * 2 > electorate);
        let Some(motion) = won.map(|(motion, _)| motion.clone()) else { return };
        world.game.ballots.remove(&motion);
        world.add_event(None, EventKind::VotePassed, motion.to_string());
        match motion {
            Motion::Kick(actor, _) if world.actors[actor].life == LifeState::Kicked => {}
            Motion::Kick(actor, _) => teams::kick(world, actor),
            Motion::FragLimit(frags) => world.game.settings.frag_limit = Some(frags),
            Motion::TimeLeft(time) => world.game.ends_at = world.now + time,
            Motion::FriendlyFire(on) => world.game.settings.friendly_fire = on,
            Motion::Mode(mode) => restart_match(world, mode),
        }
    }
}

/// Ends this match, and starts one of `mode` with the same settings and teams.
fn restart_match(world: &mut World, mode: Mode) {
    let rules = rules_of(world.game.mode);
    let outcome = rules.decided_outcome(world).unwrap_or_else(|| rules.outcome_at_limit(world));
    world.add_event(None, EventKind::MatchEnd, outcome);
    world.game = Match::new(&world.config, mode, world.game.settings, world.now);
    world.pickup_ready_at.fill(Duration::ZERO);
    for actor in 0..world.actors.len() {
        if world.actors[actor].life != LifeState::Kicked {
            spawning::despawn(world, actor, LifeState::Dead(None));
            world.actors[actor].score = Score::default();
            world.bullets.remove_all_of(actor);
            spawning::spawn_at_start(world, actor);
        }
    }
}
