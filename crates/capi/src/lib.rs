//! Ronwood for C and C++. `include/ronwood.h` is generated from this crate, and is its reference.
//!
//! # Layers
//!
//! Each imports only those before it.
//!
//! 1. `strings`, `diagnostic`, `error`, `arguments`, `handles`: what every exported function needs.
//! 2. `ids`, `value`, `callback`, `bytes`, `store`, `map`, `port`, `requests`, `abilities`: data in
//!    C's form.
//! 3. `host`, `context`, `task`, `standard`: calling the game.
//! 4. `tasks`, `listing`, `tree`, `patch`, `inspect`, `observation`, `output_queue`, `debug_port`, `runtime`: the
//!    objects that a game creates, and what they give it.
//! 5. `agent`, `checkpoint`, `crowd`, `debug`, `group`, `observe`, `output`, `state`, `trace`, `version`: the other functions.
//!
//! The header has its functions and constants in the order of the modules below.
//!
//! # Safety
//!
//! Every `unsafe` function here relies on the header's rules, which the comments call *the
//! contract*: a pointer is null or valid for its type and count, a string ends in NUL, a value's
//! `kind` names the member that is filled in, and a callback has its declared type and returns.
//! Everything else that a caller can get wrong is checked.
#![allow(unsafe_code, reason = "this crate is the interface to C")]
#![allow(non_camel_case_types, reason = "what C sees has the name that C sees")]
#![deny(clippy::undocumented_unsafe_blocks)]
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod abilities;
mod agent;
mod arguments;
mod bytes;
mod callback;
mod checkpoint;
mod context;
mod crowd;
mod debug;
mod debug_port;
mod diagnostic;
mod error;
mod group;
mod handles;
mod host;
mod ids;
mod inspect;
mod listing;
mod map;
mod observation;
mod observe;
mod output;
mod output_queue;
mod patch;
mod port;
mod requests;
mod runtime;
mod standard;
mod state;
mod store;
mod strings;
mod task;
mod tasks;
#[cfg(test)]
mod tests;
mod trace;
mod tree;
mod value;
mod version;
