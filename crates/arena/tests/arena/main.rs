//! The arena, driven through scene files as the command drives it.

mod cast;
mod edits;
mod expectations;
mod flags;
mod groups;
mod mistakes;
mod modes;
mod movement;
mod play;
mod senses;
mod stock;
mod stubs;
mod traces;
mod votes;
mod weapons;
