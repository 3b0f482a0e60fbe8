//! The game that the guards are in, as their tasks see it. Tasks read what was there before the
//! tick and leave orders, so any number of threads gives one result.

use ronwood::map::Map;
use ronwood::standard::{
    Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot, Turn, Turner,
};
use ronwood::{Borrowed, Borrows, Entity, Progress, Tasks, Ticket};

pub struct Museum;

impl Borrows for Museum {
    type Frame<'a> = Frame<'a>;
}

pub fn tasks() -> Tasks<Borrowed<Museum>> {
    let mut tasks = Tasks::new();
    tasks.add_level().add_positions().add_navigation().add_mover().add_turner().add_shooter();
    tasks
}

#[derive(Clone, Copy)]
pub struct Walk {
    pub ticket: Ticket,
    pub destination: [f32; 3],
    pub seconds: f32,
}

/// A guard's new walk, or the end of its last one.
pub type Order = (Entity, Option<Walk>);

/// Aligned, so that two threads' frames share no cache line.
#[repr(align(128))]
pub struct Frame<'a> {
    pub map: &'a Map,
    pub positions: &'a [[f32; 3]],
    /// How many points of each new walk are tested against the floors: the tasks' real work.
    pub probes: u32,
    pub orders: Vec<Order>,
    /// A checksum of the turns and shots, which does not depend on their order.
    pub aims: u64,
}

impl Frame<'_> {
    #[inline]
    pub fn walk(&mut self, agent: Entity, ticket: Ticket, destination: [f32; 3], speed: f32) {
        let seconds = self.way(self.positions[agent.0 as usize], destination) / speed;
        self.orders.push((agent, Some(Walk { ticket, destination, seconds })));
    }

    #[inline]
    pub fn face(&mut self, agent: Entity, [x, ..]: [f32; 3]) {
        self.aims = self.aims.wrapping_add(agent.0 ^ u64::from(x.to_bits()));
    }

    #[inline]
    pub fn fire(&mut self, agent: Entity, [x, ..]: [f32; 3]) {
        self.aims = self.aims.wrapping_add((agent.0 ^ u64::from(x.to_bits())) << 32);
    }

    /// The straight distance, and more for each stretch of it that is off the floor.
    fn way(&self, from: [f32; 3], to: [f32; 3]) -> f32 {
        let (dx, dz) = (to[0] - from[0], to[2] - from[2]);
        let blocked = |&probe: &u32| {
            let share = probe as f32 / self.probes as f32;
            let point = [from[0] + dx * share, from[2] + dz * share];
            !self.map.floors().iter().any(|floor| encloses(floor.points(), point))
        };
        let detour = (0..self.probes).filter(blocked).count() as f32 / self.probes.max(1) as f32;
        (dx * dx + dz * dz).sqrt() * (1.0 + detour)
    }
}

fn encloses(outline: &[[f32; 2]], [x, z]: [f32; 2]) -> bool {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.fold(false, |inside, (&[ax, az], &[bx, bz])| {
        inside ^ ((az > z) != (bz > z) && x < ax + (z - az) / (bz - az) * (bx - ax))
    })
}

impl Level for Frame<'_> {
    fn map(&self, _: Entity) -> Option<&Map> {
        Some(self.map)
    }
}

impl Life for Frame<'_> {
    fn is_alive(&self, _: Entity) -> bool {
        true
    }
}

impl Positions for Frame<'_> {
    fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        self.positions.get(entity.0 as usize).copied()
    }
}

impl Navigation for Frame<'_> {
    fn navigable(&mut self, _: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        Some(point)
    }
}

impl Mover for Frame<'_> {
    fn move_to(&mut self, request: &Move) -> Progress {
        if request.is_new {
            self.walk(request.agent, request.ticket, request.destination, request.speed);
        }
        Progress::Park
    }

    fn stop_moving(&mut self, agent: Entity, _: Ticket) {
        self.orders.push((agent, None));
    }
}

impl Turner for Frame<'_> {
    fn turn(&mut self, request: &Turn) -> Progress {
        self.face(request.agent, request.towards);
        Progress::Success
    }
}

impl Shooter for Frame<'_> {
    fn shoot(&mut self, request: &Shot) -> bool {
        self.fire(request.agent, request.at.unwrap_or_default());
        true
    }
}
