//! What loads, but is unlikely to do what its author meant.
//!
//! A warning is given only where it is sure. Whatever depends on a key or a task may go either way.

use std::collections::HashSet;

use super::graph::{GraphFile, NodeGraph, NodeKind, WrittenId, WrittenNode};
use super::measure::Measurements;
use super::names::Local;
use crate::expr::KeyId;
use crate::model::{ChildEndings, Endings, Gate, Model, Op, always, never};
use crate::source::Report;

pub(super) fn warn(
    graph: &NodeGraph<'_>,
    measurements: &Measurements,
    model: &Model,
    report: &mut Report,
) {
    unused(graph, report);
    let mut flow =
        Flow { graph, measurements, report, facts: vec![Facts::default(); graph.all.len()] };
    for &id in &measurements.order {
        flow.visit(id);
    }
    cleanups(model, report);
}

/// What an included file declares may be for the others that include it.
fn unused(graph: &NodeGraph<'_>, report: &mut Report) {
    for GraphFile { source, fields, usage, branches, called_params, .. } in &graph.files {
        let (top, params) = (fields.names.top, fields.params.as_ref().map_or(0, Vec::len));
        for (key, Local { name, span, source: file, .. }) in fields.names.named().enumerate() {
            if *file == top && !usage.keys.contains(&(key as KeyId)) {
                let what = if key < params { "parameter" } else { "key" };
                let help = Some("no node in this file reads or writes it".into());
                report.warning(source, *span, format!("unused {what} `{name}`"), help);
            }
        }
        let mut not_run = |what: &str, name: &str, span| {
            let help = Some(format!("run it with `Branch(\"{name}\")`, or remove it"));
            report.warning(source, span, format!("unused {what} `{name}`"), help);
        };
        for (index, (name, span)) in fields.node_params.iter().enumerate() {
            if !called_params.contains(&index) {
                not_run("parameter", name, *span);
            }
        }
        for (&(file, entry), &(_, is_called)) in fields.branches.iter().zip(branches) {
            if file == top && !is_called {
                not_run("branch", entry.name, entry.span);
            }
        }
    }
}

/// What a node can do.
#[derive(Clone, Copy, Default)]
struct Facts {
    endings: Endings,
    /// Whether one of its gates can open after it has been noted.
    reopens: bool,
    /// The `Once` after which it never fails again.
    held_by: Option<WrittenId>,
}

struct Flow<'a, 's> {
    graph: &'a NodeGraph<'s>,
    measurements: &'a Measurements,
    report: &'a mut Report,
    facts: Vec<Facts>,
}

/// Whether an argument could make the node fail, by being undefined or out of range.
fn is_doubtful(op: &Op) -> bool {
    let mut doubtful = false;
    op.each_argument(|name, _, expr| {
        let sure = expr
            .as_constant()
            .is_some_and(|value| value.is_set() && value.number().is_none_or(|n| n >= 0.0));
        let mut parameters = op.built_in().parameters.iter();
        doubtful |= !sure && !parameters.any(|it| it.name == name && it.takes.allows_undefined());
    });
    doubtful
}

impl Flow<'_, '_> {
    fn warn(&mut self, id: WrittenId, message: &str, help: String) {
        self.report.warning(
            self.graph.source(id),
            self.graph.all[id].syntax.head(),
            message,
            Some(help),
        );
    }

    fn visit(&mut self, id: WrittenId) {
        let written = &self.graph.all[id];
        let below: Vec<_> = written.children.iter().map(|&child| self.facts[child]).collect();
        let first = below.first().copied().unwrap_or_default();
        self.facts[id] = match (written.kind, written.op()) {
            (NodeKind::Branch(_), _) => first,
            // A subtree forgets its `Once` when it ends.
            (NodeKind::Subtree(_), _) => Facts { held_by: None, ..first },
            (_, None) => Facts {
                endings: Endings { succeeds: true, fails: true },
                reopens: true,
                held_by: None,
            },
            (_, Some(op)) => {
                let main = op.children().main().map_or(first, |index| below[index]);
                let all: Vec<_> = below.iter().map(|child| child.endings).collect();
                let children = ChildEndings { all: &all, main: main.endings };
                for (index, reason) in op.unreached(children) {
                    if let Some(&child) = written.children.get(index) {
                        self.warn(child, "this node can never be reached", reason.into());
                    }
                }
                self.check_interrupts(written, op, &below);
                let held_by = match op.gate() {
                    Gate::FirstThenSecond => (all[0].succeeds
                        && all.get(1).is_none_or(|after| !after.fails))
                    .then_some(id),
                    Gate::Child(_) | Gate::Change(_)
                        if op.children().main().is_some() || below.len() == 1 =>
                    {
                        main.held_by
                    }
                    _ => None,
                };
                let Endings { succeeds, fails } = op.endings(children);
                let endings = Endings { succeeds, fails: fails || is_doubtful(op) };
                Facts { endings, reopens: reopens(op, &below), held_by }
            }
        };
    }

    fn check_interrupts(&mut self, written: &WrittenNode<'_>, op: &Op, below: &[Facts]) {
        let earlier = written.children.iter().zip(below).take(below.len().saturating_sub(1));
        match op {
            // The children from one that never fails onwards have been reported as out of reach.
            Op::Priority { .. } => {
                for (&child, facts) in earlier.take_while(|(_, facts)| facts.endings.fails) {
                    if let Some(once) = facts.held_by {
                        let help = "once it has succeeded, the later children never run: give it `after: Failure`";
                        self.warn(
                            once,
                            "this `Once` would hold the `Priority` for ever",
                            help.into(),
                        );
                    } else if !facts.reopens {
                        let help = "begin it with a `When`, `Check`, `Cooldown` or `Watch`, or use a `Selector`";
                        self.warn(
                            child,
                            "this child of `Priority` can never interrupt the later ones",
                            help.into(),
                        );
                    }
                }
            }
            Op::ReactiveSequence { .. } => {
                for (&child, _) in earlier {
                    let Some(lasting) = self.measurements.measures[child].lasting else { continue };
                    let name = &self.graph.all[lasting].name;
                    let message = format!(
                        "`{name}` is lasting, but is not in the last child of the `ReactiveSequence`"
                    );
                    let help =
                        "it starts again on every tick after it ends: move it into the last child";
                    self.warn(child, &message, help.into());
                }
            }
            _ => {}
        }
    }
}

fn reopens(op: &Op, below: &[Facts]) -> bool {
    let child = |index: usize| below.get(index).is_some_and(|child| child.reopens);
    match op.gate() {
        Gate::Open | Gate::Closed => false,
        Gate::Child(index) => child(index),
        Gate::Children | Gate::FirstThenSecond => below.iter().any(|child| child.reopens),
        Gate::Condition(cond) => !never(cond) && (!always(cond) || child(0)),
        Gate::Cooling => true,
        Gate::Change(value) => value.as_constant().is_none() || child(0),
    }
}

/// Finds a `cleanup` that writes a key that a `Watch` above its `Finally` reads. This looks at the
/// expanded tree, where a parameter and the caller's key are one.
fn cleanups(model: &Model, report: &mut Report) {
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
