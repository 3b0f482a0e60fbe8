//! A game that answers as it is told to and notes what it is asked.

use std::collections::BTreeMap;
use std::time::Duration;

use ronwood::map::Map;
use ronwood::standard::{
    Animation, Animator, Fighter, Level, Life, Move, Mover, Navigation, Positions, Shooter, Shot,
    Strike, Sweep, Turn, Turner,
};
use ronwood::{AgentId, Entity, Progress, Runtime, Spawn, Status, Tasks, Ticket, Tree, Value};

pub const ME: Entity = Entity(1);
pub const FOE: Entity = Entity(2);

pub struct Mock {
    pub map: Map,
    pub positions: BTreeMap<Entity, [f32; 3]>,
    pub dead: Vec<Entity>,
    pub navigable: fn([f32; 3]) -> bool,
    pub reachable: fn([f32; 3]) -> bool,
    pub follows: bool,
    pub answer: Progress,
    pub ticket: Option<Ticket>,
    /// New requests and stops.
    pub log: Vec<String>,
    /// Requests that were not new.
    pub polls: usize,
}

impl Mock {
    fn asked(&mut self, is_new: bool, ticket: Option<Ticket>, what: String) -> Progress {
        self.ticket = ticket.or(self.ticket);
        if is_new {
            self.log.push(what);
        } else {
            self.polls += 1;
        }
        self.answer
    }

    fn stopped(&mut self, agent: Entity, ticket: Ticket, what: &str) {
        assert_eq!((agent, Some(ticket)), (ME, self.ticket));
        self.log.push(format!("stop {what}"));
    }
}

impl Level for Mock {
    fn map(&self, _: Entity) -> Option<&Map> {
        Some(&self.map)
    }
}

impl Life for Mock {
    fn is_alive(&self, entity: Entity) -> bool {
        self.positions.contains_key(&entity) && !self.dead.contains(&entity)
    }
}

impl Positions for Mock {
    fn position(&self, entity: Entity) -> Option<[f32; 3]> {
        self.positions.get(&entity).copied()
    }
}

impl Navigation for Mock {
    fn navigable(&mut self, _: Entity, point: [f32; 3]) -> Option<[f32; 3]> {
        assert!(point.iter().all(|coordinate| coordinate.is_finite()));
        (self.navigable)(point).then_some(point)
    }

    fn can_reach(&mut self, _: Entity, point: [f32; 3]) -> bool {
        (self.reachable)(point)
    }
}

/// A game keeps requests in its save game.
fn saved_and_loaded<T: serde::Serialize + serde::de::DeserializeOwned>(request: &T) -> T {
    serde_json::from_str(&serde_json::to_string(request).unwrap()).unwrap()
}

impl Mover for Mock {
    fn move_to(&mut self, request: &Move) -> Progress {
        let Move { destination, speed, radius, .. } = saved_and_loaded(request);
        let what = format!("move {} at {speed} within {radius}", Value::from(destination));
        self.asked(request.is_new, Some(request.ticket), what)
    }

    fn stop_moving(&mut self, agent: Entity, ticket: Ticket) {
        self.stopped(agent, ticket, "moving");
    }

    fn follows_entities(&self) -> bool {
        self.follows
    }
}

impl Turner for Mock {
    fn turn(&mut self, request: &Turn) -> Progress {
        let what = format!("turn {}", Value::from(saved_and_loaded(request).towards));
        self.asked(request.is_new, Some(request.ticket), what)
    }

    fn look_around(&mut self, request: &Sweep) -> Progress {
        let what = format!("sweep {} in {:?}", saved_and_loaded(request).degrees, request.duration);
        self.asked(request.is_new, Some(request.ticket), what)
    }

    fn stop_turning(&mut self, agent: Entity, ticket: Ticket) {
        self.stopped(agent, ticket, "turning");
    }
}

impl Animator for Mock {
    fn animate(&mut self, request: &Animation<'_>) -> Progress {
        self.asked(request.is_new, request.ticket, format!("play {}", request.name))
    }

    fn stop_animating(&mut self, agent: Entity, ticket: Ticket) {
        self.stopped(agent, ticket, "animating");
    }
}

impl Shooter for Mock {
    fn shoot(&mut self, request: &Shot) -> bool {
        self.asked(true, None, format!("shoot {}", Value::from(request.at))) != Progress::Failure
    }
}

impl Fighter for Mock {
    fn strike(&mut self, request: &Strike) -> Progress {
        self.asked(request.is_new, Some(request.ticket), format!("strike {}", request.target.0))
    }

    fn stop_striking(&mut self, agent: Entity, ticket: Ticket) {
        self.stopped(agent, ticket, "striking");
    }
}

/// One agent at the origin, a foe at x = 10, and a game that parks everything.
pub struct Rig {
    pub runtime: Runtime<Mock>,
    pub agent: AgentId,
    pub game: Mock,
}

impl Rig {
    pub fn new(keys: &str, root: &str) -> Self {
        Self::of(&format!("Tree(blackboard: {{ {keys} }}, root: {root})"))
    }

    pub fn of(text: &str) -> Self {
        let mut tasks = Tasks::new();
        tasks.add_standard();
        let mut runtime = Runtime::new(tasks);
        let tree = Tree::parse(text, runtime.signatures()).unwrap();
        let agent = runtime.spawn(&tree, Spawn::new().entity(ME)).unwrap();
        let game = Mock {
            map: Map::parse(include_str!("../../trees/tests.xml")).unwrap(),
            positions: [(ME, [0.0; 3]), (FOE, [10.0, 0.0, 0.0])].into(),
            dead: Vec::new(),
            navigable: |_| true,
            reachable: |_| true,
            follows: false,
            answer: Progress::Park,
            ticket: None,
            log: Vec::new(),
            polls: 0,
        };
        Self { runtime, agent, game }
    }

    /// Ticks by 0.1 s, and gives the root's last status.
    pub fn tick(&mut self, count: usize) -> Status {
        for _ in 0..count {
            self.runtime.tick(Duration::from_millis(100), &mut self.game).unwrap();
        }
        assert_eq!(self.runtime.drain().count(), 0, "a task had a problem");
        self.runtime.status(self.agent).unwrap().unwrap()
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.runtime.set(self.agent, key, value.into()).unwrap();
    }

    pub fn get<T: ronwood::Data>(&self, key: &str) -> T {
        self.runtime.get::<T>(self.agent, key).unwrap()
    }

    pub fn finish(&mut self, succeeded: bool) {
        self.runtime.finish(self.game.ticket.unwrap(), succeeded).unwrap();
    }

    pub fn is_asleep(&self) -> bool {
        self.runtime.awake() == 0
    }

    /// What the game has noted since this was last called.
    pub fn log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.game.log)
    }
}
