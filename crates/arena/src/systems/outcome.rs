//! Ending a match.

use super::modes::rules_of;
use crate::event::EventKind;
use crate::world::{Score, World};

/// Ends the match if its mode or a limit says so.
pub(crate) fn check_match_end(world: &mut World, is_cut_short: bool) {
    let rules = rules_of(world.game.mode);
    let is_at_limit = is_cut_short || world.now >= world.game.ends_at || is_at_frag_limit(world);
    world.game.outcome =
        rules.decided_outcome(world).or_else(|| is_at_limit.then(|| rules.outcome_at_limit(world)));
    if let Some(outcome) = world.game.outcome.clone() {
        world.add_event(None, EventKind::MatchEnd, outcome);
    }
}

/// Whether the match is over for another reason than the time.
pub(crate) fn is_decided(world: &World) -> bool {
    rules_of(world.game.mode).decided_outcome(world).is_some() || is_at_frag_limit(world)
}

fn is_at_frag_limit(world: &World) -> bool {
    let Some(limit) = world.game.settings.frag_limit else { return false };
    let has_reached = |score: &Score| score.frags >= i64::from(limit);
    match world.game.mode.has_teams() {
        true => world.game.teams.iter().any(has_reached),
        false => world.competitors().any(|(_, actor)| has_reached(&actor.score)),
    }
}
