//! Taking, dropping, returning and capturing flags.
//!
//! The actions do not ask where the actor is: `touch_flags` does, and a script need not.

use crate::config::TreeEvent;
use crate::event::EventKind;
use crate::world::{FlagPlace, Refusal, World};

pub(crate) fn touch_flags(world: &mut World) {
    for index in 0..world.game.flags.len() {
        let flag = world.game.flags[index];
        let at = world.flag_position(&flag);
        let mut near: Vec<usize> = world.touching(at).collect();
        let distance = |&actor: &usize| world.actors[actor].position.distance(at);
        near.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.cmp(b)));
        // Only the nearest actor whose touch has an effect acts.
        near.into_iter().any(|actor| {
            match (world.actors[actor].team == Some(flag.team), flag.place) {
                (true, FlagPlace::Stand) => capture_flag(world, actor).is_ok(),
                (true, _) => return_flag(world, actor).is_ok(),
                (false, _) => take_flag(world, actor, Some(index)).is_ok(),
            }
        });
    }
}

pub(crate) fn take_flag(
    world: &mut World,
    actor: usize,
    flag: Option<usize>,
) -> Result<(), Refusal> {
    let index = flag.ok_or("there is no flag to take")?;
    let flag = world.game.flags[index];
    if flag.carrier().is_some() {
        return Err("the flag is being carried");
    }
    if world.flag_carried_by(actor).is_some() {
        return Err("it cannot carry another flag");
    }
    let at = world.flag_position(&flag);
    let owners =
        (0..world.actors.len()).filter(|&other| world.actors[other].team == Some(flag.team));
    owners.for_each(|other| world.pending.push_event(other, TreeEvent::FlagTaken, at));
    move_flag(world, index, FlagPlace::Carrier(actor), actor, EventKind::FlagTaken);
    Ok(())
}

pub(super) fn drop_flag(world: &mut World, actor: usize) {
    if let Some(flag) = world.flag_carried_by(actor) {
        let ground = FlagPlace::Ground(world.actors[actor].position);
        move_flag(world, flag, ground, actor, EventKind::FlagDropped);
    }
}

pub(crate) fn return_flag(world: &mut World, actor: usize) -> Result<(), Refusal> {
    let is_dropped = |&flag: &usize| matches!(world.game.flags[flag].place, FlagPlace::Ground(_));
    let flag = world.own_flag(actor).filter(is_dropped).ok_or("its flag has not been dropped")?;
    let points = i64::from(world.game.settings.flag_return);
    world.update_score(actor, |score| score.points += points);
    move_flag(world, flag, FlagPlace::Stand, actor, EventKind::FlagReturned);
    Ok(())
}

pub(crate) fn capture_flag(world: &mut World, actor: usize) -> Result<(), Refusal> {
    let flag = world.flag_carried_by(actor).ok_or("it carries no flag")?;
    let is_home = |&own: &usize| world.game.flags[own].place == FlagPlace::Stand;
    world.own_flag(actor).filter(is_home).ok_or("its own flag is not on its stand")?;
    let points = i64::from(world.game.settings.flag_capture);
    world.update_score(actor, |score| {
        (score.points, score.captures) = (score.points + points, score.captures + 1)
    });
    move_flag(world, flag, FlagPlace::Stand, actor, EventKind::FlagCaptured);
    Ok(())
}

fn move_flag(world: &mut World, flag: usize, place: FlagPlace, actor: usize, kind: EventKind) {
    world.game.flags[flag].place = place;
    world.add_event(actor, kind, world.config.teams[world.game.flags[flag].team].clone());
}
