//! `frame`: all that a game does for its guards in one frame. It writes their senses, ticks them
//! and reads their states.

use std::mem::take;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::{AgentId, Borrowed, Entity, Key, KeyTracker, Runtime, Spawn, Text, Ticket, Tree};

use super::museum::{self, Frame, Museum, Order, Walk};
use super::{DT, file, scatter};

/// Each guard sees the player for 2 s in every 40 s, so 5% do at any time.
const CYCLE: u64 = 2400;
const FRAMES_IN_SIGHT: u64 = CYCLE / 20;
/// By this frame every guard has been through its cycle.
pub const SETTLED: usize = CYCLE as usize;
/// Twenty sounds a frame among 10,000 guards.
const GUARDS_FOR_A_SOUND: usize = 500;
const LONGEST_WALK: Duration = Duration::from_secs(4);
/// More than the frames of the longest walk.
const WHEEL: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Idle,
    Patrol,
    Investigate,
    Search,
    Chase,
    Aim,
    Shooting,
}

ronwood::impl_enum!(State { Idle, Patrol, Investigate, Search, Chase, Aim, Shooting });

/// What has happened since the last frame, besides who sees the player.
#[derive(Default)]
pub struct News {
    pub player: [f32; 3],
    /// Those who see the player, in order.
    pub seers: Vec<u32>,
    pub sounds: Vec<(u32, [f32; 3])>,
    /// Whose walks have ended.
    pub arrivals: Vec<(u32, Ticket)>,
}

/// What thinks for the guards. A frame calls these in order.
pub trait Minds {
    /// Takes whether each guard sees the player.
    fn sense(&mut self, sees: &[bool]);
    fn inform(&mut self, news: &News);
    fn tick(&mut self, frame: &mut Frame<'_>);
    /// Brings each guard's state up to date.
    fn read(&mut self, states: &mut [State]);
}

/// Three in four patrol, and the rest keep a post.
pub fn track(guard: usize) -> &'static str {
    ["gallery", "vault", "gallery", ""][guard % 4]
}

/// The game's own state, which a rollback restores.
#[derive(Default)]
pub struct World {
    sees: Vec<bool>,
    news: News,
    positions: Vec<[f32; 3]>,
    /// Each guard's walk, and the frame at which it ends.
    walks: Vec<Option<(u64, Walk)>>,
    /// Who may arrive in each frame to come. A walk that is called off leaves its entry behind.
    arrivals: Vec<Vec<u32>>,
    orders: Vec<Order>,
    /// Of every walk, turn and shot that was asked for.
    checksum: u64,
    frame: u64,
}

pub struct Game<M> {
    pub minds: M,
    pub world: World,
    /// What was last read from `minds`. A rollback leaves it to the next read.
    pub states: Vec<State>,
    map: Map,
    /// Who catches sight of the player in each frame of the cycle.
    sightings: Vec<Vec<u32>>,
}

impl<M: Minds> Game<M> {
    pub fn new(count: usize, minds: impl FnOnce(usize, &Map) -> M) -> Self {
        let mut sightings = vec![Vec::new(); CYCLE as usize];
        (0..count as u32)
            .for_each(|guard| sightings[(scatter(!u64::from(guard)) % CYCLE) as usize].push(guard));
        let position =
            |guard| [(scatter(guard) % 40) as f32, 0.0, (scatter(guard) / 40 % 26) as f32];
        // Once the guards are out of step, no frame's list is longer.
        let room = count / 50 + 16;
        let world = World {
            sees: vec![false; count],
            news: News {
                seers: Vec::with_capacity(count),
                arrivals: Vec::with_capacity(count),
                ..News::default()
            },
            positions: (0..count as u64).map(position).collect(),
            walks: vec![None; count],
            arrivals: (0..WHEEL).map(|_| Vec::with_capacity(room)).collect(),
            orders: Vec::with_capacity(2 * count),
            checksum: 0,
            frame: 0,
        };
        let map = Map::load(file("maps/museum.xml")).unwrap();
        Self { minds: minds(count, &map), world, states: vec![State::Idle; count], map, sightings }
    }

    pub fn after(mut self, frames: usize) -> Self {
        (0..frames).for_each(|_| self.frame());
        self
    }

    pub fn frame(&mut self) {
        self.frame_with(|_| {});
    }

    /// One frame. `lap` is called after each of the parts that `Minds` has, and the game's own.
    pub fn frame_with(&mut self, mut lap: impl FnMut(Part)) {
        let Self { minds, world, states, map, sightings } = self;
        world.gather_news(sightings);
        lap(Part::Game);
        minds.sense(&world.sees);
        lap(Part::Sense);
        minds.inform(&world.news);
        lap(Part::Inform);
        let mut frame = Frame {
            map,
            positions: &world.positions,
            probes: 0,
            orders: take(&mut world.orders),
            aims: 0,
        };
        minds.tick(&mut frame);
        world.orders = frame.orders;
        world.checksum = world.checksum.wrapping_add(frame.aims);
        lap(Part::Tick);
        minds.read(states);
        lap(Part::Read);
        world.take_orders();
        lap(Part::Game);
    }

    /// Of every walk, turn and shot so far, and of the guards' states now.
    pub fn checksum(&self) -> u64 {
        self.states.iter().fold(self.world.checksum, |sum, &state| scatter(sum ^ state as u64))
    }
}

#[derive(Clone, Copy)]
pub enum Part {
    Game,
    Sense,
    Inform,
    Tick,
    Read,
}

