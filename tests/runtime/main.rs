//! The embedding API as a game uses it.

mod agents;
mod allocation;
mod faults;
mod formats;
mod golden;
mod kennel;
mod keys;
mod pacing;
mod pins;
mod reloading;
mod replaying;
mod restoring_trees;
mod rolling_back;
mod snapshots;
mod task_states;
mod tasks;
mod trace_files;
mod verdicts;
mod watching;
