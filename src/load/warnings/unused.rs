//! Declarations that nothing names.

use crate::expr::KeyId;
use crate::load::graph::{GraphFile, NodeGraph};
use crate::load::names::Local;
use crate::source::Report;

/// What an included file declares may be for the others that include it.
pub(super) fn warn(graph: &NodeGraph<'_>, report: &mut Report) {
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
