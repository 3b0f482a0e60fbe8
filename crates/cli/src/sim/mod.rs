//! `ronwood sim`.

mod profile;
mod record;
mod scoreboard;
mod seeds;
mod table;
mod timeline;

use std::path::PathBuf;
use std::time::Duration;

use ronwood_arena::{LONGEST_TIME, Scene, Simulation};

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::{Output, count};
use crate::overwrite;
use crate::progress::Progress;
use crate::view::Camera;

/// Run a scene in the arena and print who did what
#[derive(clap::Args)]
pub struct Args {
    /// The scene file
    scene: PathBuf,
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
    #[arg(value_parser = clap::value_parser!(u32).range(1..=seeds::MOST))]
    seeds: Option<u32>,
    /// Write NAME.trace.ron there for each agent (with --seeds, in a folder for each seed)
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Show the calls and the time of each node (with --json, on standard error)
    #[arg(long)]
    profile: bool,
    /// Write a page on which to scrub through the run
    #[arg(long, value_name = "OUT.html", value_parser = overwrite::output_path, conflicts_with = "seeds")]
    view: Option<PathBuf>,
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
    overwrite::declare_inputs([&args.scene]);
    let scene = Scene::load(&args.scene)?;
    // Now, so that a refusal does not wait for the run.
    args.view.iter().try_for_each(|page| overwrite::check(page))?;
    let mut err = Output::stderr();
    scene.warnings().iter().try_for_each(|warning| err.diagnostic(warning))?;
    err.flush()?;
    let seed = args.seed.unwrap_or(scene.seed());
    if let Some(matches) = args.seeds {
        seeds::run(&scene, &args, seed, matches, out)?;
        return Ok(Verdict::Well);
    }

    let mut simulation = start(&scene, &args, seed)?;
    simulation.runtime_mut().set_profiling(args.profile);
    let mut events = Vec::new();
    let camera = args.view.as_ref().map(|_| Camera::new(&args.scene, seed, &mut simulation));
    let mut camera = camera.transpose()?;
    let progress = Progress::new("simulating", most_steps(&scene, &args));
    let traces = record::during(&mut simulation, args.record.as_deref(), 1, |simulation| {
        play(simulation, &progress, |simulation| {
            events.extend_from_slice(simulation.events());
            camera.iter_mut().for_each(|camera| camera.watch(simulation));
        })
    })?;
    drop(progress);
    if let Some((camera, page)) = camera.zip(args.view.as_ref()) {
        camera.finish(&simulation).deliver(page)?;
    }

    if args.json {
        out.json(&timeline::Json::new(&simulation, &events))?;
    } else {
        timeline::print(&scene, &events, out)?;
        scoreboard::print(&simulation, seed, out)?;
        if let Some(folder) = &args.record {
            out.line(format_args!("Recorded {} in {}", count(traces, "trace"), folder.display()))?;
        }
    }
    if args.profile {
        profile::print(&simulation.runtime().profile(), if args.json { &mut err } else { out })?;
        err.flush()?;
    }
    Ok(Verdict::Well)
}

fn start(scene: &Scene, args: &Args, seed: u64) -> Result<Simulation, Stop> {
    let simulation = Simulation::new(scene, seed)?;
    Ok(match args.seconds {
        Some(time) => simulation.lasting(time),
        None => simulation,
    })
}

/// The steps of a match that runs to its time limit.
fn most_steps(scene: &Scene, args: &Args) -> u64 {
    args.seconds.unwrap_or(scene.time_limit()).as_nanos().div_ceil(scene.step().as_nanos()) as u64
}

/// Runs to the end, and calls `watch` after each step.
fn play(
    simulation: &mut Simulation,
    progress: &Progress,
    mut watch: impl FnMut(&mut Simulation),
) -> Result<(), Stop> {
    while simulation.outcome().is_none() {
        simulation.step()?;
        watch(simulation);
        progress.advance(1);
    }
    Ok(())
}

/// Text, because JSON readers round numbers this large.
fn hash(simulation: &Simulation) -> String {
    format!("{:016x}", simulation.hash())
}
