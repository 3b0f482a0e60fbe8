//! The project's files and their mistakes, as the page lists them.

use serde_json::{Map, Value, json};

use super::workspace::Workspace;
use crate::FileKind;
use crate::analysis::Problem;
use crate::check::Finding;

pub fn kind_name(kind: FileKind) -> String {
    format!("{kind:?}").to_lowercase()
}

/// Once all has been checked. page/protocol.d.ts describes it.
pub fn listing(workspace: &Workspace) -> Value {
    let mut problems = workspace.project.all_problems();
    let mut files = Map::new();
    let open = workspace.documents().map(|(_, document)| (&*document.path, document.kind));
    let empty = workspace.empty.iter().map(|(path, kind)| (&**path, *kind));
    for (path, kind) in workspace.project.files().chain(open).chain(empty) {
        let Some(name) = workspace.folder.name(path) else { continue };
        files.entry(name.clone()).or_insert_with(|| {
            let found = problems.remove(path).unwrap_or_default();
            let found: Vec<_> = found.iter().map(|it| problem(workspace, it)).collect();
            json!({"path": name, "kind": kind_name(kind), "problems": found})
        });
    }
    files.into_values().collect()
}

pub fn problem(workspace: &Workspace, Problem { range, finding }: &Problem) -> Value {
    let (line, column, help) = match finding {
        Finding::Placed(found) => (found.line(), found.column(), found.help()),
        Finding::Unplaced(..) => (1, 1, None),
    };
    json!({
        "error": finding.is_error(),
        "message": workspace.folder.shorten(finding.message()),
        "help": help.map(|help| workspace.folder.shorten(help)),
        "line": line,
        "column": column,
        "range": [range.start, range.end],
    })
}
