//! `ronwood view`, and the views that other subcommands write.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use ronwood::map::Map;
use ronwood::tools::{FoundFiles, KnownTasks, replace_file};
use ronwood::{Error, Tree};
use ronwood_tools::FileKind;
use ronwood_tools::diagram;
use ronwood_tools::explain::TreeInfo;
use ronwood_tools::view::{View, ViewBuilder};

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::{Output, style};
use crate::overwrite;
use crate::progress::Progress;
use crate::search::{search, unread};

/// Write a page that shows traces, a tree or a map; or a tree as a diagram
#[derive(clap::Args)]
pub struct Args {
    /// Traces, trees or a map, or folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The file to write [default for a diagram: standard output]
    #[arg(short, long, value_name = "OUT.html", value_parser = overwrite::output_path)]
    output: Option<PathBuf>,
    /// The level that the traces were recorded in
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// What to write
    #[arg(long, value_enum, default_value_t = Format::Html)]
    format: Format,
    /// The game's tasks, for a tree [default: the nearest tasks.ron in its folder or above]
    #[arg(long, value_name = "FILE")]
    tasks: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A page that opens offline
    Html,
    /// A Graphviz diagram of one tree
    Dot,
    /// A Mermaid diagram of one tree
    Mermaid,
}

pub fn run(args: Args, out: &mut Output) -> Outcome {
    let tasks = KnownTasks::new(args.tasks.as_deref())?;
    let FoundFiles { files, errors } = search(&args.paths, FileKind::may_be_ours)?;
    overwrite::declare_inputs(files.iter().chain(&args.tasks).chain(&args.map));
    let shown = show(&args, &inputs(&args.paths, files)?, &tasks, out)?;
    if errors.is_empty() { Ok(shown) } else { Err(unread(&errors)) }
}

fn show(
    args: &Args,
    files: &[(PathBuf, FileKind)],
    tasks: &KnownTasks,
    out: &mut Output,
) -> Outcome {
    let draw = match (args.format, &args.output) {
        (Format::Dot, _) => diagram::dot,
        (Format::Mermaid, _) => diagram::mermaid,
        (Format::Html, None) => {
            return Err(Stop::Usage("name the page to write: -o OUT.html".into()));
        }
        (Format::Html, Some(path)) => return page(args, files, tasks, path),
    };
    let [(tree, FileKind::Tree)] = files else {
        return Err(Stop::Usage("a diagram is of one tree: name its file alone".into()));
    };
    let info = TreeInfo::new(&load(tree, tasks)?);
    let lines = draw(&info);
    if let Format::Mermaid = args.format {
        let mut err = Output::stderr();
        for warning in diagram::mermaid_warnings(&info, &lines) {
            err.labelled(style::NOTICE, "warning: ", warning)?;
        }
        err.flush()?;
    }
    match &args.output {
        Some(path) => {
            overwrite::check(path)?;
            replace_file(path, |file| lines.iter().try_for_each(|line| writeln!(file, "{line}")))?
        }
        None => lines.iter().try_for_each(|line| out.line(line))?,
    }
    Ok(Verdict::Well)
}

/// A folder stands for its traces or, if it has none, for its trees, or else for its maps.
fn inputs(paths: &[PathBuf], found: Vec<PathBuf>) -> Result<Vec<(PathBuf, FileKind)>, Stop> {
    let (named, others): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|path| paths.contains(path));
    let others: Vec<_> =
        others.into_iter().filter_map(|path| Some((FileKind::of(&path)?, path))).collect();
    let is_there = |kind: &FileKind| others.iter().any(|other| other.0 == *kind);
    let best = [FileKind::Trace, FileKind::Tree, FileKind::Map].into_iter().find(is_there);
    let named = named.into_iter().map(|path| (FileKind::of_named(&path), path));
    let others = others.into_iter().filter(|other| Some(other.0) == best);
    let files: Vec<_> = named.chain(others).map(|(kind, path)| (path, kind)).collect();
    for (path, kind) in &files {
        let advice = match kind {
            FileKind::Scene => "a scene: run it with `ronwood sim SCENE --view OUT.html`",
            FileKind::Tests => "a test file: run it with `ronwood test PATH --view OUT.html`",
            FileKind::Part => "a file without a `root`: view a tree that includes it",
            FileKind::Tasks => "a tasks file: give it with --tasks",
            _ => continue,
        };
        return Err(Stop::Usage(format!("{} is {advice}", path.display())));
    }
    if files.is_empty() {
        return Err(Stop::Problem("found no trace, tree or map to view".into()));
    }
    Ok(files)
}

fn page(args: &Args, files: &[(PathBuf, FileKind)], tasks: &KnownTasks, output: &Path) -> Outcome {
    let of = |kind| files.iter().filter(move |file| file.1 == kind).map(|file| &file.0);
    let mut view = ViewBuilder::new(&args.paths);
    let mut maps = args.map.iter().chain(of(FileKind::Map));
    if let Some(map) = maps.next() {
        if let Some(second) = maps.next() {
            let (map, second) = (map.display(), second.display());
            return Err(Stop::Usage(format!("a page shows one map, not both {map} and {second}")));
        }
        view.set_map(&Map::load(map)?);
    }
    let traces: Vec<_> = of(FileKind::Trace).map(PathBuf::as_path).collect();
    let progress = Progress::new("replaying", traces.len() as u64);
    view.add_traces(&traces, || progress.advance(1))?;
    drop(progress);
    for path in of(FileKind::Tree) {
        view.add_tree(&load(path, tasks)?);
    }
    save(&view.finish(), output)?;
    Ok(Verdict::Well)
}

/// Saves a page, and says so.
pub fn save(view: &View, path: &Path) -> Result<(), Stop> {
    overwrite::check(path)?;
    view.save(path)?;
    say(format_args!("wrote {}", path.display()))
}

/// As [`save`], for a page of failed runs, which is not written if there is none.
pub fn save_failures(view: &View, path: &Path) -> Result<(), Stop> {
    if view.is_empty() {
        return say(format_args!("no run failed, so {} was not written", path.display()));
    }
    save(view, path)
}

/// On standard error, which leaves JSON output whole.
pub fn say(line: impl Display) -> Result<(), Stop> {
    let mut err = Output::stderr();
    err.line(line)?;
    err.flush()
}

fn load(tree: &Path, tasks: &KnownTasks) -> Result<Tree, Error> {
    Tree::load(tree, &*tasks.for_file(tree)?)
}
