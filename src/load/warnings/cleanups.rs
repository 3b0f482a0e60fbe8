//! A `cleanup` that writes a key that a `Watch` above its `Finally` reads.

use std::collections::HashSet;

use crate::model::{Model, Op};
use crate::source::Report;

pub(super) fn warn(model: &Model, report: &mut Report) {
    let nodes = &model.nodes;
    // One past each node's last descendant.
    let mut ends = vec![0; nodes.len()];
    for (id, node) in nodes.iter().enumerate().rev() {
        ends[id] = node.children.last().map_or(id + 1, |&last| ends[last as usize]);
    }
    // The latest outermost `Watch` of each key, and the innermost `Finally` that a node cleans up for.
    let mut watches: Vec<Option<usize>> = vec![None; model.keys.len()];
    let mut cleans: Vec<Option<usize>> = vec![None; nodes.len()];
    // Finding a column takes as long as its line, so it is not done more often than it is shown.
    let mut told = HashSet::new();
    for (id, node) in nodes.iter().enumerate() {
        node.children.iter().for_each(|&child| cleans[child as usize] = cleans[id]);
        match &node.op {
            Op::Finally { .. } => cleans[node.children[1] as usize] = Some(id),
            Op::Watch { value, .. } => value.each_key(&mut |key| {
                let watch = &mut watches[key as usize];
                *watch = watch.filter(|&outer| id < ends[outer]).or(Some(id));
            }),
            op => op.each_written_key(|key| {
                let (Some(watch), Some(finally)) = (watches[key as usize], cleans[id]) else { return };
                if watch < finally && id < ends[watch] && told.len() < Report::LIMIT && told.insert((node.source, node.span, key)) {
                    let (name, watch) = (&model.keys[key as usize].name, &nodes[watch]);
                    let message = format!("this cleanup writes `{name}`, which the `Watch` above it watches");
                    let at = model.sources[watch.source as usize].place(watch.span.start);
                    let help = format!("each restart would overwrite the new value: put the `Finally` around the `Watch` at {at}");
                    report.warning(&model.sources[node.source as usize], node.span, message, Some(help));
                }
            }),
        }
    }
}
