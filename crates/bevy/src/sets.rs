//! Where the game's systems go.

use bevy_ecs::prelude::*;

/// The plugin's sets in its schedule, which run in this order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RonwoodSystems {
    /// For the game's systems that write keys and send events.
    Sense,
    /// The plugin's own: it starts, reloads and ticks agents, and their tasks run.
    Tick,
    /// For the game's systems that carry out [`Doing`](crate::Doing) and read
    /// [`Emitted`](crate::Emitted).
    Act,
}
