//! A small stealth game on macroquad, whose guards and zombies are the stock trees.
//!
//! `cargo run --example stealth [FOLDER [ADDRESS]]`, where the folder holds `trees/` and `maps/`, and
//! the address is that of the debug port.
//!
//! This file owns the runtime: it spawns agents, tells them what they sense, ticks and reloads
//! them, dumps their recordings, and serves a debugger. `stealth/world.rs` is what their tasks act
//! on. The other two files are paths and pictures.

mod stealth {
    pub mod grid;
    pub mod view;
    pub mod world;
}

use std::path::{Path, PathBuf};
use std::time::Duration;

use macroquad::prelude::*;
use ronwood::map::Map;
use ronwood::{
    AgentId, DebugPort, Entity, Error, Key, Output, Runtime, Spawn, Tasks, Text, Tree, Watcher,
};
use stealth::view;
use stealth::world::{Kind, PLAYER, World, lift};

const TICK: Duration = Duration::from_micros(16_667);
const FLIGHT_RECORDER: Duration = Duration::from_secs(60);
const TRACES: &str = "stealth-traces";
const DEBUG_PORT: &str = "7457";

const SEES_PLAYER: Key<bool> = Key::new("sees_player");
const LAST_SEEN: Key<[f32; 3]> = Key::new("last_seen");
const PERCEIVED: Key<Vec<Entity>> = Key::new("perceived");

// In metres and seconds.
const PLAYER_SPEED: f32 = 4.0;
const EARSHOT: f32 = 12.0;

struct Game {
    world: World,
    runtime: Runtime<World>,
    watcher: Watcher,
    debug_port: Option<DebugPort>,
    /// Whether a debugger holds the game.
    is_held: bool,
    guard: Tree,
    zombie: Tree,
    agents: Vec<(AgentId, Entity)>,
    /// The latest news, and the error that stands until a tree is saved without one.
    notice: String,
    error: Option<String>,
}

impl Game {
    fn load(folder: &Path, debug_port: Option<DebugPort>) -> Result<Self, Error> {
        let mut tasks = Tasks::new();
        tasks.add_standard();
        let runtime = Runtime::new(tasks);
        let guard = Tree::load(folder.join("trees/guard.ron"), runtime.signatures())?;
        let zombie = Tree::load(folder.join("trees/zombie.ron"), runtime.signatures())?;
        let mut watcher = Watcher::new()?;
        watcher.watch(&guard)?;
        watcher.watch(&zombie)?;
        let world = World::new(Map::load(folder.join("maps/museum.xml"))?);
        let (agents, notice) = (Vec::new(), String::new());
        let mut game = Self {
            world,
            runtime,
            watcher,
            debug_port,
            is_held: false,
            guard,
            zombie,
            agents,
            notice,
            error: None,
        };
        game.restart()?;
        Ok(game)
    }

    fn restart(&mut self) -> Result<(), Error> {
        for (agent, _) in self.agents.drain(..) {
            self.runtime.despawn(agent, &mut self.world)?;
        }
        self.world.reset();
        let post = Spawn::new().key("lookout", [2.0, 0.0, 8.0]);
        self.spawn(Kind::Guard, vec2(9.0, 4.0), post)?;
        self.spawn(Kind::Guard, vec2(16.0, 4.0), Spawn::new().key("track", "gallery"))?;
        self.spawn(Kind::Guard, vec2(37.0, 15.0), Spawn::new().key("track", "vault"))?;
        for x in [1.5, 3.5, 5.5] {
            self.spawn(Kind::Zombie, vec2(x, 25.0), Spawn::new())?;
        }
        self.say("Reach the exit unseen.");
        Ok(())
    }

