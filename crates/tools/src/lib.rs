//! What Ronwood's tools need and a game does not.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

pub mod catalog;
pub mod diagram;
mod error;
pub mod sim;
pub mod starter;
pub mod syntax;
pub mod view;

pub use error::ToolError;
