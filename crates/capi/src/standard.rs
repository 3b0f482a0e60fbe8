//! The standard tasks' traits, on a table of callbacks.

use ronwood::map::Map;
use ronwood::standard::{
    Animation, Animator, Fighter, Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot,
    Strike, Sweep, Turn, Turner,
};
use ronwood::{Entity, Progress, Tasks, Ticket};

use crate::abilities::rw_abilities_desc;
use crate::arguments::null;
use crate::callback::{RW_FAILURE, RW_PARK};
use crate::error::Result;
use crate::host::Host;
use crate::map::rw_map;
use crate::requests::{rw_animation, rw_move, rw_shot, rw_strike, rw_sweep, rw_turn};
use crate::strings::StringStore;
use crate::value::rw_vec3;

/// Adds the tasks whose callbacks the table has. On an error it adds none.
pub(crate) fn add_tasks(abilities: &rw_abilities_desc, tasks: &mut Tasks<Host>) -> Result {
    type Add = fn(&mut Tasks<Host>) -> &mut Tasks<Host>;
    let life = Some(("is_alive", abilities.is_alive.is_some()));
    let positions = Some(("position", abilities.position.is_some()));
    let all: [(_, _, _, Add); 9] = [
        ("map", abilities.map.is_some(), None, Tasks::add_level),
        ("is_alive", abilities.is_alive.is_some(), None, Tasks::add_life),
        ("position", abilities.position.is_some(), life, Tasks::add_positions),
        ("navigable", abilities.navigable.is_some(), positions, Tasks::add_navigation),
        ("move_to", abilities.move_to.is_some(), positions, Tasks::add_mover),
        ("turn", abilities.turn.is_some(), positions, Tasks::add_turner),
        ("animate", abilities.animate.is_some(), None, Tasks::add_animator),
        ("shoot", abilities.shoot.is_some(), positions, Tasks::add_shooter),
        ("strike", abilities.strike.is_some(), positions, Tasks::add_fighter),
    ];
    let mut extended = tasks.clone();
    extended.add_basics();
    for (name, _, needs, add) in all.into_iter().filter(|ability| ability.1) {
        if let Some((needed, false)) = needs {
            return Err(null(needed).within(&format!("cannot add `{name}`")));
        }
        add(&mut extended);
    }
    *tasks = extended;
    Ok(())
}

/// Calls one of the table's callbacks with the world, unless it is null.
macro_rules! call {
    ($host:ident.$callback:ident($($argument:expr),+)) => {
        // SAFETY: the contract. Every pointer among the arguments points to a local of the caller.
        $host.abilities.$callback.map(|callback| unsafe { callback($host.world.0, $($argument),+) })
    };
}

/// Makes a lasting request.
macro_rules! request {
    ($host:ident.$callback:ident($request:expr), $ticket:expr, $if_null:expr) => {{
        let mut request = $request;
        let answer = call!($host.$callback(&raw mut request)).unwrap_or($if_null);
        $host.progress(answer, request.sleep, stringify!($callback), $ticket)
    }};
}

impl Level for Host {
    fn map(&self, agent: Entity) -> Option<&Map> {
        let mut map = rw_map { id: 0 };
        call!(self.map(agent.0, &raw mut map))?.then(|| self.borrow_map(map))?
    }
}

impl Life for Host {
    fn is_alive(&self, entity: Entity) -> bool {
        call!(self.is_alive(entity.0)).unwrap_or(false)
    }
}

impl Positions for Host {
    fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        let mut at = rw_vec3::default();
        call!(self.position(entity.0, &raw mut at))?.then(|| at.into())
    }
}

impl Navigation for Host {
    fn navigable(&mut self, agent: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        let mut at = rw_vec3::from(point);
        call!(self.navigable(agent.0, &raw mut at))?.then(|| at.into())
    }

    fn can_reach(&mut self, agent: Entity, point: [f32; 3]) -> bool {
        call!(self.can_reach(agent.0, point.into())).unwrap_or(true)
    }
}

impl Mover for Host {
    fn move_to(&mut self, walk: &Move) -> Progress {
        request!(self.move_to(rw_move::from(walk)), Some(walk.ticket), RW_FAILURE)
    }

    fn stop_moving(&mut self, agent: Entity, ticket: Ticket) {
        call!(self.stop_moving(agent.0, ticket.into()));
    }

    fn follows_entities(&self) -> bool {
        self.abilities.follows_entities
    }
}

impl Turner for Host {
    fn turn(&mut self, turn: &Turn) -> Progress {
        request!(self.turn(rw_turn::from(turn)), Some(turn.ticket), RW_FAILURE)
    }

    fn look_around(&mut self, sweep: &Sweep) -> Progress {
        request!(self.look_around(rw_sweep::from(sweep)), Some(sweep.ticket), RW_PARK)
    }

    fn stop_turning(&mut self, agent: Entity, ticket: Ticket) {
        call!(self.stop_turning(agent.0, ticket.into()));
    }
}

impl Animator for Host {
    fn animate(&mut self, clip: &Animation<'_>) -> Progress {
        let mut strings = StringStore::default();
        request!(
            self.animate(rw_animation::new(clip, strings.add(clip.name))),
            clip.ticket,
            RW_FAILURE
        )
    }

    fn stop_animating(&mut self, agent: Entity, ticket: Ticket) {
        call!(self.stop_animating(agent.0, ticket.into()));
    }
}

impl Shooter for Host {
    fn shoot(&mut self, shot: &Shot) -> bool {
        let shot = rw_shot::from(shot);
        call!(self.shoot(&raw const shot)).unwrap_or(false)
    }
}

impl Fighter for Host {
    fn strike(&mut self, strike: &Strike) -> Progress {
        request!(self.strike(rw_strike::from(strike)), Some(strike.ticket), RW_FAILURE)
    }

    fn stop_striking(&mut self, agent: Entity, ticket: Ticket) {
        call!(self.stop_striking(agent.0, ticket.into()));
    }
}
