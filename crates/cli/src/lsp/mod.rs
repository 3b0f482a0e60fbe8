//! `ronwood lsp`: the Language Server Protocol over `ronwood_tools::editing`.
//!
//! Nothing here knows the language. `transport` frames messages, `server` takes them in turn,
//! `documents` turns URIs and positions into paths and byte offsets, and `requests` answers,
//! in the forms that `wire` gives.

mod diagnostics;
mod disk;
mod documents;
mod lines;
mod requests;
mod runs;
mod server;
mod transport;
mod wire;

use crate::exit::Outcome;

/// Serve an editor, with the Language Server Protocol
#[derive(clap::Args)]
pub struct Args {
    /// Use standard input and output, as without it
    #[arg(long)]
    stdio: bool,
}

pub fn run(_: Args) -> Outcome {
    server::serve()
}
