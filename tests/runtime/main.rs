//! The embedding API as a game uses it.

mod agents;
mod allocation;
mod bulk_calls;
mod claims;
#[path = "../cost/mod.rs"]
mod cost;
mod cost_checks;
mod damaged_snapshots;
mod debug_port;
mod deep_trees;
#[path = "../reference/dice.rs"]
mod dice;
mod drifting;
mod explanations;
mod fast_paths;
mod faults;
mod formats;
mod game_types;
mod golden;
mod group_traces;
mod inspecting;
mod kennel;
mod keys;
mod large_snapshots;
mod netcode;
mod pacing;
mod pack;
mod patching;
mod pausing;
mod pins;
mod reloading;
mod repeated_branches;
mod replaying;
mod restoring_trees;
mod rolling_back;
mod shared_keys;
mod snapshots;
mod task_states;
mod tasks;
mod telling;
mod time_scales;
mod trace_files;
mod trace_lines;
mod verdicts;
mod watching;
mod winding_down;

/// `count` items, with commas between them.
fn many(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(", ")
}
