//! `Shoot` and `Attack`.

use std::time::Duration;

use super::places::{distance, entity_at, locate};
use super::{Fighter, Positions, Shooter, Shot, Strike};
use crate::{Context, Entity, Game, In, Place, Port, Progress, Signature, Task};

pub(super) struct Shoot {
    target: In<Option<Place>>,
}

impl Shoot {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("Shoot")
            .with_doc("Fires once. Fails if the weapon is not ready or the target is dead.");
        let target = Port::new("target")
            .with_key("current_target")
            .with_doc("What to aim at. Without one, the agent fires where it already aims.");
        let ports = Self { target: task.input(target) };
        (task, ports)
    }

    pub fn run(&self, cx: &mut Context<'_>, game: &mut (impl Shooter + ?Sized)) -> bool {
        let place = cx.get(self.target);
        let at = place.and_then(|place| locate(game, place));
        at.is_some() == place.is_some()
            && game.shoot(&Shot { agent: cx.entity(), at, target: place.and_then(entity_at) })
    }
}

pub(super) struct Attack {
    target: In<Entity>,
    reach: In<f32>,
}

impl Attack {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("Attack")
            .with_doc("Strikes once. Fails if the target is dead or out of reach.");
        let target = Port::new("target").with_key("current_target").with_doc("Whom to strike.");
        let reach = Port::new("reach").with_default(1.5);
        let ports = Self {
            target: task.input(target),
            reach: task
                .input(reach.with_doc("How far off the target may be when the strike starts.")),
        };
        (task, ports)
    }
}

impl<G: Game + ?Sized> Task<G> for Attack
where
    for<'a> G::Frame<'a>: Fighter,
{
    /// How long the strike has taken, once the game has been asked.
    type State = Option<Duration>;

    fn update(
        &self,
        taken: &mut Self::State,
        cx: &mut Context<'_>,
        game: &mut G::Frame<'_>,
    ) -> Progress {
        let (agent, ticket, target) = (cx.entity(), cx.ticket(), cx.get(self.target));
        let (reach, is_new) = (cx.get(self.reach).clamp(0.0, f32::MAX), cx.changed(self.target));
        // Once under way, the outcome is the game's: the blow itself may kill or throw the target.
        if is_new {
            let both = game.position(agent).zip(locate(game, Place::Entity(target)));
            if !both.is_some_and(|(here, there)| distance(here, there) <= reach) {
                if taken.is_some() {
                    game.stop_striking(agent, ticket);
                }
                return Progress::Failure;
            }
        }
        let so_far = taken.filter(|_| !is_new).map(|taken| taken.saturating_add(cx.dt()));
        let elapsed = *taken.insert(so_far.unwrap_or_default());
        game.strike(&Strike { agent, target, reach, is_new, elapsed, ticket })
    }

    fn halt(&self, _: &mut Self::State, cx: &mut Context<'_>, game: &mut G::Frame<'_>) {
        game.stop_striking(cx.entity(), cx.ticket());
    }
}
