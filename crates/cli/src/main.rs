//! The `ronwood` command.

mod check;
mod completions;
mod exit;
mod expectations;
mod explore;
mod findings;
mod fmt;
mod lsp;
mod map;
mod new;
mod nodes;
mod output;
mod overwrite;
mod progress;
mod replay;
mod search;
mod sim;
mod stop;
mod studio;
mod tasks;
mod test;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use exit::Outcome;
use output::Output;

/// Checks, tests, simulates and replays behaviour trees.
#[derive(Parser)]
#[command(name = "ronwood", version, after_help = exit::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Fmt(fmt::Args),
    Test(test::Args),
    Explore(explore::Args),
    Sim(sim::Args),
    Replay(replay::Args),
    View(view::Args),
    Map(map::Args),
    Nodes(nodes::Args),
    New(new::Args),
    Studio(studio::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

fn run(out: &mut Output) -> Outcome {
    let command = match Cli::try_parse() {
        Ok(cli) => cli.command,
        Err(error) => return exit::explain_usage(&error, out),
    };
    match command {
        Command::Check(args) => check::run(args, out),
        Command::Fmt(args) => fmt::run(args, out),
        Command::Test(args) => test::run(args, out),
        Command::Explore(args) => explore::run(args, out),
        Command::Sim(args) => sim::run(args, out),
        Command::Replay(args) => replay::run(args, out),
        Command::View(args) => view::run(args, out),
        Command::Map(args) => map::run(args, out),
        Command::Nodes(args) => nodes::run(args, out),
        Command::New(args) => new::run(args, out),
        Command::Studio(args) => studio::run(args, out),
        Command::Lsp(args) => lsp::run(args),
        Command::Completions(args) => completions::run(args, Cli::command(), out),
    }
}

fn main() -> ExitCode {
    let mut out = Output::stdout();
    let outcome = run(&mut out);
    let flushed = out.flush();
    exit::code(outcome.and_then(|verdict| verdict.after(flushed)))
}
