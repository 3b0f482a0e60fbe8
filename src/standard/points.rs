//! The tasks that find a point in the game.
//!
//! What they write must be the same on every platform, so they use only the operations that
//! IEEE 754 rounds exactly: no sine or cosine.

use glam::Vec3;

use super::places::{finite, locate};
use super::{Navigation, Positions};
use crate::{Context, Entity, In, Out, Place, Port, Signature};

/// How often a distance is halved in search of ground.
const HALVINGS: u32 = 16;
/// Random points that are tried in the whole circle, before it starts to shrink.
const FULL_TRIES: u32 = 24;

fn location_port(task: &mut Signature) -> Out<[f32; 3]> {
    task.output(Port::new("position").with_key("target_location").with_doc("The point found."))
}

fn ground(game: &mut (impl Navigation + ?Sized), agent: Entity, point: Vec3) -> Option<[f32; 3]> {
    finite(game.navigable(agent, finite(Some(point.into()))?))
}

pub(super) struct PositionOf {
    entity: In<Entity>,
    position: Out<[f32; 3]>,
}

impl PositionOf {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("PositionOf")
            .with_doc("Finds where an entity is, dead or alive. Fails if it is not in the world.");
        let entity = Port::new("entity").with_key("current_target");
        let position = Port::new("position").with_key("position");
        let ports = Self {
            entity: task.input(entity.with_doc("Whom to find: `self` is the agent.")),
            position: task.output(position.with_doc("Where it is.")),
        };
        (task, ports)
    }

    pub fn run(&self, cx: &mut Context<'_>, game: &mut (impl Positions + ?Sized)) -> bool {
        let point = finite(game.position(cx.get(self.entity)));
        point.map(|point| cx.set(self.position, point)).is_some()
    }
}

pub(super) struct GetChargeLocation {
    direction: In<[f32; 3]>,
    range: In<f32>,
    position: Out<[f32; 3]>,
}

impl GetChargeLocation {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("GetChargeLocation").with_doc(
            "Finds the point at a range from the agent, halving the range until it could stand \
             there. After 16 halvings, gives the agent's own position.",
        );
        let direction = Port::new("direction").with_key("direction");
        let ports = Self {
            direction: task.input(direction.with_doc("Which way. Its length does not matter.")),
            range: task.input(Port::new("range").with_default(10.0).with_doc("How far at most.")),
            position: location_port(&mut task),
        };
        (task, ports)
    }

    pub fn run(&self, cx: &mut Context<'_>, game: &mut (impl Navigation + ?Sized)) -> bool {
        let agent = cx.entity();
        let Some(here) = finite(game.position(agent)) else { return false };
        let direction = Vec3::from(cx.get(self.direction));
        // Scaled first, so that the length of a huge or a tiny direction is still a number.
        let unit = (direction / direction.abs().max_element()).normalize_or_zero();
        let offset = unit * cx.get(self.range).clamp(0.0, f32::MAX);
        let found = (0..=HALVINGS).find_map(|halvings| {
            ground(game, agent, Vec3::from(here) + offset / (1 << halvings) as f32)
        });
        cx.set(self.position, found.unwrap_or(here));
        true
    }
}

pub(super) struct RandomPointNear {
    centre: In<Place>,
    radius: In<f32>,
    position: Out<[f32; 3]>,
}

impl RandomPointNear {
    pub fn declare() -> (Signature, Self) {
        let mut task = Signature::new("RandomPointNear").with_doc(
            "Picks a random point that the agent can reach, within a radius of a centre. Where \
             those are rare it tries ever closer to the centre, and fails if it finds none.",
        );
        let centre = Port::new("centre").with_key("position").with_doc("A point or an entity.");
        let radius = Port::new("radius").with_default(5.0).with_doc("How far off at most.");
        let ports = Self {
            centre: task.input(centre),
            radius: task.input(radius),
            position: location_port(&mut task),
        };
        (task, ports)
    }

    pub fn run(&self, cx: &mut Context<'_>, game: &mut (impl Navigation + ?Sized)) -> bool {
        let Some(centre) = locate(game, cx.get(self.centre)) else { return false };
        let (agent, radius) = (cx.entity(), cx.get(self.radius).clamp(0.0, f32::MAX));
        let tries = if radius > 0.0 { FULL_TRIES + HALVINGS } else { 0 };
        let offsets = (0..tries).filter_map(|attempt| {
            let in_square = Vec3::new(cx.random() * 2.0 - 1.0, 0.0, cx.random() * 2.0 - 1.0);
            let scale = radius / (1 << (attempt + 1).saturating_sub(FULL_TRIES)) as f32;
            (in_square.length_squared() <= 1.0).then_some(in_square * scale)
        });
        let found = offsets.chain([Vec3::ZERO]).find_map(|offset| {
            let point = ground(game, agent, Vec3::from(centre) + offset)?;
            game.can_reach(agent, point).then_some(point)
        });
        found.map(|point| cx.set(self.position, point)).is_some()
    }
}
