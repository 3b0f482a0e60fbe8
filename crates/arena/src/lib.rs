//! The headless game in which the `ronwood` command runs scenes.
//!
//! This crate is the command's internals: **its Rust API may change in any release**. Scene files
//! and the output of `ronwood sim` are what is kept.
//!
//! It hosts trees as any game would, through the public API of `ronwood`, and knows nothing of
//! any one character. A run is a function of the scene and the seed alone.
//!
//! ```
//! use ronwood_arena::{Scene, Simulation};
//!
//! let text = r#"Scene(
//!     actors: [Player(at: (0, 0, 0))],
//!     entities: [Exit((9, 0, 0))],
//!     script: [At(0, "player", Walk((9, 0, 0)))],
//! )"#;
//! let mut simulation = Simulation::new(&Scene::parse("walk.ron", text)?, 0)?;
//! while simulation.outcome().is_none() {
//!     simulation.step()?;
//! }
//! assert_eq!(simulation.outcome(), Some("escaped"));
//! # Ok::<(), ronwood::Error>(())
//! ```
//!
//! # Layers
//!
//! Each imports only those before it.
//!
//! 1. `limits`, `plane`, `random`, `event`, `verdict`: constants, geometry, the generator, the
//!    timeline, and what came of an expectation.
//! 2. `level`: where an actor can stand, see and walk.
//! 3. `config`: a checked scene, as plain data.
//! 4. `scene` reads a file into a `config`. `world` is the state of a run.
//! 5. `systems`: the rules, as functions that change the world.
//! 6. `agents`: the Ronwood runtime, and the keys, events and tasks that join it to the world.
//! 7. `picture`, a view of one moment, and `simulation`, which runs the steps and checks the
//!    expectations.

mod agents;
mod config;
mod event;
mod level;
mod limits;
pub mod picture;
mod plane;
mod random;
mod scene;
mod simulation;
mod systems;
mod verdict;
mod world;

pub use agents::StateTime;
pub use config::{ActorKind, Expectation, Mode, Supply};
pub use event::{Event, EventKind};
pub use limits::LONGEST_TIME;
pub use scene::Scene;
pub use simulation::Simulation;
pub use verdict::{ActorValues, Breach, Reading, Verdict};
pub use world::{Score, World};
