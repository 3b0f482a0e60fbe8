//! Ronwood side by side with other behaviour-tree libraries and hand-written code.
//! `benches/README.md` gives the method.
#![forbid(unsafe_code)]

mod checksums;
mod contenders;
mod frame;
mod race;
mod report;
mod rollback;
mod scaling;
mod timing;
#[path = "../../workloads/mod.rs"]
mod workloads;

use std::io::{Write, stdout};
use std::process::ExitCode;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

const USAGE: &str = "\
Usage: ronwood-peers [--json] [--only NAME[,NAME]]

Run by default: frame, traverse, crowd, asleep, memory
Run only when named: rollback, guards, threads, recording";

type Workload = (&'static str, fn() -> Result<report::Outcome, String>);

const BY_DEFAULT: [Workload; 5] = [
    ("frame", frame::frame),
    ("traverse", race::traverse),
    ("crowd", race::crowd),
    ("asleep", race::asleep),
    ("memory", race::memory),
];

const WHEN_NAMED: [Workload; 4] = [
    ("rollback", rollback::rollback),
    ("guards", scaling::guards),
    ("threads", scaling::threads),
    ("recording", scaling::recording),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == "--help" || argument == "-h") {
        println!("{USAGE}");
        return ExitCode::SUCCESS;
    }
    match parse(&arguments).map(|(workloads, json)| run(&workloads, json)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(cause)) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
        Err(cause) => {
            eprintln!("error: {cause}\n\n{USAGE}");
            ExitCode::from(2)
        }
    }
}

/// The workloads to run, and whether to print JSON.
fn parse(arguments: &[String]) -> Result<(Vec<Workload>, bool), String> {
    let (mut names, mut json) = (Vec::new(), false);
    let mut words = arguments.iter().flat_map(|argument| argument.splitn(2, '='));
    while let Some(word) = words.next() {
        match word {
            "--json" => json = true,
            "--only" => names.extend(words.next().ok_or("`--only` needs a name")?.split(',')),
            _ => return Err(format!("unknown argument `{word}`")),
        }
    }
    let all = || BY_DEFAULT.into_iter().chain(WHEN_NAMED);
    if let Some(name) = names.iter().find(|&&name| all().all(|known| known.0 != name)) {
        return Err(format!("unknown workload `{name}`"));
    }
    let chosen = all().filter(|workload| names.contains(&workload.0));
    Ok((if names.is_empty() { BY_DEFAULT.into() } else { chosen.collect() }, json))
}

fn run(workloads: &[Workload], json: bool) -> Result<(), String> {
    if cfg!(debug_assertions) {
        eprintln!("warning: without --release these figures mean nothing");
    }
    let print =
        |text| writeln!(stdout(), "{text}").map_err(|error| format!("cannot print: {error}"));
    let mut members = Vec::new();
    for (name, measure) in workloads {
        let outcome = measure().map_err(|cause| format!("{name}: {cause}"))?;
        if json {
            members.push(outcome.json(name));
        } else {
            print(outcome.table(name))?;
        }
    }
    if json { print(format!("{{{}}}", members.join(", "))) } else { Ok(()) }
}
