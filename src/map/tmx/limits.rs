//! The bounds on a Tiled map, which docs/limits.md lists.

use crate::map::LIMIT;

const ELEMENTS: usize = 1_000_000;
const DEPTH: usize = 64;
const TILESETS: usize = 256;
const FILES: usize = 4096;

fn at_most(count: usize, limit: usize, what: &str) -> Result<(), String> {
    if count <= limit { Ok(()) } else { Err(format!("this is over the limit of {limit} {what}")) }
}

/// For an element inside `parents` others.
pub(super) fn depth(parents: usize) -> Result<(), String> {
    at_most(parents + 1, DEPTH, "levels of elements")
}

pub(super) fn tilesets(count: usize) -> Result<(), String> {
    at_most(count, TILESETS, "tilesets")
}

pub(super) fn files(count: usize) -> Result<(), String> {
    at_most(count, FILES, "paths to templates and tilesets")
}

/// What has been read or copied so far. A small map can use a large template many times.
#[derive(Default)]
pub(super) struct Budget {
    elements: usize,
    bytes: usize,
}

impl Budget {
    pub fn spend(&mut self, elements: usize, bytes: usize) -> Result<(), String> {
        self.elements = self.elements.saturating_add(elements);
        self.bytes = self.bytes.saturating_add(bytes);
        at_most(self.elements, ELEMENTS, "objects, properties and other elements")?;
        at_most(self.bytes.div_ceil(1 << 20), LIMIT, "MiB of templates, tilesets and properties")
    }

    pub fn is_spent(&mut self) -> bool {
        self.spend(0, 0).is_err()
    }
}
