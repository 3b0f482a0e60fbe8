//! The limits of a scene. docs/scenes.md lists them.

/// How far from the origin a point may be, in metres. An f32 still tells millimetres apart there.
pub(crate) const EXTENT: f32 = 10_000.0;
/// Corners in all of a map's outlines.
pub(crate) const CORNERS: usize = 20_000;
/// Places where a map's outlines cross.
pub(crate) const CROSSINGS: usize = 10_000;
/// Actors in a scene, with each `count` counted in full.
pub(crate) const ACTORS: usize = 50_000;
/// Flags, pickups, lights and exits in a scene.
pub(crate) const ENTITIES: usize = 1000;
/// Entries in a scene's `expect`.
pub(crate) const EXPECTATIONS: usize = 1000;
/// Entries in a scene's `stubs`.
pub(crate) const STUBS: usize = 1000;
/// Teams in a scene.
pub(crate) const TEAMS: usize = 32;
/// The longest time, in seconds: one day.
pub const LONGEST_TIME: f32 = 86_400.0;
/// The largest health, damage, speed, count or score that a scene may write.
pub(crate) const AMOUNT: f32 = 1_000_000.0;
/// Enemies that one actor keeps in sight: the nearest.
pub(crate) const PERCEIVED: usize = 16;
/// Events of one name that the arena sends to one agent in one step: the first.
pub(crate) const TREE_EVENTS: usize = 8;
