#![doc = include_str!("../README.md")]
#![warn(clippy::disallowed_methods)]

// Each layer imports only those before it.
//
// 1. `frame`, `clock`, `sets`, `output`, `assets`: Bevy's world as tasks see it, system sets, messages, and loading.
// 2. `agents`: the resource that holds the runtime. `runtime_scope` takes it out to run tasks.
// 3. `agent`, `group`: the components that a game adds.
// 4. `doing`, `system`, `standard`: the kinds of task.
// 5. `disabled`, `reload`: keeping agents in step with their entities and their assets.
// 6. `state`: checkpoints and snapshots.
// 7. `tick`, `debugger` and `plugin`: the systems, and their place in the app.

mod agent;
mod agents;
mod assets;
mod clock;
#[cfg(feature = "debug-port")]
mod debugger;
mod disabled;
mod doing;
mod frame;
mod group;
mod output;
mod plugin;
mod reload;
mod runtime_scope;
mod sets;
mod standard;
mod state;
mod system;
mod tick;

pub use agent::{Agent, OnMap};
pub use agents::Agents;
pub use assets::{MapAsset, TreeAsset};
#[cfg(feature = "debug-port")]
pub use debugger::{Debugger, not_held};
pub use doing::Doing;
pub use frame::{Ecs, Frame, tree_entity, world_entity};
pub use group::Group;
pub use output::{Emitted, Problem};
pub use plugin::{RonwoodApp, RonwoodPlugin};
pub use sets::RonwoodSystems;
pub use standard::{Abilities, Animate};
pub use state::{AgentsCheckpoint, AgentsSnapshot, RonwoodWorld};
pub use system::{Answer, Call};
