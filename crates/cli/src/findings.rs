//! Printing errors and warnings.

use std::path::Path;

use ronwood::Diagnostic;
use ronwood_tools::check::{Finding, Findings};
use serde_json::{Value, json};

use crate::exit::Stop;
use crate::output::{Output, style};

pub fn print(findings: &Findings, out: &mut Output) -> Result<(), Stop> {
    findings.all().iter().try_for_each(|finding| match finding {
        Finding::Placed(diagnostic) => out.diagnostic(diagnostic),
        Finding::Unplaced(_, text) => out.labelled(style::BAD, "error: ", format!("{text}\n")),
    })
}

pub fn json(findings: &Findings) -> Value {
    let one = |finding: &Finding| {
        let (placed, file) = match finding {
            Finding::Placed(found) => (Some(found), Some(found.path())),
            Finding::Unplaced(file, _) => (None, file.as_deref()),
        };
        json!({
            "severity": if finding.is_error() { "error" } else { "warning" },
            "file": file.map(Path::to_string_lossy),
            "line": placed.map(Diagnostic::line),
            "column": placed.map(Diagnostic::column),
            "message": finding.message(),
            "help": placed.and_then(Diagnostic::help),
        })
    };
    findings.all().iter().map(one).collect()
}
