//! `ronwood nodes`.

use std::path::{Path, PathBuf};

use ronwood::tools::{KnownTasks, node_help};
use ronwood_tools::reference::{self, ArgumentDoc, NodeDoc};

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::{Output, style};

/// List every node and task with its ports
#[derive(clap::Args)]
pub struct Args {
    /// Show only these
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The game's tasks [default: the nearest tasks.ron in this folder or above]
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
    /// Print a reference page in Markdown
    #[arg(long, conflicts_with_all = ["json", "names"])]
    markdown: bool,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let known = KnownTasks::new(args.tasks.as_deref())?.for_file(Path::new("tree.ron"))?;
    let tasks = &*known;
    if args.markdown {
        out.line(reference::markdown_page(tasks).trim_end())?;
        return Ok(Verdict::Well);
    }
    let mut entries = reference::nodes(tasks);
    if let Some(name) = args.names.iter().find(|name| entries.iter().all(|it| it.name != *name)) {
        let help = node_help(name, tasks).map(|help| format!(": {help}")).unwrap_or_default();
        return Err(Stop::Usage(format!("there is no node or task `{name}`{help}")));
    }
    entries.retain(|it| args.names.is_empty() || args.names.iter().any(|name| name == it.name));
    if args.json {
        out.json(&entries)?;
    } else {
        entries.iter().try_for_each(|entry| print(entry, out))?;
    }
    Ok(Verdict::Well)
}

fn print(entry: &NodeDoc<'_>, out: &mut Output) -> Result<(), Stop> {
    out.styled(style::STRONG, &entry.usage)?;
    out.labelled(style::FAINT, format_args!("  {}", entry.kind), "")?;
    entry.doc.lines().try_for_each(|line| out.line(format_args!("    {line}")))?;
    let takes = |port: &ArgumentDoc<'_>| match &port.direction {
        Some(direction) => format!("{direction} {}", port.r#type),
        None => port.r#type.clone(),
    };
    let names = entry.ports.iter().map(|port| port.name.chars().count()).max().unwrap_or(0);
    let types = entry.ports.iter().map(|port| takes(port).chars().count()).max().unwrap_or(0);
    // A width past `u16::MAX` would make the formatter panic.
    let (names, types) = (names.min(40), types.min(40));
    for port in &entry.ports {
        let key = port.key.map(|key| format!(" (default key `{key}`)")).unwrap_or_default();
        let row = format!("      {:names$}  {:types$}  {}{key}", port.name, takes(port), port.doc);
        out.line(row.trim_end())?;
    }
    out.line("")
}
