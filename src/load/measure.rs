//! The graph of nodes as a whole: cycles, the size that it would expand to, and what is lasting.

use super::graph::{NodeGraph, NodeKind, WrittenId, WrittenNode};
use super::node_params::NodeParams;
use super::{limits, placement};
use crate::source::Report;
use crate::syntax::Reader;

pub(super) struct Measurements {
    /// Every node, after its children.
    pub order: Vec<WrittenId>,
    pub measures: Vec<Measure>,
}

/// Of a node with everything that it calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    nodes: usize,
    levels: usize,
    /// How many `Branch` calls there are before a node.
    aliases: usize,
    /// The first node in it that is not instant.
    pub lasting: Option<WrittenId>,
    /// The first `Each` in it.
    pub each: Option<WrittenId>,
    /// Whether it holds a `Node` parameter, or a node that could not be read.
    pub is_open: bool,
}

/// Cuts each cycle that it reports. `None` if the tree is too large to expand.
pub(super) fn measure(graph: &mut NodeGraph<'_>, report: &mut Report) -> Option<Measurements> {
    let order = order(graph, report);
    let mut measures = vec![Measure::default(); order.len()];
    let mut params = NodeParams::new(graph);
    for &id in &order {
        let written = &graph.all[id];
        let is_node = written.is_node();
        let (lasting, each) = (is_lasting(written).then_some(id), written.is("Each").then_some(id));
        let mut measure =
            Measure { lasting, each, is_open: is_open(written), ..Measure::default() };
        for child in written.children.iter().map(|&child| measures[child]) {
            measure.nodes = measure.nodes.saturating_add(child.nodes);
            measure.levels = measure.levels.max(child.levels);
            measure.aliases = if is_node { 0 } else { child.aliases + 1 };
            measure.lasting = measure.lasting.or(child.lasting);
            measure.each = measure.each.or(child.each);
            measure.is_open |= child.is_open;
        }
        measure.nodes = measure.nodes.saturating_add(is_node.into());
        measure.levels += usize::from(is_node);
        for (_, node, places) in params.passed(graph, id) {
            // In the subtree's own measure, each of the places is one node.
            let node = measures[node];
            measure.nodes =
                measure.nodes.saturating_add(places.count.saturating_mul(node.nodes - 1));
            measure.levels = measure.levels.max(places.above + node.levels);
            measure.lasting = measure.lasting.or(node.lasting);
            measure.each = measure.each.or(node.each);
        }
        measures[id] = measure;
        params.visit(graph, id);
    }
    placement::check(graph, &measures, &params, report);
    check_size(graph, &measures, &params, report)?;
    Some(Measurements { order, measures })
}

fn is_lasting(written: &WrittenNode<'_>) -> bool {
    match written.kind {
        NodeKind::Task(task, _) => !task.is_instant(),
        NodeKind::BuiltIn(node) => node.lasting,
        NodeKind::Unknown | NodeKind::Branch(_) | NodeKind::Parameter(_) | NodeKind::Subtree(_) => {
            false
        }
    }
}

fn is_open(written: &WrittenNode<'_>) -> bool {
    match written.kind {
        NodeKind::Unknown | NodeKind::Parameter(_) => true,
        NodeKind::Branch(_) | NodeKind::Subtree(_) => written.children.is_empty(),
        NodeKind::BuiltIn(_) | NodeKind::Task(..) => false,
    }
}

