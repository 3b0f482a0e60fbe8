//! Maps, the standard tasks, and the stock characters in a game.

mod characters;
#[path = "../cost/mod.rs"]
mod cost;
mod instant_tasks;
mod lasting_tasks;
mod map_editing;
mod map_properties;
mod map_reading;
mod map_round_trip;
mod map_tiled;
mod mock;
