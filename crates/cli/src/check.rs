//! `ronwood check`.

use std::path::PathBuf;

use ronwood_tools::check::{CheckSummary, check};
use serde_json::json;

use crate::exit::{Outcome, Stop, Verdict};
use crate::findings;
use crate::output::{Output, count};
use crate::progress::Progress;
use crate::tasks::TasksOption;

/// Find the mistakes in trees, maps, scenes, tests and tasks files
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    tasks: TasksOption,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let CheckSummary { files, parts, findings } =
        check(&args.paths, args.tasks.file.as_deref(), |files, check| {
            Progress::map("checking", files, check)
        });
    let (errors, warnings) = (findings.errors(), findings.warnings());
    let well = errors == 0 && (warnings == 0 || !args.deny_warnings);
    let mut report = || -> Result<(), Stop> {
        if args.json {
            return out.json(&json!({
                "files": files,
                "errors": errors,
                "warnings": warnings,
                "diagnostics": findings::json(&findings),
            }));
        }
        findings::print(&findings, out)?;
        let [files, errors, warnings] = [(files, "file"), (errors, "error"), (warnings, "warning")]
            .map(|(number, noun)| count(number, noun));
        let parts = if parts == 0 { String::new() } else { format!(" ({parts} without a `root`)") };
        out.verdict(well, format!("{files}{parts}, {errors}, {warnings}"))
    };
    Verdict::well_if(well).after(report())
}
