//! Nodes that stand where they are not allowed.

use super::graph::{NodeGraph, NodeKind, WrittenId};
use super::measure::{Measure, callee};
use super::node_params::NodeParams;
use crate::source::Report;

/// A kind of node that some places do not allow.
struct Ban {
    /// The first such node in a node.
    first: fn(&Measure) -> Option<WrittenId>,
    /// What is said of the place.
    rule: &'static str,
    /// What is said of a node that breaks the rule.
    fault: &'static str,
    help: &'static str,
}

const LASTING: Ban = Ban {
    first: |measure| measure.lasting,
    rule: "must be instant",
    fault: "is lasting",
    help: "write a key here, and let the tree act on it",
};

const EACH: Ban = Ban {
    first: |measure| measure.each,
    rule: "cannot hold another",
    fault: "is here",
    help: "make the outer one a `ForEach`, which spreads its rounds over ticks, or use `filter` here",
};

pub(super) fn check(
    graph: &NodeGraph<'_>,
    measures: &[Measure],
    params: &NodeParams,
    report: &mut Report,
) {
    let (mut instant, mut under_each) = (graph.instant.clone(), Vec::new());
    for (id, written) in graph.all.iter().enumerate() {
        if written.is("Each") {
            under_each.extend(written.children.iter().map(|&child| (child, "an `Each`".into())));
        }
        let NodeKind::Subtree(file) = written.kind else { continue };
        for (index, node, places) in params.passed(graph, id) {
            let name = &graph.files[file].fields.node_params[index].0;
            let run_in = |place: &str| (node, format!("`{name}` is run in {place}, which"));
            instant.extend(places.instant.map(|reason| run_in(&graph.instant[reason].1)));
            under_each.extend(places.is_under_each.then(|| run_in("an `Each`")));
        }
    }
    LASTING.check(&instant, graph, measures, report);
    EACH.check(&under_each, graph, measures, report);
}

impl Ban {
    /// Reports at a call what is in its branch or subtree, which may be right elsewhere.
    fn check(
        &self,
        places: &[(WrittenId, String)],
        graph: &NodeGraph<'_>,
        measures: &[Measure],
        report: &mut Report,
    ) {
        let Self { first, rule, fault, help } = self;
        let mut seen = vec![false; measures.len()];
        for &(top, ref place) in places {
            let mut pending = vec![top];
            while let Some(id) = pending.pop() {
                let Some(first) = first(&measures[id]) else { continue };
                if std::mem::replace(&mut seen[id], true) || report.errors() >= Report::LIMIT {
                    continue;
                }
                let (written, culprit) = (&graph.all[id], &graph.all[first]);
                let name = &culprit.name;
                let (message, help) = if let Some(called) = callee(graph, id) {
                    let at = graph.source(first).place(culprit.syntax.span.start);
                    (
                        format!("{place} {rule}, but `{called}` holds `{name}`"),
                        format!("it is at {at}"),
                    )
                } else {
                    pending.extend(&written.children);
                    if first != id {
                        continue;
                    }
                    (format!("{place} {rule}, but `{name}` {fault}"), help.to_string())
                };
                report.error(graph.source(id), written.syntax.head(), message, Some(help));
            }
        }
    }
}