impl World {
    /// Becomes a copy of `other`, in the memory that it has. Between frames there are no orders,
    /// and of the news only the seers last.
    pub fn copy_from(&mut self, other: &Self) {
        self.sees.clone_from(&other.sees);
        self.news.seers.clone_from(&other.news.seers);
        self.positions.clone_from(&other.positions);
        self.walks.clone_from(&other.walks);
        self.arrivals.clone_from(&other.arrivals);
        (self.checksum, self.frame) = (other.checksum, other.frame);
    }

    fn gather_news(&mut self, sightings: &[Vec<u32>]) {
        let (news, frame) = (&mut self.news, self.frame);
        news.player = [(frame % 800) as f32 / 20.0, 0.0, (frame % 520) as f32 / 20.0];
        for (sees, began) in [(false, frame + CYCLE - FRAMES_IN_SIGHT), (true, frame)] {
            for &guard in &sightings[(began % CYCLE) as usize] {
                self.sees[guard as usize] = sees;
                match news.seers.binary_search(&guard) {
                    Ok(at) => drop(news.seers.remove(at)),
                    Err(at) if sees => news.seers.insert(at, guard),
                    Err(_) => {}
                }
            }
        }
        news.arrivals.clear();
        for guard in self.arrivals[frame as usize % WHEEL].drain(..) {
            if let Some((_, walk)) = self.walks[guard as usize].take_if(|(ends, _)| *ends == frame)
            {
                self.positions[guard as usize] = walk.destination;
                news.arrivals.push((guard, walk.ticket));
            }
        }
        let count = self.sees.len() as u64;
        news.sounds.clear();
        news.sounds.extend((0..count / GUARDS_FOR_A_SOUND as u64).map(|draw| {
            let dice = scatter(frame << 32 | draw);
            let ([x, y, z], dice, guard) =
                (self.positions[(dice % count) as usize], dice / count, dice % count);
            (guard as u32, [x + (dice % 9) as f32 - 4.0, y, z + (dice / 9 % 9) as f32 - 4.0])
        }));
    }

    fn take_orders(&mut self) {
        for (Entity(guard), walk) in self.orders.drain(..) {
            self.walks[guard as usize] = walk.map(|walk| {
                let frames = walk.seconds.min(LONGEST_WALK.as_secs_f32()) / DT.as_secs_f32();
                let ends = self.frame + (frames as u64).max(1);
                self.arrivals[ends as usize % WHEEL].push(guard as u32);
                let [x, _, z] = walk.destination.map(|it| u64::from(it.to_bits()));
                self.checksum =
                    self.checksum.wrapping_add(scatter(guard << 32 ^ ends) ^ (x << 32 | z));
                (ends, walk)
            });
        }
        self.frame += 1;
    }
}

const SEES_PLAYER: Key<bool> = Key::new("sees_player");
const LAST_SEEN: Key<[f32; 3]> = Key::new("last_seen");
const STATE_NAME: Key<Text> = Key::new("state");
const STATE: Key<State> = Key::new("state");

/// The stock guard. Without a tracker it makes a call for each guard and key.
pub struct Ronwood {
    pub runtime: Runtime<Borrowed<Museum>>,
    agents: Vec<AgentId>,
    tracker: Option<KeyTracker<State>>,
}

impl Ronwood {
    pub fn with_single_calls(count: usize, _: &Map) -> Self {
        let mut runtime = Runtime::new(museum::tasks());
        let tree = Tree::load(file("trees/guard.ron"), runtime.signatures()).unwrap();
        let spawn = |guard| {
            let options = Spawn::new().entity(Entity(guard as u64)).key("track", track(guard));
            runtime.spawn(&tree, options).unwrap()
        };
        Self { agents: (0..count).map(spawn).collect(), runtime, tracker: None }
    }

    pub fn with_bulk_calls(count: usize, map: &Map) -> Self {
        Self { tracker: Some(KeyTracker::new(STATE)), ..Self::with_single_calls(count, map) }
    }
}

impl Minds for Ronwood {
    fn sense(&mut self, sees: &[bool]) {
        let writes = self.agents.iter().copied().zip(sees.iter().copied());
        match self.tracker {
            Some(_) => self.runtime.set_each(SEES_PLAYER, writes).unwrap(),
            None => {
                writes.for_each(|(agent, sees)| self.runtime.set(agent, SEES_PLAYER, sees).unwrap())
            }
        }
    }

    fn inform(&mut self, news: &News) {
        let Self { runtime, agents, tracker } = self;
        news.arrivals.iter().for_each(|&(_, ticket)| runtime.finish(ticket, true).unwrap());
        let writes = news.seers.iter().map(|&guard| (agents[guard as usize], news.player));
        match tracker {
            Some(_) => runtime.set_each(LAST_SEEN, writes).unwrap(),
            None => writes.for_each(|(agent, at)| runtime.set(agent, LAST_SEEN, at).unwrap()),
        }
        for &(guard, at) in &news.sounds {
            runtime.send(agents[guard as usize], "Sound", at).unwrap();
        }
    }

    fn tick(&mut self, frame: &mut Frame<'_>) {
        self.runtime.tick(DT, frame).unwrap();
        assert!(self.runtime.drain().next().is_none(), "a guard reported a problem");
    }

    fn read(&mut self, states: &mut [State]) {
        let Self { runtime, agents, tracker } = self;
        if let Some(tracker) = tracker {
            for &(agent, state) in runtime.changes(tracker).unwrap() {
                states[runtime.entity(agent).unwrap().0 as usize] = state;
            }
            return;
        }
        for (state, &agent) in states.iter_mut().zip(&*agents) {
            *state = match runtime.get(agent, STATE_NAME).unwrap().as_str() {
                "Patrol" => State::Patrol,
                "Investigate" => State::Investigate,
                "Search" => State::Search,
                "Chase" => State::Chase,
                "Aim" => State::Aim,
                "Shooting" => State::Shooting,
                _ => State::Idle,
            };
        }
    }
}
