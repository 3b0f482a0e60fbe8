//! A game with every standard ability, and one task of its own.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::standard::{
    Animation, Animator, Fighter, Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot,
    Strike, Turn, Turner,
};
use ronwood::{Context, Entity, Progress, Signature, Task, Tasks, Ticket};
use serde::{Deserialize, Serialize};

/// The game's state. It uses only arithmetic that IEEE 754 defines exactly.
#[derive(Clone)]
pub struct World {
    map: Arc<Map>,
    pub(crate) positions: BTreeMap<u64, [f32; 3]>,
    /// The animations that the game has yet to finish.
    pub(crate) playing: Vec<Ticket>,
}

impl World {
    pub(crate) fn new(map: Map) -> Self {
        Self { map: map.into(), positions: BTreeMap::new(), playing: Vec::new() }
    }

    pub(crate) fn tasks() -> Tasks<Self> {
        let mut tasks = Tasks::new();
        tasks.add_standard().lasting(Signature::new("Tally"), Tally);
        tasks
    }
}

struct Tally;

/// Types whose width, order or stored form could differ between platforms.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Draws {
    count: usize,
    debt: isize,
    sum: f64,
    product: u128,
    /// One entry at most, since a snapshot holds the entries in the map's own order.
    last: HashMap<u32, f32>,
}

impl Task<World> for Tally {
    type State = Draws;

    fn update(&self, draws: &mut Draws, cx: &mut Context<'_>, _: &mut World) -> Progress {
        let (whole, unit) = (cx.random_below(1000), cx.random());
        draws.count += 1;
        draws.debt -= whole as isize;
        draws.sum += f64::from(unit) / 3.0;
        draws.product = draws.product << 20 | u128::from(whole);
        draws.last = HashMap::from([(whole, unit)]);
        if draws.count < 6 { Progress::Sleep(Duration::from_millis(50)) } else { Progress::Success }
    }
}

impl Level for World {
    fn map(&self, _: Entity) -> Option<&Map> {
        Some(&self.map)
    }
}

impl Life for World {
    fn is_alive(&self, entity: Entity) -> bool {
        self.positions.contains_key(&entity.0)
    }
}

impl Positions for World {
    fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        self.positions.get(&entity.0).copied()
    }
}

impl Navigation for World {
    fn navigable(&mut self, _: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        point.iter().all(|axis| axis.abs() < 8.0).then_some(point)
    }
}

impl Mover for World {
    fn move_to(&mut self, request: &Move) -> Progress {
        let Some(here) = self.positions.get_mut(&request.agent.0) else { return Progress::Failure };
        let way = [0, 1, 2].map(|axis| request.destination[axis] - here[axis]);
        let left = way.iter().map(|axis| axis * axis).sum::<f32>().sqrt();
        let step = request.speed * request.dt.as_secs_f32();
        if left <= request.radius + step {
            return Progress::Success;
        }
        *here = [0, 1, 2].map(|axis| here[axis] + way[axis] * step / left);
        Progress::Running
    }

    fn stop_moving(&mut self, _: Entity, _: Ticket) {}
}

impl Turner for World {
    fn turn(&mut self, request: &Turn) -> Progress {
        if request.dt.is_zero() { Progress::Running } else { Progress::Success }
    }
}

impl Animator for World {
    fn animate(&mut self, request: &Animation<'_>) -> Progress {
        self.playing.extend(request.ticket.filter(|_| request.is_new));
        Progress::Park
    }

    fn stop_animating(&mut self, _: Entity, ticket: Ticket) {
        self.playing.retain(|playing| *playing != ticket);
    }
}

impl Shooter for World {
    fn shoot(&mut self, request: &Shot) -> bool {
        request.at.is_some_and(|at| at[0] > 0.0)
    }
}

impl Fighter for World {
    fn strike(&mut self, request: &Strike) -> Progress {
        let time = Duration::from_millis(120);
        if request.elapsed < time { Progress::Sleep(time) } else { Progress::Success }
    }
}
