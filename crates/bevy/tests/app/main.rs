//! The plugin in a real `App`, with its assets in a folder on disk.

mod agents;
mod assets;
mod game;
mod groups;
mod standard;
mod tasks;
