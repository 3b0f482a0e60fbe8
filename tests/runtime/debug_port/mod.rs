//! The debug port, as a debugger meets it.

mod access;
mod breakpoints;
mod falling_behind;
mod holding;
mod inputs;
mod listing;
mod reloading;
mod rig;
mod watching;