    fn spawn(&mut self, kind: Kind, at: Vec2, options: Spawn) -> Result<(), Error> {
        let tree = if kind == Kind::Guard { &self.guard } else { &self.zombie };
        let entity = self.world.add(kind, at);
        let agent = self.runtime.spawn(tree, options.entity(entity))?;
        self.agents.push((agent, entity));
        if let Some(port) = &mut self.debug_port {
            port.set_name(agent, &self.world[entity].name);
        }
        self.runtime.record_last(agent, FLIGHT_RECORDER)
    }

    /// Key presses and clicks become events.
    fn obey(&mut self) -> Result<(), Error> {
        if is_key_pressed(KeyCode::T) {
            self.dump()?;
        }
        if self.is_held {
            return Ok(());
        }
        if is_key_pressed(KeyCode::R) {
            self.restart()?;
        }
        if self.world.outcome().is_some() {
            return Ok(());
        }
        let pointer = view::pointer();
        if is_key_pressed(KeyCode::Space) {
            self.make_noise(self.world[PLAYER].at)?;
        }
        if is_key_pressed(KeyCode::C) {
            self.make_noise(self.world.grid.cast(self.world[PLAYER].at, pointer))?;
        }
        for (zombie, at) in self.all(Kind::Zombie) {
            if is_mouse_button_pressed(MouseButton::Left) {
                self.runtime.send(zombie, "Return", lift(pointer))?;
            }
            if is_mouse_button_pressed(MouseButton::Right) {
                self.runtime.send(zombie, "Attack", lift((pointer - at).normalize_or_zero()))?;
            }
        }
        Ok(())
    }

