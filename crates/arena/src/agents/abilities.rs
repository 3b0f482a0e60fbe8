//! What the standard tasks ask of the arena. Walks and turns are parked, so their agents sleep.

use std::time::Duration;

use ronwood::map::Map;
use ronwood::standard::{
    Animation, Animator, Fighter, Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot,
    Strike, Sweep, Turn, Turner,
};
use ronwood::{Entity, Progress, Ticket};

use crate::config::Target;
use crate::plane::{to_3d, to_plane};
use crate::systems::{movement, weapons};
use crate::world::{AimMode, Route, World};

/// Nothing is drawn, so every animation is given this long.
const ANIMATION_TIME: Duration = Duration::from_secs(1);

/// The clean-ups of an agent whose actor has died still run, but can do nothing.
fn living_actor(world: &World, entity: Entity) -> Option<usize> {
    world.actor_of(entity).filter(|&actor| world.actors[actor].is_alive())
}

fn target_of(world: &World, point: [f32; 3], entity: Option<Entity>) -> Target {
    entity
        .and_then(|entity| world.actor_of(entity))
        .map_or(Target::Point(to_plane(point)), Target::Actor)
}

/// Sleeps until `elapsed` has reached `time`, and then succeeds if `ending` does.
fn after(time: Duration, elapsed: Duration, ending: impl FnOnce() -> bool) -> Progress {
    match time.saturating_sub(elapsed) {
        left if left > Duration::from_micros(100) => Progress::Sleep(left),
        _ if ending() => Progress::Success,
        _ => Progress::Failure,
    }
}

impl Level for World {
    fn map(&self, _: Entity) -> Option<&Map> {
        self.config.map.as_ref()
    }
}

impl Life for World {
    fn is_alive(&self, entity: Entity) -> bool {
        living_actor(self, entity).is_some()
    }
}

impl Positions for World {
    fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        living_actor(self, entity).map(|actor| to_3d(self.actors[actor].position))
    }
}

impl Navigation for World {
    fn navigable(&mut self, _: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        self.config.level.walkable_point(to_plane(point)).map(|_| to_3d(to_plane(point)))
    }

    fn can_reach(&mut self, agent: Entity, point: [f32; 3]) -> bool {
        let region = |point| {
            self.config.level.walkable_point(to_plane(point)).map(|walkable| walkable.region)
        };
        self.position(agent).and_then(region).is_some_and(|own| Some(own) == region(point))
    }
}

impl Mover for World {
    fn move_to(&mut self, request: &Move) -> Progress {
        let Some(actor) = living_actor(self, request.agent) else { return Progress::Failure };
        if !request.is_new {
            return Progress::Park;
        }
        let route = Route::new(target_of(self, request.destination, request.target), request.speed);
        let route = Route { radius: request.radius, ticket: Some(request.ticket), ..route };
        match movement::start_walk(self, actor, route) {
            Ok(true) => Progress::Success,
            Ok(false) => Progress::Park,
            Err(_) => Progress::Failure,
        }
    }

    fn stop_moving(&mut self, agent: Entity, ticket: Ticket) {
        if let Some(actor) = self.actor_of(agent) {
            self.actors[actor].route.take_if(|route| route.ticket == Some(ticket));
        }
    }

    fn follows_entities(&self) -> bool {
        true
    }
}

impl Turner for World {
    fn turn(&mut self, request: &Turn) -> Progress {
        let Some(actor) = living_actor(self, request.agent) else { return Progress::Failure };
        let target = target_of(self, request.towards, request.target);
        match request.is_new && movement::face(self, actor, target, Some(request.ticket)) {
            true => Progress::Success,
            false => Progress::Park,
        }
    }

    fn look_around(&mut self, request: &Sweep) -> Progress {
        if let Some(actor) = living_actor(self, request.agent).filter(|_| request.is_new) {
            let Sweep { degrees, duration, elapsed, ticket, .. } = *request;
            let (centre, since) = (self.actors[actor].aim, self.now.saturating_sub(elapsed));
            let radians = degrees.to_radians();
            movement::set_aim_mode(
                self,
                actor,
                AimMode::Sweeping { centre, radians, since, duration, ticket },
            );
        }
        Progress::Park
    }

    fn stop_turning(&mut self, agent: Entity, ticket: Ticket) {
        if let Some(actor) = self.actor_of(agent)
            && self.actors[actor].aim_mode.ticket() == Some(ticket)
        {
            self.actors[actor].aim_mode = AimMode::Ahead;
        }
    }
}

impl Animator for World {
    fn animate(&mut self, request: &Animation<'_>) -> Progress {
        after(ANIMATION_TIME, request.elapsed, || true)
    }
}

impl Shooter for World {
    fn shoot(&mut self, request: &Shot) -> bool {
        let target = request.at.map(|at| target_of(self, at, request.target));
        living_actor(self, request.agent)
            .is_some_and(|actor| weapons::fire(self, actor, target).is_ok())
    }
}

impl Fighter for World {
    fn strike(&mut self, request: &Strike) -> Progress {
        let (Some(striker), Some(target)) =
            (living_actor(self, request.agent), living_actor(self, request.target))
        else {
            return Progress::Failure;
        };
        let time = self.actors[striker].stats.strike_time;
        after(time, request.elapsed, || weapons::melee_hit(self, striker, target, request.reach))
    }
}
