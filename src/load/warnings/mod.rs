//! What loads, but is unlikely to do what its author meant.
//!
//! A warning is given only where it is sure. Whatever depends on a key or a task may go either way.
//! One that depends on what is above a node, or on which key a parameter stands for, looks at the
//! expanded tree.

mod cleanups;
mod flow;
mod groups;
mod interrupts;
mod reach;
mod unused;
mod written;

use super::graph::NodeGraph;
use super::measure::Measurements;
use crate::model::{Model, Node};
use crate::source::Report;

pub(super) fn warn(
    graph: &NodeGraph<'_>,
    measurements: &Measurements,
    model: &Model,
    report: &mut Report,
) {
    unused::warn(graph, report);
    written::warn(graph, report);
    flow::warn(graph, measurements, report);
    cleanups::warn(model, report);
    interrupts::warn(model, report);
    groups::warn(model, report);
}

fn warn_at(model: &Model, node: &Node, message: &str, help: &str, report: &mut Report) {
    report.warning(&model.sources[node.source as usize], node.span, message, Some(help.into()));
}