fn order(graph: &mut NodeGraph<'_>, report: &mut Report) -> Vec<WrittenId> {
    #[derive(Clone, Copy)]
    enum Mark {
        New,
        /// At this index of the path.
        Open(usize),
        Done,
    }

    let mut marks = vec![Mark::New; graph.all.len()];
    let mut order = Vec::new();
    // Each node on the way down, with the number of its children that have been entered.
    let mut path: Vec<(WrittenId, usize)> = Vec::new();
    // A file's parts are added before their descendants, so a cycle always closes at a call.
    for start in 0..graph.all.len() {
        if matches!(marks[start], Mark::New) {
            marks[start] = Mark::Open(0);
            path.push((start, 0));
        }
        while let Some((id, entered)) = path.last_mut() {
            let (id, WrittenNode { children, passed, .. }) = (*id, &graph.all[*id]);
            let passed = || passed.iter().flatten().nth(*entered - children.len());
            let child = children.get(*entered).or_else(passed).copied();
            *entered += 1;
            match child.map(|child| (child, marks[child])) {
                Some((child, Mark::New)) => {
                    marks[child] = Mark::Open(path.len());
                    path.push((child, 0));
                }
                Some((_, Mark::Open(from))) => {
                    report_cycle(graph, id, &path[from..], report);
                    graph.all[id].children.clear();
                }
                Some((_, Mark::Done)) => {}
                None => {
                    marks[id] = Mark::Done;
                    order.push(id);
                    path.pop();
                }
            }
        }
    }
    order
}

/// What a `Branch` or a `Subtree` calls.
pub(super) fn callee(graph: &NodeGraph<'_>, id: WrittenId) -> Option<String> {
    match graph.all[id].kind {
        NodeKind::Branch(_) => Some(graph.all[id].name.to_string()),
        NodeKind::Subtree(file) => Some(graph.files[file].source.path().display().to_string()),
        _ => None,
    }
}

fn report_cycle(
    graph: &NodeGraph<'_>,
    call: WrittenId,
    cycle: &[(WrittenId, usize)],
    report: &mut Report,
) {
    const SHOWN: usize = 20;
    if report.errors() >= Report::LIMIT {
        return;
    }
    let calls = cycle.iter().filter_map(|&(id, _)| callee(graph, id));
    let first = callee(graph, call).unwrap_or_default();
    let mut chain: Vec<_> = std::iter::once(first.clone()).chain(calls).take(SHOWN + 1).collect();
    if chain.len() > SHOWN {
        chain.splice(SHOWN - 1.., ["...".into(), first]);
    }
    let what =
        if matches!(graph.all[call].kind, NodeKind::Branch(_)) { "branches" } else { "subtrees" };
    let message = format!("a cycle of {what}: {}", chain.join(" -> "));
    let help = "to do something again, use `Forever`, `Repeat` or `Retry`";
    report.error(graph.source(call), graph.all[call].syntax.span, message, Some(help.into()));
}

fn check_size(
    graph: &NodeGraph<'_>,
    measures: &[Measure],
    params: &NodeParams,
    report: &mut Report,
) -> Option<()> {
    let file = &graph.files[0];
    let mut check = |limit: limits::Limit, count, id: WrittenId| {
        limit.check(count, &mut Reader::new(graph.source(id), report), graph.all[id].syntax.head())
    };
    if let Some(id) = measures.iter().position(|measure| measure.aliases > limits::ALIASES.most) {
        return check(limits::ALIASES, measures[id].aliases, id);
    }
    // A file with `params` is run inside a `Subtree` of its own.
    let wrapper = usize::from(file.fields.params.is_some());
    let mut nodes = wrapper;
    for &top in file.root.iter().chain(file.handlers.iter().flatten()) {
        let levels = measures[top].levels + wrapper;
        // Point at the first node that is too deep.
        let mut deepest = top;
        while levels > limits::LEVELS.most
            && measures[deepest].levels > levels - limits::LEVELS.most
        {
            let children = graph.all[deepest].children.iter().rev().map(|&child| (child, 1));
            let passed =
                params.passed(graph, deepest).map(|(_, node, places)| (node, places.above));
            let height = |&(node, above): &(WrittenId, usize)| above + measures[node].levels;
            deepest = passed.chain(children).max_by_key(height)?.0;
        }
        check(limits::LEVELS, levels, deepest)?;
        nodes = nodes.saturating_add(measures[top].nodes);
        check(limits::NODES, nodes, top)?;
    }
    Some(())
}
