//! What follows from how each written node can end, and from its gates.

use crate::load::graph::{NodeGraph, NodeKind, WrittenId, WrittenNode};
use crate::load::measure::Measurements;
use crate::model::{ChildEndings, Endings, Gate, Op, always, never};
use crate::source::Report;

pub(super) fn warn(graph: &NodeGraph<'_>, measurements: &Measurements, report: &mut Report) {
    let mut flow =
        Flow { graph, measurements, report, facts: vec![Facts::default(); graph.all.len()] };
    for &id in &measurements.order {
        flow.visit(id);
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
            Op::ReactiveSequence { halt_first, .. } => {
                for (&child, _) in earlier {
                    let Some(lasting) = self.measurements.measures[child].lasting else { continue };
                    let WrittenNode { name, kind, .. } = &self.graph.all[lasting];
                    let is_task = matches!(kind, NodeKind::Task(..));
                    if is_task && !halt_first.as_ref().is_none_or(always) {
                        continue;
                    }
                    let message = format!(
                        "`{name}` is lasting, but is not in the last child of the `ReactiveSequence`"
                    );
                    let help =
                        "it starts again on every tick after it ends: move it into the last child";
                    let or = ", or give `halt_first: false` if it ends as it starts";
                    self.warn(child, &message, format!("{help}{}", if is_task { or } else { "" }));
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