    fn make_noise(&mut self, at: Vec2) -> Result<(), Error> {
        self.world.noises.push((at, self.world.time));
        for (guard, guard_at) in self.all(Kind::Guard) {
            if guard_at.distance(at) < EARSHOT {
                self.runtime.send(guard, "Sound", lift(at))?;
            }
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Error> {
        self.sense()?;
        self.world.step(TICK.as_secs_f32(), steering() * PLAYER_SPEED);
        self.runtime.tick(TICK, &mut self.world)?;
        for output in self.runtime.drain() {
            match output {
                Output::Log { text, .. } => println!("{text}"),
                Output::Problem { error, .. } => self.error = Some(error.to_string()),
                _ => {}
            }
        }
        // A shot brings the other guards running.
        for at in std::mem::take(&mut self.world.alarms) {
            for (guard, _) in self.all(Kind::Guard) {
                self.runtime.send(guard, "Alarm", lift(at))?;
            }
        }
        while let Some(dead) = self.agents.iter().position(|it| !self.world[it.1].is_alive()) {
            self.runtime.despawn(self.agents.remove(dead).0, &mut self.world)?;
        }
        self.read_states()?;
        if let Some(outcome) = self.world.outcome() {
            self.say(format!("{outcome} Press R to play again."));
        }
        Ok(())
    }

    /// Writes every sense on every tick. A value that has not changed wakes nobody.
    fn sense(&mut self) -> Result<(), Error> {
        for &(agent, entity) in &self.agents {
            let enemies = self.world.enemies_seen_by(entity);
            if self.world[entity].kind == Kind::Zombie {
                self.runtime.set(agent, PERCEIVED, enemies)?;
                continue;
            }
            // To a guard, a zombie is as much an intruder as the player is.
            self.runtime.set(agent, SEES_PLAYER, !enemies.is_empty())?;
            if let Some(&nearest) = enemies.first() {
                self.runtime.set(agent, LAST_SEEN, lift(self.world[nearest].at))?;
            }
        }
        Ok(())
    }

    /// The trees keep their state in a key, for the game to show.
    fn read_states(&mut self) -> Result<(), Error> {
        for &(agent, entity) in &self.agents {
            let (time, body) = (self.world.time, &mut self.world[entity]);
            let key = if body.kind == Kind::Guard { "state" } else { "current_action" };
            let state: Text = self.runtime.get(agent, key)?;
            if body.state != *state {
                body.state = state.to_string();
                println!("{time:6.2} s  {}: {state}", body.name);
            }
        }
        Ok(())
    }

    fn serve(&mut self) {
        let Some(port) = &mut self.debug_port else { return };
        self.is_held = port.serve(&mut self.runtime, &mut self.world);
    }

    fn reload(&mut self) {
        for result in self.watcher.reload(&mut self.runtime, &mut self.world) {
            match result {
                Ok(reloaded) => {
                    let is_guard = *reloaded.old() == self.guard;
                    let tree = if is_guard { &mut self.guard } else { &mut self.zombie };
                    *tree = reloaded.tree().clone();
                    self.error = None;
                    self.say(format!(
                        "Reloaded the {}.",
                        if is_guard { "guard" } else { "zombie" }
                    ));
                }
                Err(error) => self.complain(&error),
            }
        }
    }

    fn dump(&mut self) -> Result<(), Error> {
        for &(agent, entity) in &self.agents {
            let name = &self.world[entity].name;
            self.runtime.dump(agent, format!("{TRACES}/{name}.trace.ron"))?;
        }
        self.say(format!("Saved the last minute. Try: ronwood replay {TRACES}"));
        Ok(())
    }

    fn all(&self, kind: Kind) -> Vec<(AgentId, Vec2)> {
        let bodies = self.agents.iter().map(|&(agent, entity)| (agent, &self.world[entity]));
        bodies.filter(|(_, body)| body.kind == kind).map(|(agent, body)| (agent, body.at)).collect()
    }

    fn say(&mut self, notice: impl Into<String>) {
        self.notice = notice.into();
        println!("{:6.2} s  {}", self.world.time, self.notice);
    }

    fn complain(&mut self, error: &Error) {
        let text = error.to_string();
        if self.error.as_ref() != Some(&text) {
            eprintln!("{text}");
            self.error = Some(text);
        }
    }
}

fn steering() -> Vec2 {
    use KeyCode::{A, D, Down, Left, Right, S, Up, W};
    let held = |keys: [KeyCode; 2]| f32::from(keys.into_iter().any(is_key_down));
    vec2(held([D, Right]) - held([A, Left]), held([S, Down]) - held([W, Up])).normalize_or_zero()
}

#[macroquad::main(window)]
async fn main() {
    let folder = std::env::args_os().nth(1).unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    let address = std::env::args_os().nth(2).unwrap_or(DEBUG_PORT.into());
    // The port may be taken by a second copy of the game, which is no reason to stop.
    let debug_port = DebugPort::open(&address.to_string_lossy())
        .inspect(|port| println!("Debug with: ronwood studio --attach {}", port.address()))
        .inspect_err(|error| eprintln!("{error}"));
    let mut game = Game::load(&PathBuf::from(folder), debug_port.ok()).unwrap_or_else(|error| {
        eprintln!("{error}");
        std::process::exit(1)
    });
    let mut due = Duration::ZERO;
    while !is_key_pressed(KeyCode::Escape) {
        game.reload();
        game.serve();
        let mut result = game.obey();
        due += Duration::from_secs_f32(get_frame_time().clamp(0.0, 0.25));
        while let Some(rest) = due.checked_sub(TICK) {
            due = rest;
            if game.world.outcome().is_none() && !game.is_held {
                result = result.and_then(|()| game.tick());
                // A breakpoint in this tick holds the frame's next one.
                game.serve();
            }
        }
        // An edit can take away a key that the game writes. That is shown like any other mistake.
        if let Err(error) = result {
            game.complain(&error);
        }
        view::draw(&game.world, &game.notice, game.error.as_deref());
        if game.is_held {
            view::draw_hold(game.runtime.ticks());
        }
        next_frame().await;
    }
}

fn window() -> Conf {
    let (window_width, window_height) = view::WINDOW;
    Conf { window_title: "Ronwood stealth".into(), window_width, window_height, ..Conf::default() }
}
