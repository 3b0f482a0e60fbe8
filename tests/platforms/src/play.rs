//! The match whose results are pinned.

use std::io::{self, Write};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ronwood::{
    AgentId, Destination, Entity, Error, Output, Replay, Runtime, Snapshot, Spawn, Tree,
};

use crate::assets;
use crate::world::World;

const AGENTS: u64 = 8;
const TICKS: u64 = 600;

/// A match under way.
pub struct Play {
    /// Its agents.
    pub runtime: Runtime<World>,
    world: World,
    tree: Tree,
    /// Of the `state_hash` after every tick so far.
    states: Digest,
    outputs: Digest,
}

impl Play {
    /// The match before its first tick.
    pub fn new() -> Result<Self, Error> {
        let (mut runtime, mut world) =
            (Runtime::with_seed(World::tasks(), 11), World::new(assets::map()?));
        let tree = assets::tree(runtime.signatures(), str::to_owned)?;
        for number in 0..AGENTS {
            // Entities and groups that differ only above their lowest 32 bits.
            let entity = |number: u64| Entity((number % AGENTS) << 32 | 7);
            world.positions.insert(entity(number).0, [number as f32 * 0.7, 0.0, -1.3]);
            let spawn = Spawn::new().entity(entity(number)).group((number % 2) << 40);
            let spawn = spawn.interval(1 + (number % 3 / 2) as u16);
            runtime.spawn(&tree, spawn.key("perceived", vec![entity(number + 1)]))?;
        }
        Ok(Self { runtime, world, tree, states: Digest::new(), outputs: Digest::new() })
    }

    /// Plays to the end, and calls `between` before each tick.
    pub fn finish(&mut self, between: fn(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        while self.runtime.ticks() < TICKS {
            between(self)?;
            self.change_the_cast()?;
            self.tick(0)?;
            self.states.add(&self.runtime.try_state_hash()?.to_le_bytes());
            for output in self.runtime.drain() {
                match output {
                    Output::Emit { value, .. } => self.outputs.add(value.to_string().as_bytes()),
                    Output::Log { text, .. } => self.outputs.add(text.as_bytes()),
                    other => panic!("{other:?}"),
                }
            }
        }
        Ok(())
    }

    fn agents(&self) -> Vec<AgentId> {
        self.runtime.agents().collect()
    }

    fn change_the_cast(&mut self) -> Result<(), Error> {
        let agents = self.agents();
        match self.runtime.ticks() {
            200 => self.runtime.set_group(agents[1], 0)?,
            230 => self.runtime.set_time_scale(agents[0], 0.37)?,
            260 => self.runtime.set_time_scale(agents[4], 1.9)?,
            300 => self.runtime.despawn(agents[2], &mut self.world)?,
            350 => self.runtime.reset(agents[3], &mut self.world)?,
            400 => {
                let edit = |text: &str| text.replace("Wait(0.3)", "Wait(0.35)");
                let edited = assets::tree(self.runtime.signatures(), edit)?;
                self.runtime.reload(&self.tree, &edited, &mut self.world)?;
                self.tree = edited;
            }
            _ => {}
        }
        Ok(())
    }

    /// A `guess` other than 0 gives the agents other inputs.
    fn tick(&mut self, guess: u64) -> Result<(), Error> {
        let tick = self.runtime.ticks();
        for (number, agent) in (0..).zip(self.agents()) {
            let phase = tick + number * 13 + guess;
            self.runtime.set(agent, "noise", (phase / 3 * 37 % 101) as f32 / 101.0)?;
            self.runtime.set(agent, "danger", phase % 71 < 9)?;
            if phase.is_multiple_of(29) {
                self.runtime.send(agent, "Sound", 0.37)?;
            }
        }
        if tick.is_multiple_of(5) {
            for ticket in std::mem::take(&mut self.world.playing) {
                self.runtime.finish(ticket, true)?;
            }
        }
        self.runtime.tick(Duration::from_nanos(33_333_333 + tick % 7 * 1_000_003), &mut self.world)
    }

    /// Now and then mispredicts and rolls back, or goes on in a new runtime from a save game.
    fn roll_back_or_restore(&mut self) -> Result<(), Error> {
        let tick = self.runtime.ticks();
        if tick.is_multiple_of(17) {
            let (checkpoint, world) = (self.runtime.checkpoint()?, self.world.clone());
            (0..5).try_for_each(|_| self.tick(31))?;
            self.runtime.rollback(&checkpoint)?;
            self.world = world;
        }
        if tick.is_multiple_of(41) {
            let snapshot: Snapshot = ron::from_str(&self.save_game()?).expect("a snapshot");
            self.runtime = Runtime::new(World::tasks());
            self.runtime.restore(&snapshot, std::slice::from_ref(&self.tree))?;
        }
        Ok(())
    }

    fn save_game(&self) -> Result<String, Error> {
        Ok(ron::to_string(&self.runtime.snapshot()?).expect("RON holds any snapshot"))
    }
}

/// Plays once while recording and profiling, and once with rollbacks and restores.
pub fn pins() -> Result<String, Error> {
    let (mut straight, trace) = (Play::new()?, Buffer::default());
    let recorded = straight.agents()[0];
    straight.runtime.record(recorded, Destination::writer(trace.clone()))?;
    straight.runtime.set_profiling(true);
    straight.finish(|_| Ok(()))?;
    straight.runtime.stop_recording(recorded)?;
    assert!(
        straight.runtime.profile().iter().any(|node| node.name() == "Roll" && node.calls() > 0)
    );

    let trace = std::mem::take(&mut *trace.0.lock().unwrap());
    assert!(Replay::from_reader("a.trace.ron", &trace[..])?.recorded().run()?.is_complete());

    let mut rewound = Play::new()?;
    rewound.finish(Play::roll_back_or_restore)?;
    assert_eq!((rewound.states, rewound.outputs), (straight.states, straight.outputs));

    let floor = format!("{:?}", assets::tiled_map()?.floors()[0].points());
    let pins = [
        ("state_hash", straight.states),
        ("outputs", straight.outputs),
        ("snapshot", Digest::of(straight.save_game()?)),
        ("tiled_map", Digest::of(floor)),
        ("trace", Digest::of(trace)),
    ];
    Ok(pins.map(|(name, Digest(number))| format!("{name} {number:016x}\n")).concat())
}

/// 64-bit FNV-1a, since `std`'s hash may change with the compiler.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Digest(u64);

impl Digest {
    fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    fn of(bytes: impl AsRef<[u8]>) -> Self {
        let mut digest = Self::new();
        digest.add(bytes.as_ref());
        digest
    }

    fn add(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }
}

#[derive(Clone, Default)]
struct Buffer(Arc<Mutex<Vec<u8>>>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
