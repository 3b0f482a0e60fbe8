//! Checking a part, which is a file without a `root` that trees include.
//!
//! A name that it does not declare may be its includer's, and is no mistake here. The rest is
//! found when a tree that includes it is checked.

use std::path::Path;
use std::rc::Rc;

use super::files::{Files, Open, ParsedFile};
use super::graph::NodeGraph;
use super::{measure, read_from_disk};
use crate::error::Result;
use crate::signature::Signatures;
use crate::source::{Diagnostic, Links, Report, Source};

/// Gives the warnings about a part and the files that it leads to. `report` may hold errors already.
pub fn check_part(
    part: Rc<ParsedFile>,
    tasks: &Signatures,
    links: Links,
    open: Open<'_>,
    mut report: Report,
) -> Result<Vec<Diagnostic>> {
    let files = Files::gather(part, tasks, links, open, &mut report);
    if let Some(mut graph) = NodeGraph::of(&files, tasks, true, &mut report) {
        measure::measure(&mut graph, &mut report);
    }
    report.finish()
}

/// [`check_part`] for a file on the disk.
pub fn load_part(path: &Path, tasks: &Signatures) -> Result<Vec<Diagnostic>> {
    let mut open = |path: &Path, _: &mut Report| ParsedFile::decode(path, read_from_disk(path));
    let part = ParsedFile::new(Source::read(path)?)?;
    check_part(part, tasks, Links::Follow, &mut open, Report::default())
}
