//! Running a scene's script.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use ronwood::{Error, Value};

use crate::agents::{Agents, send};
use crate::config::{Action, ActorKind, Cue, Target};
use crate::event::{EventKind, with_value};
use crate::plane::format_point;
use crate::systems::{damage, flags, movement, noise, spawning, teams, vehicles, votes, weapons};
use crate::world::{LifeState, Refusal, Route, World};

/// When each cue is next due. Those of one time run in the order of the file.
pub(super) struct CueQueue(BinaryHeap<Reverse<(Duration, usize)>>);

impl CueQueue {
    pub fn new(script: &[Cue]) -> Self {
        Self(script.iter().enumerate().map(|(index, cue)| Reverse((cue.time, index))).collect())
    }

    fn next_due<'a>(&mut self, script: &'a [Cue], now: Duration) -> Option<&'a Cue> {
        let &Reverse((due, index)) = self.0.peek().filter(|next| next.0.0 <= now)?;
        self.0.pop();
        if let Some(period) = script[index].every {
            // At most once a step, however short its period.
            self.0.push(Reverse(((due + period).max(now + Duration::from_nanos(1)), index)));
        }
        Some(&script[index])
    }
}

/// Performs the cues that are due.
pub(super) fn run(
    cues: &mut CueQueue,
    world: &mut World,
    agents: &mut Agents,
) -> Result<(), Error> {
    let config = world.config.clone();
    while let Some(cue) = cues.next_due(&config.script, world.now) {
        for &actor in cue.who.iter() {
            perform(world, agents, actor, &cue.action)?;
        }
        votes::count_votes(world);
        // Now, or the reset would wipe what a later cue of this step sends or sets.
        agents.reset_despawned(world)?;
    }
    Ok(())
}

fn perform(
    world: &mut World,
    agents: &mut Agents,
    actor: usize,
    action: &Action,
) -> Result<(), Error> {
    let agent = agents.agent(actor).filter(|_| world.actors[actor].is_alive());
    match (action, agent) {
        (Action::Send(event, payload), Some(agent)) => {
            let sent = send(&mut agents.runtime, agent, event, payload.clone()).inspect(|()| {
                let detail = with_value(event, payload.as_ref().unwrap_or(&Value::Unset));
                world.add_event(actor, EventKind::Order, detail);
            });
            agents.excuse_edited(world, actor, sent)?;
        }
        (Action::Set(key, value), Some(agent)) => {
            let set = agents.runtime.set(agent, key.as_str(), value.clone());
            agents.excuse_edited(world, actor, set)?;
        }
        (Action::Send(..) | Action::Set(..), None) => {}
        _ => {
            let done = act(world, actor, action);
            world.report_refusal(actor, done);
            if let Action::ChangeTeam(_) = action {
                agents.follow_team(world, actor)?;
            }
        }
    }
    Ok(())
}

fn act(world: &mut World, actor: usize, action: &Action) -> Result<(), Refusal> {
    use Action::*;
    let (life, kind) = (world.actors[actor].life, world.actors[actor].kind);
    match action {
        _ if life == LifeState::Kicked => return Err("it has left the match"),
        Vote(_) | ChangeTeam(_) | Suicide | TakeFlag | ReturnFlag | CaptureFlag
            if kind == ActorKind::Vehicle =>
        {
            return Err("a vehicle takes no part in the match");
        }
        Spawn => spawning::respawn_later(world, actor),
        Kick => teams::kick(world, actor),
        ChangeTeam(team) => teams::change_team(world, actor, *team)?,
        Vote(motion) => votes::vote(world, actor, motion)?,
        Arm(armed) => world.actors[actor].weapon.armed = *armed,
        _ if life != LifeState::Alive => return Err("it is dead"),
        Walk { stops, speed } => {
            let speed = speed.unwrap_or(world.actors[actor].stats.speed);
            let later = stops[1..].iter().rev().copied().collect();
            movement::start_walk(
                world,
                actor,
                Route { later, ..Route::new(Target::Point(stops[0]), speed) },
            )?;
            world.add_event(actor, EventKind::Walk, format_point(stops[stops.len() - 1]));
        }
        Stop => movement::end_walk(world, actor, false),
        Face(target) => _ = movement::face(world, actor, *target, None),
        Noise { radius, at } => noise::make_noise(world, actor, *at, *radius),
        Alarm(at) => noise::raise_alarm(world, actor, *at),
        Shoot(target) => weapons::fire(world, actor, *target)?,
        Trigger(held) => world.actors[actor].trigger = *held,
        Board(vehicle) => vehicles::board(world, actor, Some(*vehicle))?,
        Leave => vehicles::leave_vehicle(world, actor)?,
        TakeFlag => flags::take_flag(world, actor, world.enemy_flag(actor))?,
        ReturnFlag => flags::return_flag(world, actor)?,
        CaptureFlag => flags::capture_flag(world, actor)?,
        Suicide => damage::commit_suicide(world, actor),
        Send(..) | Set(..) => unreachable!("these go to the runtime"),
    }
    Ok(())
}
