//! `ronwood test`.

mod coverage;
mod scenes;

use std::path::{Path, PathBuf};

use ronwood::Error;
use ronwood::tools::{
    FoundFiles, KnownTasks, TestResults, has_ending, is_test_or_trace, is_trace, replace_file,
    run_file, search_files,
};
use ronwood_tools::FileKind;
use ronwood_tools::check::Findings;
use ronwood_tools::coverage::{
    Coverage, TreeCoverage, add_untested, run_counted, totals, write_lcov,
};
use ronwood_tools::sim::{has_expect, view_failures};
use ronwood_tools::view::failed_tests;

use crate::exit::{Outcome, Stop, Verdict};
use crate::findings;
use crate::output::{Output, count};
use crate::overwrite;
use crate::progress::Progress;
use crate::search::{search, unread_note};
use crate::tasks::TasksOption;
use crate::view;
use scenes::SceneTests;

/// Run *.test.ron files and scenes that have `expect`, and replay *.trace.ron files
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    tasks: TasksOption,
    /// Run only the cases whose names, and the traces and scenes whose paths, contain this
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    filter: String,
    /// Show on the trees' source what each node did
    #[arg(long)]
    coverage: bool,
    /// Write the coverage as LCOV
    #[arg(long, value_name = "FILE", value_parser = overwrite::output_path)]
    lcov: Option<PathBuf>,
    /// Exit with 1 if a smaller share of the nodes ran
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
    /// If a case, a trace or a scene fails, write a page that opens where it went wrong
    #[arg(long, value_name = "OUT.html", value_parser = overwrite::output_path)]
    view: Option<PathBuf>,
}

impl Args {
    fn measures_coverage(&self) -> bool {
        self.coverage || self.lcov.is_some() || self.fail_under.is_some()
    }
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|it| (0.0..=100.0).contains(it)).ok_or("expected a number from 0 to 100")
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let tasks = args.tasks.load()?;
    let is_wanted = |path: &Path| is_test_or_trace(path) || has_expect(path) == Some(true);
    let FoundFiles { files, errors: unread } = search(&args.paths, is_wanted)?;
    overwrite::declare_inputs(files.iter().chain(&args.tasks.file));
    let (mut scenes, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|path| has_expect(path).is_some());
    scenes.retain(|path| path.to_string_lossy().contains(&args.filter));
    let results = Progress::map("testing", &files, |path| {
        if args.measures_coverage() {
            run_counted(path, &tasks, &args.filter)
        } else {
            (run_file(path, &tasks, &args.filter, |_, _| {}), None)
        }
    });
    let (results, counts): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let (scenes, scene_counts) = SceneTests::run(&scenes, &tasks, args.measures_coverage());
    let counts: Vec<_> = counts.into_iter().flatten().chain(scene_counts).collect();

    let mut errors = Findings::default();
    unread.iter().for_each(|error| errors.add_error(None, error));
    for (path, result) in files.iter().zip(&results) {
        let error = result.as_ref().map_or_else(Some, |ran| ran.divergence.as_ref());
        error.inspect(|error| errors.add_error(Some(path), error));
    }
    scenes.errors().for_each(|(path, error)| errors.add_error(Some(path), error));
    let ran = || results.iter().flatten();
    let passed = ran().map(|ran| ran.passed).sum::<usize>() + scenes.passed();
    let failed = ran().map(TestResults::failed).sum::<usize>() + scenes.failed().len();
    let broken = results.len() - ran().count() + scenes.errors().count();
    if passed + failed + broken + unread.len() == 0 {
        return Err(Stop::Problem(match &*args.filter {
            "" => "found no test case: test files are named *.test.ron, and scenes need `expect`"
                .into(),
            filter => format!("found no test case whose name contains `{filter}`"),
        }));
    }

    let coverage = args.measures_coverage().then(|| measure(&args, &tasks, &counts));
    args.lcov.iter().chain(&args.view).try_for_each(|output| overwrite::check(output))?;
    if let Some((path, coverage)) = args.lcov.as_ref().zip(coverage.as_ref()) {
        replace_file(path, |file| write_lcov(coverage, file))?;
    }
    let missed = args.fail_under.filter(|&least| {
        let (ran, nodes) = totals(coverage.iter().flat_map(Coverage::files));
        ran as f64 * 100.0 < least * nodes as f64
    });

    let well = failed + broken + unread.len() == 0 && missed.is_none();
    let mut report = || {
        files.iter().zip(&results).try_for_each(|(path, result)| print_file(path, result, out))?;
        scenes.print_list(out)?;
        out.line("")?;
        findings::print(&errors, out)?;
        ran().flat_map(|ran| &ran.warnings).try_for_each(|warning| out.diagnostic(warning))?;
        for failure in ran().flat_map(|ran| &ran.failures) {
            out.excerpt(&failure.step)?;
            out.line(format_args!("{}\n", failure.details()))?;
        }
        scenes.print_reports(out)?;
        if let Some(coverage) = &coverage {
            if args.coverage {
                coverage::print_sources(coverage, out)?;
            }
            coverage::print_summary(coverage, out)?;
        }
        let mut summary = format!("{passed} passed, {failed} failed");
        if broken > 0 {
            summary += &format!(", {} did not load", count(broken, "file"));
        }
        summary += &unread_note(&unread);
        if let Some(least) = missed {
            summary += &format!(", and coverage is under {least}%");
        }
        out.verdict(well, summary)
    };
    let verdict = Verdict::well_if(well).after(report().and_then(|()| out.flush()));
    if let Some(page) = &args.view {
        let loaded = files
            .iter()
            .zip(&results)
            .filter_map(|(path, ran)| Some((&**path, ran.as_ref().ok()?)));
        let failures = view_failures(failed_tests(loaded, &tasks)?, &scenes.failed())?;
        view::save_failures(&failures, page)?;
    }
    verdict
}

/// The trees under the PATHs count even if no test names them.
fn measure(args: &Args, tasks: &KnownTasks, counts: &[TreeCoverage]) -> Coverage {
    let mut coverage = Coverage::default();
    counts.iter().for_each(|tree| coverage.add(tree));
    let is_tree =
        |path: &Path| has_ending(path, ".ron") && FileKind::of(path) == Some(FileKind::Tree);
    // The search for tests has reported what cannot be read.
    let trees = search_files(&args.paths, is_tree).files;
    overwrite::declare_inputs(&trees);
    add_untested(&mut coverage, &trees, tasks);
    coverage
}

fn print_file(
    path: &Path,
    result: &Result<TestResults, Error>,
    out: &mut Output,
) -> Result<(), Stop> {
    let (well, note) = match result {
        Err(_) => (false, "did not load".into()),
        Ok(ran) => match (ran.passed, ran.failed()) {
            (0, 0) => return Ok(()),
            (_, 0) if is_trace(path) => (true, "replayed".into()),
            _ if is_trace(path) => (false, "diverged".into()),
            (passed, 0) => (true, count(passed, "case")),
            (passed, failed) => (false, format!("{failed} of {}", count(passed + failed, "case"))),
        },
    };
    out.mark(well, format_args!("{} ({note})", path.display()))
}
