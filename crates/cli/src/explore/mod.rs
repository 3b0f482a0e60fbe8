//! `ronwood explore`.

mod interrupt;
mod report;
mod save;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use ronwood::tools::{FoundFiles, KnownTasks, TestFile, TestResults, identity, is_test};
use ronwood_tools::check::Findings;
use ronwood_tools::explore::{Exploration, Explorer};
use ronwood_tools::view::failed_tests;

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::Output;
use crate::overwrite;
use crate::progress::Progress;
use crate::search::search;
use crate::tasks::TasksOption;
use crate::view;
use interrupt::Interrupt;
use report::Explored;

const USUAL_TIME: Duration = Duration::from_secs(10);
const LONGEST_SECONDS: f64 = 1_000_000.0;

/// The steps of the progress bar for one file.
const STEPS: u64 = 1000;

/// Search for inputs that break the properties in *.test.ron files
#[derive(clap::Args)]
pub struct Args {
    /// Test files, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    tasks: TasksOption,
    /// How long to search, for all the files together [default: 10, or no limit with --runs]
    #[arg(long, value_name = "S", value_parser = seconds)]
    seconds: Option<Duration>,
    /// The most runs for each file. Without --seconds, a seed then always gives one result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    runs: Option<u64>,
    /// Decides the runs
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// If a property breaks, write a test file with a case that shows it. Further files are numbered
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// If a property breaks, write a page that opens where it did
    #[arg(long, value_name = "OUT.html", value_parser = overwrite::output_path)]
    view: Option<PathBuf>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.parse().ok().filter(|&it| it > 0.0 && it <= LONGEST_SECONDS);
    let mistake = || format!("expected a number of seconds above 0, and up to {LONGEST_SECONDS}");
    number.map(Duration::from_secs_f64).ok_or_else(mistake)
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let tasks = args.tasks.load()?;
    let FoundFiles { files: paths, errors: unread } = search(&args.paths, is_test)?;
    overwrite::declare_inputs(&args.tasks.file);
    let mut errors = Findings::default();
    unread.iter().for_each(|error| errors.add_error(None, error));
    let load = |path: &PathBuf| {
        let file = TestFile::load(path, &tasks);
        // A file that is passed over is no input, so `--save` can replace its own in a PATH.
        if file.as_ref().is_ok_and(|file| !file.is_explorable()) {
            return None;
        }
        overwrite::declare_inputs([path]);
        file.inspect_err(|error| errors.add_error(Some(path), error)).ok()
    };
    let files: Vec<_> = paths.iter().filter_map(load).collect();
    if files.is_empty() && errors.all().is_empty() {
        let message = "found nothing to explore: give a *.test.ron file `inputs` and `properties`";
        return Err(Stop::Problem(message.into()));
    }
    // Before the search, so that a refusal loses nothing.
    check_outputs(&args)?;

    let interrupt = Interrupt::catch()?;
    let explored = explore(&args, &files, &interrupt, &mut errors);
    let broken: Vec<_> = explored.iter().filter(|(_, found)| !found.failures.is_empty()).collect();
    let well = broken.is_empty() && errors.all().is_empty();
    let printed = if args.json {
        out.json(&report::json(&explored, &errors, args.seed))
    } else {
        report::print(&explored, &errors, well, out)
    };
    let verdict = Verdict::well_if(well).after(printed.and_then(|()| out.flush()));
    // One output that cannot be written does not cost the other.
    let saved = args.save.as_ref().map_or(Ok(()), |path| save::write(&broken, path));
    let viewed = args.view.as_ref().map_or(Ok(()), |page| write_page(&broken, &tasks, page));
    saved.and(viewed)?;
    interrupt.exit_if_pressed();
    verdict
}

fn check_outputs(args: &Args) -> Result<(), Stop> {
    args.view.iter().try_for_each(|page| overwrite::check(page))?;
    let Some(path) = &args.save else { return Ok(()) };
    // Neither file need exist yet.
    let place = |path: &Path| {
        let path = std::path::absolute(identity(path)).ok()?;
        Some(identity(path.parent()?).join(path.file_name()?))
    };
    if args.view.as_deref().is_some_and(|page| place(page) == place(path)) {
        return Err(Stop::Usage("--save and --view name the same file".into()));
    }
    save::check(path)
}

fn write_page(broken: &[&Explored<'_>], tasks: &KnownTasks, page: &Path) -> Result<(), Stop> {
    let results = |found: &Exploration| TestResults {
        failures: found.failures.clone(),
        ..TestResults::default()
    };
    let results: Vec<_> =
        broken.iter().map(|(file, found)| (file.path(), results(found))).collect();
    let failed = failed_tests(results.iter().map(|(path, ran)| (*path, ran)), tasks)?;
    view::save_failures(&failed, page)
}

/// Each file gets an equal share of the time that is left.
fn explore<'a>(
    args: &Args,
    files: &'a [TestFile],
    interrupt: &Interrupt,
    errors: &mut Findings,
) -> Vec<Explored<'a>> {
    let (start, time) =
        (Instant::now(), args.seconds.or(args.runs.is_none().then_some(USUAL_TIME)));
    let progress = Progress::new("exploring", STEPS * files.len() as u64);
    let mut explored = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let shown = Cell::new(0);
        let on_progress = &|share: f64| {
            let steps = (share * STEPS as f64) as u64;
            progress.advance(steps.saturating_sub(shown.replace(steps)));
        };
        let time = time.map(|it| it.saturating_sub(start.elapsed()) / (files.len() - index) as u32);
        let explorer = Explorer {
            runs: args.runs,
            time,
            seed: args.seed,
            is_interrupted: &|| interrupt.is_pressed(),
            on_progress,
            ..Explorer::default()
        };
        match explorer.explore(file) {
            Ok(found) => explored.push((file, found)),
            Err(error) => errors.add_error(Some(file.path()), &error),
        }
        on_progress(1.0);
    }
    explored
}
