//! The debug port, as a debugger meets it.

mod access;
mod breakpoints;
mod falling_behind;
mod holding;
mod inputs;
mod listing;
mod own_token;
mod reloading;
mod rig;
mod watching;
