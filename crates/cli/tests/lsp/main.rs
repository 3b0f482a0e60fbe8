//! `ronwood lsp`, driven as an editor would. What each feature gives is tested in `ronwood-tools`.

mod client;
mod diagnostics;
#[cfg(unix)]
mod links;
mod messages;
mod requests;
mod runs;

use serde_json::{Value, json};
use tempfile::TempDir;

use client::Client;

/// A server on a new folder with these files, whose path needs escaping in a URI.
fn serve(files: &[(&str, &str)]) -> (Client, TempDir) {
    let folder = tempfile::Builder::new().prefix("my gäme #1 %20").tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let capabilities = json!({
        "workspace": {"workspaceEdit": {"documentChanges": true}},
        "textDocument": {"completion": {"completionItem": {"snippetSupport": true}}},
    });
    (Client::start(folder.path(), capabilities), folder)
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

/// The first line of each diagnostic's message.
fn messages(diagnostics: &[Value]) -> Vec<&str> {
    diagnostics.iter().map(|it| it["message"].as_str().unwrap().lines().next().unwrap()).collect()
}
