//! `ronwood check`.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use ronwood::map::Map;
use ronwood::tools::{Found, KnownTasks, Report, Source, Span, TestFile, is_test, search_files};
use ronwood::{Diagnostic, Error, Replay, Signatures, Tree};
use ronwood_arena::Scene;
use serde_json::json;

use crate::exit::{Outcome, Stop, Verdict};
use crate::findings::Findings;
use crate::kind::Kind;
use crate::output::{Output, count};
use crate::progress::Progress;

/// Find the mistakes in trees, maps, scenes, tests and tasks files
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The game's tasks [default: the nearest tasks.ron in a tree's folder or above]
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with 1 on a warning too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let mut findings = Findings::default();
    let files = check_all(&args, &mut findings).unwrap_or_else(|error| {
        findings.add_error(None, &error);
        0
    });
    if files == 0 && findings.errors() == 0 {
        findings.add_message(None, "found no tree, map, scene, test or tasks file to check");
    }
    let (errors, warnings) = (findings.errors(), findings.warnings());
    let well = errors == 0 && (warnings == 0 || !args.deny_warnings);
    let mut report = || -> Result<(), Stop> {
        if args.json {
            return out.json(&json!({
                "files": files,
                "errors": errors,
                "warnings": warnings,
                "diagnostics": findings.json(),
            }));
        }
        findings.print(out)?;
        let [files, errors, warnings] = [(files, "file"), (errors, "error"), (warnings, "warning")]
            .map(|(number, noun)| count(number, noun));
        out.verdict(well, format!("{files}, {errors}, {warnings}"))
    };
    Verdict::well_if(well).after(report())
}

/// Gives the number of files checked.
fn check_all(args: &Args, findings: &mut Findings) -> Result<usize, Error> {
    let tasks = KnownTasks::new(args.tasks.as_deref())?;
    let Found { files, errors } = search_files(&args.paths, Kind::may_be_ours);
    errors.iter().for_each(|error| findings.add_error(None, error));
    let named: HashSet<_> = args.paths.iter().collect();
    let results = Progress::map("checking", &files, |path| {
        let kind = if named.contains(path) { Kind::of_named(path) } else { Kind::of(path)? };
        (kind != Kind::Trace || named.contains(path)).then(|| check(path, kind, &tasks))
    });
    for (path, result) in files.iter().zip(&results) {
        match result {
            Some(Ok(warnings)) => warnings.iter().for_each(|warning| findings.add(warning)),
            Some(Err(error)) => findings.add_error(Some(path), error),
            None => {}
        }
    }
    Ok(results.iter().flatten().count())
}

/// Gives the warnings of a file that loads.
fn check(path: &Path, kind: Kind, tasks: &KnownTasks) -> Result<Vec<Diagnostic>, Error> {
    Ok(match kind {
        Kind::Tree => Tree::load(path, &*tasks.for_file(path)?)?.warnings().into(),
        Kind::Tasks => Signatures::load(path).map(|_| Vec::new())?,
        Kind::Tests => {
            let mut report = Report::default();
            TestFile::load(path, tasks)?
                .warnings()
                .iter()
                .for_each(|warning| report.add(warning.clone()));
            if !is_test(path) {
                let (message, help) = (
                    "`ronwood test` will not find these tests",
                    "end the file's name in `.test.ron`",
                );
                report.warning(&Source::read(path)?, Span::default(), message, Some(help.into()));
            }
            report.finish()?
        }
        Kind::Map => Map::load(path)?.warnings().into(),
        Kind::Scene => Scene::load(path)?.warnings().into(),
        Kind::Trace => Replay::new(path).recorded().run().map(|_| Vec::new())?,
    })
}
