//! `ronwood nodes`.

use std::path::{Path, PathBuf};

use ronwood::tools::{BUILT_INS, BuiltIn, KnownTasks, node_help, port_type, reference, task_usage};
use ronwood::{Port, Signature};
use serde::Serialize;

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

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    kind: String,
    usage: String,
    doc: &'a str,
    ports: Vec<Argument<'a>>,
}

#[derive(Serialize)]
struct Argument<'a> {
    name: &'a str,
    /// Only a task's ports have one.
    direction: Option<String>,
    r#type: String,
    required: bool,
    /// The key that the port uses when it is left out.
    key: Option<&'a str>,
    doc: &'a str,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let known = KnownTasks::new(args.tasks.as_deref())?.for_file(Path::new("tree.ron"))?;
    let tasks = &*known;
    if args.markdown {
        out.line(reference(tasks).trim_end())?;
        return Ok(Verdict::Well);
    }
    let visible = BUILT_INS.iter().filter(|node| tasks.get(node.name).is_none());
    let mut entries: Vec<_> = visible.map(built_in).chain(tasks.iter().map(task)).collect();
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

fn built_in(node: &BuiltIn) -> Entry<'_> {
    let ports = node.parameters.iter().map(|parameter| Argument {
        name: parameter.name,
        direction: None,
        r#type: parameter.takes().into(),
        required: parameter.required,
        key: None,
        doc: parameter.doc,
    });
    let kind = format!("{:?}", node.group).to_lowercase();
    Entry { name: node.name, kind, usage: node.usage(), doc: node.doc, ports: ports.collect() }
}

fn task(task: &Signature) -> Entry<'_> {
    let kind = if task.is_instant() { "instant task" } else { "lasting task" }.into();
    let ports = task.ports().iter().map(port).collect();
    Entry { name: task.name(), kind, usage: task_usage(task), doc: task.doc(), ports }
}

fn port(port: &Port) -> Argument<'_> {
    let key = port.default_key();
    Argument {
        name: port.name(),
        direction: Some(format!("{:?}", port.direction())),
        r#type: port_type(port),
        required: !port.is_optional() && port.default_value().is_none() && key.is_none(),
        key,
        doc: port.doc(),
    }
}

fn print(entry: &Entry<'_>, out: &mut Output) -> Result<(), Stop> {
    out.styled(style::STRONG, &entry.usage)?;
    out.labelled(style::FAINT, format_args!("  {}", entry.kind), "")?;
    entry.doc.lines().try_for_each(|line| out.line(format_args!("    {line}")))?;
    let takes = |port: &Argument<'_>| match &port.direction {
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
