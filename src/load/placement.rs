//! Nodes that stand where they are not allowed.

use super::graph::{NodeGraph, NodeKind, WrittenId};
use super::measure::{Measure, callee};
use super::node_params::NodeParams;
use crate::model::{BuiltIn, Model, Takes};
use crate::source::{Report, Source, Span};

/// A kind of node that some places do not allow.
struct Ban {
    /// The first such node in a node.
    first: fn(&Measure) -> Option<WrittenId>,
    /// What is said of the place.
    rule: &'static str,
    /// What is said of a node that breaks the rule, unless the rule says it all.
    fault: Option<&'static str>,
    help: &'static str,
}

const LASTING: Ban = Ban {
    first: |measure| measure.lasting,
    rule: "must be instant",
    fault: Some("is lasting"),
    help: "write a key here, and let the tree act on it",
};

const EACH: Ban = Ban {
    first: |measure| measure.each,
    rule: "cannot hold another",
    fault: None,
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
        if let NodeKind::BuiltIn(node) = written.kind
            && let [_, child] = written.children[..]
            && let Some(name) = lasting_parameter(node)
            && measures[child].lasting.is_none()
            && !measures[child].is_open
        {
            report_instant(node, name, graph.source(child), graph.all[child].syntax.span, report);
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

/// Finds what is instant only with the nodes that a caller passes.
pub(super) fn check_expanded(model: &Model, report: &mut Report) {
    let lasts = model.holders(|node, below| below || node.may_last());
    for node in &model.nodes {
        if let [_, child] = node.children[..]
            && !lasts[child as usize]
            && let Some(name) = lasting_parameter(node.op.built_in())
        {
            let child = &model.nodes[child as usize];
            let source = &model.sources[child.source as usize];
            report_instant(node.op.built_in(), name, source, child.span, report);
        }
    }
}

/// The parameter that takes a lasting node. That is the second and last of its children.
fn lasting_parameter(node: &BuiltIn) -> Option<&'static str> {
    node.parameters.iter().find(|it| it.takes == Takes::Lasting).map(|it| it.name)
}

fn report_instant(node: &BuiltIn, name: &str, source: &Source, span: Span, report: &mut Report) {
    let message = format!("a `{}`'s `{name}` must be lasting, but this is instant", node.name);
    let help = "follow it with `Idle` to wait on, with a `Wait` to give up later, or with `Yield` to try once";
    report.error(source, span, message, Some(help.into()));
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
                    let fault = fault.map(|fault| format!(", but `{name}` {fault}"));
                    (format!("{place} {rule}{}", fault.unwrap_or_default()), help.to_string())
                };
                report.error(graph.source(id), written.syntax.head(), message, Some(help));
            }
        }
    }
}
