//! What Ronwood's tools need and a game does not.
//!
//! Nothing here is covered by the compatibility promise: any release may change it.

pub mod analysis;
pub mod check;
pub mod coverage;
pub mod diagram;
pub mod disk;
pub mod editing;
mod encoding;
mod error;
pub mod expectations;
pub mod explain;
pub mod explore;
pub mod format;
mod kind;
pub mod reference;
pub mod sim;
pub mod starter;
mod stop;
pub mod structure;
pub mod studio;
pub mod syntax;
pub mod view;

pub use error::ToolError;
pub use kind::FileKind;
