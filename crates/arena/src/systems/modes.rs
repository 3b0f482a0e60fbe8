//! The five modes. They differ only in their [`Rules`].

use crate::config::{ActorKind, HORDE_TEAM, Mode, PLAYERS_TEAM, outcome};
use crate::world::{ActorState, LifeState, World};

/// What one mode adds to the shared match.
pub(super) trait Rules {
    /// Whether the actor comes back after it dies.
    fn respawns(&self, _world: &World, _actor: &ActorState) -> bool {
        true
    }

    /// The outcome, if the mode's own goal has decided it.
    fn decided_outcome(&self, _world: &World) -> Option<String> {
        None
    }

    /// The outcome if the match ends now: by the time, the frag limit or a vote.
    fn outcome_at_limit(&self, world: &World) -> String;
}

pub(super) fn rules_of(mode: Mode) -> &'static dyn Rules {
    match mode {
        Mode::Deathmatch => &Deathmatch,
        Mode::TeamFrags => &TeamFrags,
        Mode::CaptureTheFlag => &CaptureTheFlag,
        Mode::Stealth => &Stealth,
        Mode::Horde => &Horde,
    }
}

/// "NAME wins" for the one highest score, or else "draw".
fn leader<'a>(scores: impl Iterator<Item = (&'a String, i64)> + Clone) -> String {
    let best = scores.clone().map(|(_, score)| score).max();
    let mut leaders = scores.filter(|&(_, score)| Some(score) == best);
    match (leaders.next(), leaders.next()) {
        (Some((name, _)), None) => outcome::win_of(name),
        _ => outcome::DRAW.into(),
    }
}

fn is_on(world: &World, actor: &ActorState, team: &str) -> bool {
    actor.team.is_some_and(|index| world.config.teams[index] == team)
}

struct Deathmatch;

impl Rules for Deathmatch {
    fn outcome_at_limit(&self, world: &World) -> String {
        leader(
            world
                .competitors()
                .map(|(index, actor)| (&world.config.actors[index].0, actor.score.frags)),
        )
    }
}

struct TeamFrags;

impl Rules for TeamFrags {
    fn outcome_at_limit(&self, world: &World) -> String {
        leader(world.config.teams.iter().zip(world.game.teams.iter().map(|team| team.frags)))
    }
}

struct CaptureTheFlag;

impl Rules for CaptureTheFlag {
    fn decided_outcome(&self, world: &World) -> Option<String> {
        let limit = i64::from(world.game.settings.capture_limit);
        world
            .game
            .teams
            .iter()
            .any(|team| team.captures >= limit)
            .then(|| self.outcome_at_limit(world))
    }

    fn outcome_at_limit(&self, world: &World) -> String {
        leader(world.config.teams.iter().zip(world.game.teams.iter().map(|team| team.captures)))
    }
}

struct Stealth;

impl Rules for Stealth {
    fn respawns(&self, _: &World, _: &ActorState) -> bool {
        false
    }

    fn decided_outcome(&self, world: &World) -> Option<String> {
        let is_intruder =
            |a: &&ActorState| a.kind == ActorKind::Player || is_on(world, a, PLAYERS_TEAM);
        let mut intruders = world.competitors().map(|(_, actor)| actor).filter(is_intruder);
        if intruders.clone().any(|intruder| intruder.is_under_fire) {
            return Some(outcome::CAUGHT.into());
        }
        let is_out = |intruder: &ActorState| {
            let is_at = |&(exit, radius): &(_, f32)| {
                intruder.position.distance(exit) <= radius
                    && world.config.level.is_clear(intruder.position, exit)
            };
            intruder.is_alive() && world.config.entities.exits.iter().any(is_at)
        };
        intruders.any(is_out).then(|| outcome::ESCAPED.into())
    }

    fn outcome_at_limit(&self, _: &World) -> String {
        outcome::NOT_CAUGHT.into()
    }
}

struct Horde;

impl Rules for Horde {
    fn respawns(&self, world: &World, actor: &ActorState) -> bool {
        is_on(world, actor, HORDE_TEAM)
    }

    fn decided_outcome(&self, world: &World) -> Option<String> {
        let horde = world.config.teams.iter().position(|team| team == HORDE_TEAM)?;
        let survives = |a: &ActorState| a.team != Some(horde) && a.life != LifeState::Dead(None);
        let limit = world.game.settings.frag_limit.map_or(i64::MAX, i64::from);
        let has_won = world.game.teams[horde].frags >= limit
            || !world.competitors().any(|(_, actor)| survives(actor));
        has_won.then(|| outcome::HORDE_WINS.into())
    }

    fn outcome_at_limit(&self, _: &World) -> String {
        outcome::SURVIVORS_WIN.into()
    }
}
