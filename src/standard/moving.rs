//! `MoveTo`.

use super::places::{distance, entity_at, follow, locate};
use super::{Move, Mover, Positions};
use crate::{Context, Game, In, Place, Port, Progress, Signature, Task};

// A new path is worth asking for once the target has strayed from the old destination by these
// shares of the way left and of the arrival radius.
const STRAY_OF_DISTANCE: f32 = 0.1;
const STRAY_OF_RADIUS: f32 = 0.25;

pub(super) struct MoveTo {
    target: In<Place>,
    speed: In<f32>,
    radius: In<f32>,
}

impl MoveTo {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("MoveTo").with_doc(
            "Walks to a point or an entity, and follows a target that moves or changes. Fails if \
             there is no way there or the entity is dead. Stops when halted.",
        );
        let target = Port::new("target").with_key("target_location").with_doc("Where to go.");
        let speed = Port::new("speed").with_default(1.5);
        let radius = Port::new("radius").with_default(0.25);
        let ports = Self {
            target: task.input(target),
            speed: task.input(speed.with_doc("Units a second. Unless above zero, the task fails.")),
            radius: task.input(radius.with_doc("How near counts as there.")),
        };
        (task, ports)
    }
}

impl<G: Game + ?Sized> Task<G> for MoveTo
where
    for<'a> G::Frame<'a>: Mover,
{
    /// The destination that the game was last given.
    type State = Option<[f32; 3]>;

    fn update(
        &self,
        asked: &mut Self::State,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        let (agent, ticket) = (cx.entity(), cx.ticket());
        let (place, speed) = (cx.get(self.target), cx.get(self.speed));
        let radius = cx.get(self.radius).clamp(0.0, f32::MAX);
        let Some(position) = locate(game, place).filter(|_| speed > 0.0) else {
            if asked.is_some() {
                game.stop_moving(agent, ticket);
            }
            return Progress::Failure;
        };
        let changed = cx.changed(self.target) || cx.changed(self.speed) || cx.changed(self.radius);
        let still_good = |&old: &[f32; 3]| {
            old == position || {
                let left = game.position(agent).map_or(0.0, |here| distance(here, position));
                let strayed = distance(old, position);
                strayed <= left * STRAY_OF_DISTANCE || strayed <= radius * STRAY_OF_RADIUS
            }
        };
        let kept = asked.filter(|_| !changed).filter(still_good);
        let destination = *asked.insert(kept.unwrap_or(position));
        let (target, is_new, dt) = (entity_at(place), kept.is_none(), cx.dt());
        let request = Move { agent, destination, target, speed, radius, is_new, dt, ticket };
        let answer = game.move_to(&request);
        if game.follows_entities() { answer } else { follow(place, answer) }
    }

    fn halt(&self, _: &mut Self::State, cx: &mut Context<'_>, game: &mut G::Frame<'_>) {
        game.stop_moving(cx.entity(), cx.ticket());
    }
}
