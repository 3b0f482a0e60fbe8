//! What is suspect in one node as it is written.

use crate::expr::Expr;
use crate::load::graph::{GraphFile, NodeGraph, WrittenId};
use crate::model::{Op, Remembers};
use crate::source::Report;
use crate::syntax::Form;

pub(super) fn warn(graph: &NodeGraph<'_>, report: &mut Report) {
    for id in 0..graph.all.len() {
        jitter(graph, id, report);
    }
    for (index, file) in graph.files.iter().enumerate() {
        if index > 0 || file.fields.params.is_some() {
            forgetful_root(graph, file, report);
        }
    }
}

fn jitter(graph: &NodeGraph<'_>, id: WrittenId, report: &mut Report) -> Option<()> {
    let written = &graph.all[id];
    let Op::Wait { seconds, jitter } = written.op()? else { return None };
    let number = |expr: &Expr| expr.as_constant()?.number();
    let (low, high) = (number(seconds)?, number(jitter.as_ref()?)?);
    (low >= 0.0 && high > low).then_some(())?;

    let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
    let mut help =
        format!("for a time from {low} to {high} seconds, write `Wait({middle}, {half})`");
    if let Some([whole, part]) = written.syntax.positional()
        && let (Form::Int(_), Form::Int(_)) = (&whole.form, &part.form)
    {
        let [whole, part] = [whole, part].map(|it| graph.source(id).slice(it.span));
        help += &format!("; for a fraction, write `Wait({whole}.{part})`");
    }
    let message = "this `Wait` has more `jitter` than `seconds`, so it often does not wait at all";
    report.warning(graph.source(id), written.syntax.head(), message, Some(help));
    Some(())
}

fn forgetful_root(graph: &NodeGraph<'_>, file: &GraphFile<'_>, report: &mut Report) -> Option<()> {
    let mut top = &graph.all[file.root?];
    let at = top.syntax.head();
    while !top.is_node() {
        top = &graph.all[top.children[0]];
    }
    let help = match top.op()?.remembers() {
        Remembers::Success => "put the `Once` around the `Subtree` that calls this file",
        Remembers::Place => {
            "write `Sequence`, or make it a branch of a file that the callers include"
        }
        _ => return None,
    };
    let message = format!("a `{}` at the root of a subtree forgets whenever it stops", top.name);
    report.warning(file.source, at, message, Some(help.into()));
    Some(())
}
