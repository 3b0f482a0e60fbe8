//! Runs a scene, and reads what happened.

use std::fs;
use std::path::{Path, PathBuf};

use ronwood::{Data, Error};
use ronwood_arena::picture::Actor;
use ronwood_arena::{Event, EventKind, Scene, Score, Simulation};

/// A hall with a thin wall across most of it at x = 20, and a room that has no door.
const HALL: &str = r#"<Logic>
  <Floor points="0 0, 40 0, 40 20, 0 20"/>
  <Floor points="50 0, 60 0, 60 10, 50 10"/>
  <Blocked points="20 0, 20.05 0, 20.05 15, 20 15"/>
  <Rebirth pos="2 0 18"/>
  <Rebirth pos="38 0 18"/>
  <Track name="loop"><Waypoint pos="5 0 5"/><Waypoint pos="55 0 5"/><Waypoint pos="10 0 5"/></Track>
</Logic>"#;

/// Stands still, and keeps what it senses.
const PROBE: &str = r#"Tree(
    blackboard: {
        "sees_player": Bool, "enemy": Entity, "last_seen": Vec3, "perceived": List(Entity),
        "here": Vec3, "health": Float, "ammo": Int, "health_pickup": Vec3, "ammo_pickup": Vec3,
        "has_flag": Bool, "base": Vec3, "own_flag": Vec3, "own_flag_home": Bool,
        "own_flag_carrier": Entity, "enemy_flag": Vec3, "enemy_flag_carrier": Entity,
        "note": Int, "track": Text, "mood": Enum(["Calm", "Cross"]), "friends": List(Entity),
    },
    events: {
        "Sound": On(payload: Vec3, run: Emit("Heard", "event")),
        "Alarm": On(run: Emit("Alarmed")),
        "Hurt": On(payload: Vec3, run: Emit("Hurt", "event")),
        "FlagTaken": On(payload: Vec3, run: Emit("Robbed", "event")),
    },
    root: Idle,
)"#;

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Loads `scene.ron` from a folder that has hall.xml, probe.ron, guard.ron and `files`.
pub fn load(scene: &str, files: &[(&str, &str)]) -> Result<Scene, Error> {
    let folder = tempfile::tempdir().unwrap();
    let guard = fs::read_to_string(repository().join("trees/guard.ron")).unwrap();
    let stock =
        [("hall.xml", HALL), ("probe.ron", PROBE), ("guard.ron", &guard), ("scene.ron", scene)];
    for (name, text) in stock.iter().chain(files) {
        fs::write(folder.path().join(name), text).unwrap();
    }
    Scene::load(folder.path().join("scene.ron"))
}

pub struct Play {
    pub simulation: Simulation,
    pub events: Vec<Event>,
}

/// A scene in the hall, with these fields, not yet begun.
pub fn hall(fields: &str) -> Play {
    hall_with(fields, &[])
}

pub fn hall_with(fields: &str, files: &[(&str, &str)]) -> Play {
    Play::new(&load(&format!("Scene(map: \"hall.xml\", {fields})"), files).unwrap(), 0)
}

impl Play {
    pub fn new(scene: &Scene, seed: u64) -> Self {
        Self { simulation: Simulation::new(scene, seed).unwrap(), events: Vec::new() }
    }

    /// False after the end.
    pub fn step(&mut self) -> bool {
        self.events.extend_from_slice(self.simulation.step().unwrap());
        self.simulation.outcome().is_none()
    }

    pub fn until(&mut self, seconds: f64) -> &mut Self {
        while self.now() < seconds - 1e-6 && self.step() {}
        self
    }

    /// The outcome, and when it came.
    pub fn finish(&mut self) -> (&str, f64) {
        while self.step() {}
        (self.simulation.outcome().unwrap(), self.now())
    }

    pub fn now(&self) -> f64 {
        self.simulation.now().as_millis() as f64 / 1000.0
    }

    /// The events of one kind, each as "time actor detail".
    pub fn told(&self, kind: EventKind) -> Vec<String> {
        let line = |event: &Event| {
            let actor = event.actor.map_or("match", |actor| self.simulation.scene().name(actor));
            let time = event.time.as_millis() as f64 / 1000.0;
            format!("{time} {actor} {}", event.detail).trim_end().to_owned()
        };
        self.events.iter().filter(|event| event.kind == kind).map(line).collect()
    }

    /// The events of one kind by one actor, each as its time and its detail.
    pub fn history(&self, name: &str, kind: EventKind) -> Vec<(f64, &str)> {
        let actor = Some(self.index(name));
        let events = self.events.iter().filter(|event| event.kind == kind && event.actor == actor);
        events.map(|event| (event.time.as_millis() as f64 / 1000.0, &*event.detail)).collect()
    }

    fn index(&self, name: &str) -> usize {
        let scene = self.simulation.scene();
        (0..scene.actors()).find(|&actor| scene.name(actor) == name).unwrap()
    }

    pub fn actor(&self, name: &str) -> Actor<'_> {
        self.simulation.picture().actors.into_iter().find(|actor| actor.name == name).unwrap()
    }

    pub fn team(&self, name: &str) -> Score {
        self.simulation.picture().teams.iter().find(|team| team.0 == name).unwrap().1
    }

    pub fn key<T: Data>(&self, name: &str, key: &str) -> T {
        let agent = self.simulation.agent(self.index(name)).unwrap();
        self.simulation.runtime().get::<T>(agent, key).unwrap()
    }
}

pub fn distance(a: [f32; 2], b: [f32; 2]) -> f32 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}
