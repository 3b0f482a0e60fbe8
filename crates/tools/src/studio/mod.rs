//! The studio behind its page: the open documents, and the requests that read and change them.
//!
//! It knows no network. The command hands [`Server`] each page's messages, which are JSON.
//!
//! A document is its text, whatever the kind of file. Every edit is a new text, so undo, saving,
//! drafts and conflicts are the same for all editors.

mod assets;
mod delta;
mod document;
mod drafts;
mod folder;
mod history;
mod live;
mod outbox;
mod problems;
mod reloads;
mod requests;
mod server;
mod story;
mod templates;
mod trying;
mod workspace;

pub use assets::asset;
pub use live::{Connection, Dial};
pub use outbox::Outbox;
pub use server::{Inbox, Input, Server};
