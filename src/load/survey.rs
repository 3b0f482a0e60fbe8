//! The graph of drafts as a whole: cycles, the size that it would expand to, and what is lasting.

use super::draft::{Draft, DraftId, Drafts, Kind};
use super::limits;
use crate::source::Report;
use crate::syntax::Reader;

pub(super) struct Survey {
    /// Every draft, after its children.
    pub order: Vec<DraftId>,
    pub measures: Vec<Measure>,
}

/// Of a draft with everything that it calls.
#[derive(Clone, Copy, Default)]
pub(super) struct Measure {
    nodes: usize,
    levels: usize,
    /// How many `Branch` calls there are before a node.
    aliases: usize,
    /// The first node in it that is not instant.
    pub lasting: Option<DraftId>,
}

/// Cuts each cycle that it reports. `None` if the tree is too large to expand.
pub(super) fn survey(drafts: &mut Drafts<'_>, report: &mut Report) -> Option<Survey> {
    let order = order(drafts, report);
    let mut measures = vec![Measure::default(); order.len()];
    for &id in &order {
        let draft = &drafts.all[id];
        let is_node = !matches!(draft.kind, Kind::Branch(_));
        let mut measure =
            Measure { lasting: is_lasting(draft).then_some(id), ..Measure::default() };
        for child in draft.children.iter().map(|&child| measures[child]) {
            measure.nodes = measure.nodes.saturating_add(child.nodes);
            measure.levels = measure.levels.max(child.levels);
            measure.aliases = if is_node { 0 } else { child.aliases + 1 };
            measure.lasting = measure.lasting.or(child.lasting);
        }
        measure.nodes = measure.nodes.saturating_add(is_node.into());
        measure.levels += usize::from(is_node);
        measures[id] = measure;
    }
    check_instant(drafts, &measures, report);
    check_size(drafts, &measures, report)?;
    Some(Survey { order, measures })
}

fn is_lasting(draft: &Draft<'_>) -> bool {
    match draft.kind {
        Kind::Task(task, _) => !task.is_instant(),
        Kind::BuiltIn(node) => node.lasting,
        Kind::Unknown | Kind::Branch(_) | Kind::Subtree(_) => false,
    }
}

fn order(drafts: &mut Drafts<'_>, report: &mut Report) -> Vec<DraftId> {
    #[derive(Clone, Copy)]
    enum Mark {
        New,
        /// At this index of the path.
        Open(usize),
        Done,
    }

    let mut marks = vec![Mark::New; drafts.all.len()];
    let mut order = Vec::new();
    // Each draft on the way down, with the number of its children that have been entered.
    let mut path: Vec<(DraftId, usize)> = Vec::new();
    // A file's parts are drafted before their descendants, so a cycle always closes at a call.
    for start in 0..drafts.all.len() {
        if matches!(marks[start], Mark::New) {
            marks[start] = Mark::Open(0);
            path.push((start, 0));
        }
        while let Some((id, entered)) = path.last_mut() {
            let (id, child) = (*id, drafts.all[*id].children.get(*entered).copied());
            *entered += 1;
            match child.map(|child| (child, marks[child])) {
                Some((child, Mark::New)) => {
                    marks[child] = Mark::Open(path.len());
                    path.push((child, 0));
                }
                Some((_, Mark::Open(from))) => {
                    report_cycle(drafts, id, &path[from..], report);
                    drafts.all[id].children.clear();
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
fn callee(drafts: &Drafts<'_>, id: DraftId) -> Option<String> {
    match drafts.all[id].kind {
        Kind::Branch(name) => Some(name.into()),
        Kind::Subtree(file) => Some(drafts.sheets[file].source.path().display().to_string()),
        _ => None,
    }
}

fn report_cycle(
    drafts: &Drafts<'_>,
    call: DraftId,
    cycle: &[(DraftId, usize)],
    report: &mut Report,
) {
    const SHOWN: usize = 20;
    if report.errors() >= Report::LIMIT {
        return;
    }
    let calls = cycle.iter().filter_map(|&(id, _)| callee(drafts, id));
    let first = callee(drafts, call).unwrap_or_default();
    let mut chain: Vec<_> = std::iter::once(first.clone()).chain(calls).take(SHOWN + 1).collect();
    if chain.len() > SHOWN {
        chain.splice(SHOWN - 1.., ["...".into(), first]);
    }
    let what =
        if matches!(drafts.all[call].kind, Kind::Branch(_)) { "branches" } else { "subtrees" };
    let message = format!("a cycle of {what}: {}", chain.join(" -> "));
    let help = "to do something again, use `Forever`, `Repeat` or `Retry`";
    report.error(drafts.source(call), drafts.all[call].syntax.span, message, Some(help.into()));
}

/// Blames a call for what is lasting in its branch or subtree, which may be right elsewhere.
fn check_instant(drafts: &Drafts<'_>, measures: &[Measure], report: &mut Report) {
    let mut seen = vec![false; measures.len()];
    for &(top, ref place) in &drafts.instant {
        let mut pending = vec![top];
        while let Some(id) = pending.pop() {
            let Some(lasting) = measures[id].lasting else { continue };
            if std::mem::replace(&mut seen[id], true) || report.errors() >= Report::LIMIT {
                continue;
            }
            let (draft, culprit) = (&drafts.all[id], &drafts.all[lasting]);
            let name = &culprit.name;
            let (message, help) = if let Some(called) = callee(drafts, id) {
                let at = drafts.source(lasting).place(culprit.syntax.span.start);
                (
                    format!("{place} must be instant, but `{called}` holds `{name}`"),
                    format!("it is at {at}"),
                )
            } else {
                pending.extend(&draft.children);
                if lasting != id {
                    continue;
                }
                let help = "write a key here, and let the tree act on it";
                (format!("{place} must be instant, but `{name}` is lasting"), help.into())
            };
            report.error(drafts.source(id), draft.syntax.head(), message, Some(help));
        }
    }
}

fn check_size(drafts: &Drafts<'_>, measures: &[Measure], report: &mut Report) -> Option<()> {
    let sheet = &drafts.sheets[0];
    let mut check = |limit: limits::Limit, count, id: DraftId| {
        limit.check(
            count,
            &mut Reader::new(drafts.source(id), report),
            drafts.all[id].syntax.head(),
        )
    };
    if let Some(id) = measures.iter().position(|measure| measure.aliases > limits::ALIASES.most) {
        return check(limits::ALIASES, measures[id].aliases, id);
    }
    // A file with `params` is run inside a `Subtree` of its own.
    let wrapper = usize::from(sheet.outline.params.is_some());
    let mut nodes = wrapper;
    for &top in sheet.root.iter().chain(sheet.handlers.iter().flatten()) {
        let levels = measures[top].levels + wrapper;
        // Point at the first node that is too deep.
        let mut deepest = top;
        while levels > limits::LEVELS.most
            && measures[deepest].levels > levels - limits::LEVELS.most
        {
            let children = drafts.all[deepest].children.iter().rev();
            deepest = *children.max_by_key(|&&child| measures[child].levels)?;
        }
        check(limits::LEVELS, levels, deepest)?;
        nodes = nodes.saturating_add(measures[top].nodes);
        check(limits::NODES, nodes, top)?;
    }
    Some(())
}
