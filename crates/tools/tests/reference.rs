//! The manual's page of nodes.

use std::{env, fs};

use ronwood::Signatures;
use ronwood_tools::reference::markdown_page;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/nodes.md");

const INTRODUCTION: &str = "# Nodes and standard tasks

Every built-in node and standard task, with its arguments in order; `x?` can be left out. \
[The tree language](language.md) gives the exact rules, and `ronwood nodes` lists a game's own tasks too.

This page is generated from the code: `RENEW=1 cargo test -p ronwood-tools --test reference`.
";

#[test]
fn the_reference_page_is_up_to_date() {
    let page = format!("{INTRODUCTION}{}", markdown_page(&Signatures::standard()));
    if env::var_os("RENEW").is_some() {
        fs::write(PAGE, &page).unwrap();
    }
    let saved = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    assert!(
        saved == page,
        "docs/nodes.md is stale: RENEW=1 cargo test -p ronwood-tools --test reference"
    );
}
