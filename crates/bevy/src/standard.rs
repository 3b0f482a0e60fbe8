//! The standard tasks in a Bevy world.

use std::sync::Arc;

use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use ronwood::map::Map;
use ronwood::standard::{
    Animation, Animator, Fighter, Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot,
    Strike, Sweep, Turn, Turner,
};
use ronwood::{Entity as Id, Progress, Ticket};
use serde::{Deserialize, Serialize};

use crate::doing::{begin, stop};
use crate::frame::entity_bits;
use crate::{Frame, MapAsset, OnMap, world_entity};

/// What the standard tasks need to know at once. See
/// [`add_standard_tasks`](crate::RonwoodApp::add_standard_tasks) for those that take time.
///
/// A method that has `&mut World` can hand over to a system with
/// [`World::run_system_cached_with`].
#[expect(unused_variables, reason = "the names are for implementors")]
pub trait Abilities: Send + Sync + 'static {
    /// Where an entity is, with Y up: usually its `Transform`'s translation.
    fn position(&self, world: &World, entity: Entity) -> Option<[f32; 3]>;

    /// By default, whatever has a position is alive.
    fn is_alive(&self, world: &World, entity: Entity) -> bool {
        self.position(world, entity).is_some()
    }

    /// `point`, at the height of the ground, if `agent` could stand there. By default it can.
    fn navigable(&self, world: &mut World, agent: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        Some(point)
    }

    /// Whether `agent` has a way to a navigable point. By default it has.
    fn can_reach(&self, world: &mut World, agent: Entity, point: [f32; 3]) -> bool {
        true
    }

    /// Fires once. False if the weapon is not ready, which by default it never is.
    fn shoot(&self, world: &mut World, agent: Entity, shot: &Shot) -> bool {
        false
    }
}

/// An agent starts an animation. `PlayAnimation` triggers it as an event. `PlayAnimationToEnd`
/// does too, and then waits for the game to finish its [`Doing<Animate>`](crate::Doing).
#[derive(EntityEvent, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Animate {
    /// Who is animated.
    #[serde(with = "entity_bits")]
    pub entity: Entity,
    /// The name that the tree gave.
    pub name: String,
}

#[derive(Resource)]
pub(crate) struct GameAbilities(pub Arc<dyn Abilities>);

fn abilities(world: &World) -> Arc<dyn Abilities> {
    Arc::clone(&world.resource::<GameAbilities>().0)
}

impl Level for Frame<'_> {
    fn map(&self, agent: Id) -> Option<&Map> {
        let OnMap(map) = self.get(world_entity(agent))?;
        Some(self.resource::<Assets<MapAsset>>().get(map)?)
    }
}

impl Life for Frame<'_> {
    fn is_alive(&self, entity: Id) -> bool {
        abilities(self).is_alive(self, world_entity(entity))
    }
}

impl Positions for Frame<'_> {
    fn position(&self, entity: Id) -> Option<[f32; 3]> {
        abilities(self).position(self, world_entity(entity))
    }
}

impl Navigation for Frame<'_> {
    fn navigable(&mut self, agent: Id, point: [f32; 3]) -> Option<[f32; 3]> {
        abilities(self).navigable(self, world_entity(agent), point)
    }

    fn can_reach(&mut self, agent: Id, point: [f32; 3]) -> bool {
        abilities(self).can_reach(self, world_entity(agent), point)
    }
}

impl Shooter for Frame<'_> {
    fn shoot(&mut self, shot: &Shot) -> bool {
        abilities(self).shoot(self, world_entity(shot.agent), shot)
    }
}

/// A method that puts a new request on its agent's entity as a component.
macro_rules! insert_request {
    ($method:ident($request:ty)) => {
        fn $method(&mut self, request: &$request) -> Progress {
            match request.is_new {
                true => begin(self, request.agent, request.ticket, *request),
                false => Progress::Park,
            }
        }
    };
}

impl Mover for Frame<'_> {
    insert_request!(move_to(Move));

    fn stop_moving(&mut self, agent: Id, ticket: Ticket) {
        stop::<Move>(self, agent, ticket);
    }
}

impl Turner for Frame<'_> {
    insert_request!(turn(Turn));
    insert_request!(look_around(Sweep));

    fn stop_turning(&mut self, agent: Id, ticket: Ticket) {
        stop::<Turn>(self, agent, ticket);
        stop::<Sweep>(self, agent, ticket);
    }
}

impl Fighter for Frame<'_> {
    insert_request!(strike(Strike));

    fn stop_striking(&mut self, agent: Id, ticket: Ticket) {
        stop::<Strike>(self, agent, ticket);
    }
}

impl Animator for Frame<'_> {
    fn animate(&mut self, request: &Animation<'_>) -> Progress {
        if !request.is_new {
            return Progress::Park;
        }
        let animate = Animate { entity: world_entity(request.agent), name: request.name.into() };
        let progress = match request.ticket {
            Some(ticket) => begin(self, request.agent, ticket, animate.clone()),
            None => Progress::Success,
        };
        self.trigger(animate);
        self.flush();
        progress
    }

    fn stop_animating(&mut self, agent: Id, ticket: Ticket) {
        stop::<Animate>(self, agent, ticket);
    }
}
