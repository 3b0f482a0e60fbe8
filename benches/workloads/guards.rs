//! `guards`: the stock guard in a small game. Nothing here loops over all the guards, so the
//! game's cost follows those that are awake, as the runtime's should.

use std::mem::take;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::{AgentId, Borrowed, Entity, Key, Runtime, Spawn, Tree};

use super::museum::{self, Frame, Museum, Order, Walk};
use super::{file, scatter};

/// With 1% disturbed on each tick, a guard is then left alone for ten seconds on average.
const DT: Duration = Duration::from_millis(100);
/// By this tick the guards are out of step, and flight recorders have begun to forget.
const SETTLED: u64 = 250;
const FLIGHT_WINDOW: Duration = Duration::from_secs(10);
/// Long enough to aim and to fire once.
const TICKS_IN_SIGHT: u64 = 15;
/// The longest walk, in ticks.
const WHEEL: usize = 512;
const SEES_PLAYER: Key<bool> = Key::new("sees_player");
const LAST_SEEN: Key<[f32; 3]> = Key::new("last_seen");

pub struct Guards {
    pub runtime: Runtime<Borrowed<Museum>>,
    pub tree: Tree,
    pub agents: Vec<AgentId>,
    map: Map,
    positions: Vec<[f32; 3]>,
    /// Each guard's walk, and the tick at which it ends.
    walks: Vec<Option<(u64, Walk)>>,
    /// Who may arrive on each tick to come. A walk that is called off leaves its entry behind.
    arrivals: Vec<Vec<u32>>,
    /// One list for each frame.
    orders: Vec<Vec<Order>>,
    probes: u32,
    tick: u64,
}

impl Guards {
    /// Three in four patrol, and the rest keep a post.
    pub fn new(count: usize) -> Self {
        let runtime = Runtime::new(museum::tasks());
        let mut guards = Self {
            tree: Tree::load(file("trees/guard.ron"), runtime.signatures()).unwrap(),
            runtime,
            agents: Vec::new(),
            map: Map::load(file("maps/museum.xml")).unwrap(),
            positions: Vec::new(),
            walks: Vec::new(),
            arrivals: vec![Vec::new(); WHEEL],
            orders: vec![Vec::new()],
            probes: 0,
            tick: 0,
        };
        guards.spawn(count);
        guards
    }

    pub fn spawn(&mut self, count: usize) {
        for guard in (self.agents.len() as u64..).take(count) {
            let track = ["gallery", "vault", "gallery", ""][guard as usize % 4];
            let options = Spawn::new().entity(Entity(guard)).key("track", track);
            self.agents.push(self.runtime.spawn(&self.tree, options).unwrap());
            let dice = scatter(guard);
            self.positions.push([(dice % 40) as f32, 0.0, (dice / 40 % 26) as f32]);
            self.walks.push(None);
        }
    }

    /// Gives tasks real work, and shares each tick among `frames` threads.
    pub fn working_on(mut self, frames: usize) -> Self {
        self.probes = 512;
        self.orders.resize(frames, Vec::new());
        self
    }

    /// Turns on every guard's flight recorder.
    pub fn recorded(mut self) -> Self {
        for &agent in &self.agents {
            self.runtime.record_last(agent, FLIGHT_WINDOW).unwrap();
        }
        self
    }

    pub fn settled(mut self) -> Self {
        (0..SETTLED).for_each(|_| self.step());
        self
    }

    /// One whole tick of the game.
    pub fn step(&mut self) {
        self.give_news();
        self.run(DT);
    }

    /// A slightly dearer step, which counts the guards that get a turn in it. The clock moves on
    /// first, because `Runtime::awake` leaves out those whose timers are yet to fire.
    pub fn census(&mut self) -> usize {
        self.give_news();
        self.runtime.advance(DT).unwrap();
        let awake = self.runtime.awake();
        self.run(Duration::ZERO);
        awake
    }

    fn give_news(&mut self) {
        for guard in self.arrivals[self.tick as usize % WHEEL].drain(..) {
            let guard = guard as usize;
            if let Some((_, walk)) = self.walks[guard].take_if(|(ends, _)| *ends == self.tick) {
                self.positions[guard] = walk.destination;
                self.runtime.finish(walk.ticket, true).unwrap();
            }
        }
        let count = self.agents.len();
        if let Some(earlier) = self.tick.checked_sub(TICKS_IN_SIGHT) {
            for (guard, _) in disturbed(earlier, count).filter(|&(_, dice)| is_sighting(dice)) {
                self.runtime.set(self.agents[guard], SEES_PLAYER, false).unwrap();
            }
        }
        for (guard, dice) in disturbed(self.tick, count) {
            let (agent, [x, y, z]) = (self.agents[guard], self.positions[guard]);
            let near = [x + (dice / 8 % 9) as f32 - 4.0, y, z + (dice / 72 % 9) as f32 - 4.0];
            if is_sighting(dice) {
                self.runtime.set(agent, SEES_PLAYER, true).unwrap();
                self.runtime.set(agent, LAST_SEEN, near).unwrap();
            } else {
                let event = if dice % 8 == 1 { "Alarm" } else { "Sound" };
                self.runtime.send(agent, event, near).unwrap();
            }
        }
    }

    fn run(&mut self, dt: Duration) {
        let (map, positions, probes) = (&self.map, &self.positions[..], self.probes);
        let frame =
            |orders: &mut Vec<_>| Frame { map, positions, probes, orders: take(orders), aims: 0 };
        if let [orders] = &mut self.orders[..] {
            let mut frame = frame(orders);
            self.runtime.tick(dt, &mut frame).unwrap();
            *orders = frame.orders;
        } else {
            let mut frames: Vec<_> = self.orders.iter_mut().map(frame).collect();
            self.runtime.tick_parallel(dt, &mut frames).unwrap();
            self.orders.iter_mut().zip(frames).for_each(|(orders, frame)| *orders = frame.orders);
        }
        assert!(self.runtime.drain().next().is_none(), "a guard reported a problem");
        for (Entity(guard), walk) in self.orders.iter_mut().flat_map(|orders| orders.drain(..)) {
            self.walks[guard as usize] = walk.map(|walk| {
                let ticks = (walk.seconds / DT.as_secs_f32()) as u64;
                let ends = self.tick + ticks.clamp(1, WHEEL as u64);
                self.arrivals[ends as usize % WHEEL].push(guard as u32);
                (ends, walk)
            });
        }
        self.tick += 1;
    }
}

/// One guard in a hundred, drawn at random, each with a number that says what happens to it.
fn disturbed(tick: u64, guards: usize) -> impl Iterator<Item = (usize, u64)> {
    (0..guards as u64 / 100).map(move |draw| {
        let dice = scatter(tick << 32 | draw);
        ((dice % guards as u64) as usize, dice / guards as u64)
    })
}

fn is_sighting(dice: u64) -> bool {
    dice.is_multiple_of(8)
}
