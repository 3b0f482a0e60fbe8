//! The plugin in a real `App`, with its assets in a folder on disk.

mod agents;
mod assets;
mod debugging;
mod disabled;
mod game;
mod groups;
mod processed;
mod rolling_back;
mod saving;
mod standard;
mod sync_test;
mod tasks;
