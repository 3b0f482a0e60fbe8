//! `ronwood sim`.

mod live;
mod profile;
mod scoreboard;
mod seeds;
mod table;
mod timeline;

use std::path::PathBuf;
use std::time::Duration;

use ronwood_arena::{LONGEST_TIME, Scene};
use ronwood_tools::expectations::ExpectationResult;
use ronwood_tools::sim::{FinishedMatch, SceneRunner, Summary};

use crate::exit::{Outcome, Stop, Verdict};
use crate::expectations;
use crate::output::{Output, count};
use crate::overwrite;
use crate::progress::Progress;
use crate::tasks::TasksOption;
use crate::view;
use live::Live;
use timeline::Timeline;

/// The limit of `--seeds`.
const MOST_SEEDS: i64 = 100_000;

/// Run a scene in the arena, print who did what, and check its expectations
#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
    #[command(flatten)]
    tasks: TasksOption,
    /// The seed, in place of the scene's
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The time limit, in place of the scene's
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<Duration>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Run N matches on all cores, from the seed upwards, and print a summary
    #[arg(long, value_name = "N", conflicts_with = "profile")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MOST_SEEDS))]
    seeds: Option<u32>,
    /// Write NAME.trace.ron there for each agent (with --seeds, in a folder for each seed)
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Show the calls and the time of each node (with --json, on standard error)
    #[arg(long)]
    profile: bool,
    /// Write a page on which to scrub through the run. It opens where an expectation broke
    #[arg(long, value_name = "OUT.html", value_parser = overwrite::output_path, conflicts_with = "seeds")]
    view: Option<PathBuf>,
    /// Play in real time, with a debug port at [TOKEN@][HOST:]PORT for `ronwood studio --attach`
    #[arg(long, value_name = "ADDRESS", conflicts_with = "seeds")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "7457")]
    live: Option<String>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > f64::from(LONGEST_TIME) => {
            Err(format!("it is above the limit of {LONGEST_TIME} seconds"))
        }
        Ok(seconds) if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above zero, such as 90 or 2.5".into()),
    }
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    overwrite::declare_inputs(args.tasks.file.iter().chain([&args.scene]));
    let scene = Scene::load_with(&args.scene, &args.tasks.load()?)?;
    // Now, so that a refusal does not wait for the run.
    args.view.iter().try_for_each(|page| overwrite::check(page))?;
    let mut err = Output::stderr();
    scene.warnings().iter().try_for_each(|warning| err.diagnostic(warning))?;
    err.flush()?;
    let seed = args.seed.unwrap_or(scene.seed());
    let runner = SceneRunner {
        scene: &scene,
        time_limit: args.seconds,
        record: args.record.as_deref(),
        check_output: overwrite::check,
    };
    let progress =
        Progress::new("simulating", runner.most_steps() * u64::from(args.seeds.unwrap_or(1)));
    if let Some(matches) = args.seeds {
        let runs = runner.run_seeds(seed, matches, |steps| progress.advance(steps))?;
        let summary = Summary::of(&scene, &runs);
        // The matches keep no values, so the first that broke is played again for its report.
        let again = SceneRunner { record: None, ..runner };
        let first_broken = summary.broken.first_seed.filter(|_| !args.json);
        let first_broken =
            first_broken.map(|seed| again.run(seed, false, None, |_| Ok(()))).transpose()?;
        drop(progress);
        let report = match args.json {
            true => out.json(&summary),
            false => seeds::print(&summary, first_broken.as_ref(), out),
        };
        return Verdict::well_if(summary.broken.matches == 0)
            .after(report.and_then(|()| out.flush()));
    }

    let view_of = args.view.is_some().then_some(&*args.scene);
    let live = args.live.as_deref().map(|address| Live::open(address, args.record.is_some()));
    let (mut live, mut timeline, mut printed) = (live.transpose()?, Timeline::new(&scene), 0);
    let mut finished = runner.run(seed, args.profile, view_of, |simulation| {
        let Some(live) = &mut live else {
            progress.advance(1);
            return Ok(());
        };
        if simulation.ticks() > 0 && !args.json {
            printed += simulation.events().len();
            // Without a reader the run still goes on to its verdict.
            let report = timeline.print(simulation.events(), out).and_then(|()| out.flush());
            Verdict::Well.after(report)?;
        }
        live.wait_for_step(simulation)
    })?;
    drop(progress);
    if let Some((view, page)) = finished.view.as_ref().zip(args.view.as_ref()) {
        view::save(view, page)?;
    }
    let well = !finished.expectations.iter().any(ExpectationResult::is_broken);
    let rest = if args.json { &[] } else { &finished.events[printed..] };
    let report = timeline.print(rest, out).and_then(|()| print(&args, &finished, seed, out));
    let verdict = Verdict::well_if(well).after(report.and_then(|()| out.flush()))?;
    live.map_or(Ok(()), |live| live.stay(&mut finished.simulation))?;
    Ok(verdict)
}

/// All that follows the timeline.
fn print(args: &Args, finished: &FinishedMatch, seed: u64, out: &mut Output) -> Result<(), Stop> {
    let FinishedMatch { simulation, traces, .. } = finished;
    if args.json {
        out.json(&timeline::Json::new(finished))?;
    } else {
        scoreboard::print(simulation, seed, out)?;
        if let Some(folder) = &args.record {
            let traces = count(*traces, "trace");
            out.line(format_args!("Recorded {traces} in {}", folder.display()))?;
        }
    }
    if args.profile {
        let mut err = Output::stderr();
        profile::print(&simulation.runtime().profile(), if args.json { &mut err } else { out })?;
        err.flush()?;
    }
    if !args.json {
        expectations::print_unstubbed(&finished.unstubbed, out)?;
        expectations::print(&finished.expectations, out)?;
    }
    Ok(())
}
