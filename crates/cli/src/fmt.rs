//! `ronwood fmt`.

use std::collections::HashSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ronwood::Error;
use ronwood::tools::{FoundFiles, Source, has_ending, read_error, replace_file};
use ronwood_tools::FileKind;
use ronwood_tools::analysis::is_ours;
use ronwood_tools::format::Formatted;
use similar::{ChangeTag, TextDiff};

use crate::exit::{Outcome, Stop, Verdict};
use crate::output::{Output, count, style};
use crate::progress::Progress;
use crate::search::{search, unread_note};

const STANDARD_INPUT: &str = "<stdin>";

/// After this long, a diff is finished without looking for the shortest one.
const DIFF_TIME: Duration = Duration::from_secs(1);

/// Lay out trees, scenes, tests and tasks files in one style
#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to search. `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show a diff, and exit with 1 if there is one
    #[arg(long)]
    check: bool,
}

/// What became of a file.
enum Done {
    NotOurs,
    Unchanged,
    Replaced,
    Differs(Formatted),
    Failed(Error),
}

pub fn run(Args { paths, check }: Args, out: &mut Output) -> Outcome {
    match &paths[..] {
        [only] if only.as_os_str() == "-" => standard_input(check, out),
        _ if paths.iter().any(|path| path.as_os_str() == "-") => {
            Err(Stop::Usage("`-` cannot be given with other paths".into()))
        }
        _ => files(&paths, check, out),
    }
}

fn standard_input(check: bool, out: &mut Output) -> Outcome {
    let path = Path::new(STANDARD_INPUT);
    let contents = Formatted::read(io::stdin()).map_err(|cause| read_error(path, &cause))?;
    let formatted = Formatted::of(path, &contents)?;
    if !check {
        return Verdict::Well.after(out.file(&formatted.after, &formatted.bytes));
    }
    match formatted.differs() {
        true => Verdict::Problem.after(diff(path, &formatted, out)),
        false => Ok(Verdict::Well),
    }
}

fn files(paths: &[PathBuf], check: bool, out: &mut Output) -> Outcome {
    let FoundFiles { files, errors } = search(paths, |path| has_ending(path, ".ron"))?;
    let done =
        Progress::map("formatting", &files, |path| file(path, check).unwrap_or_else(Done::Failed));
    let number = |wanted: fn(&Done) -> bool| done.iter().filter(|done| wanted(done)).count();
    let ours = number(|done| !matches!(done, Done::NotOurs));
    let changed = number(|done| matches!(done, Done::Replaced | Done::Differs(_)));
    let failed = number(|done| matches!(done, Done::Failed(_)));
    // A commit hook names every file that has changed, and none of them need be ours.
    if ours == 0 && errors.is_empty() && !paths.iter().any(|path| path.is_file()) {
        return Err(Stop::Problem("found no tree, scene, test or tasks file to format".into()));
    }
    let well = errors.is_empty() && failed == 0 && (changed == 0 || !check);
    let named: HashSet<_> = paths.iter().collect();
    let mut report = || {
        errors.iter().try_for_each(|error| out.error(error))?;
        for (path, done) in files.iter().zip(&done) {
            match done {
                Done::NotOurs if named.contains(path) => {
                    let reason = "it is not a tree, scene, test or tasks file";
                    out.labelled(
                        style::NOTICE,
                        "Passed over ",
                        format!("{}: {reason}", path.display()),
                    )?;
                }
                Done::NotOurs | Done::Unchanged => {}
                Done::Replaced => out.labelled(style::GOOD, "Formatted ", path.display())?,
                Done::Differs(formatted) => diff(path, formatted, out)?,
                Done::Failed(error) => out.error(error)?,
            }
        }
        let (files, unread) = (count(ours, "file"), unread_note(&errors));
        let verb = if check { "to format" } else { "changed" };
        let failed = if failed == 0 { String::new() } else { format!(", {failed} left alone") };
        out.verdict(well, format!("{files}, {changed} {verb}{failed}{unread}"))
    };
    Verdict::well_if(well).after(report())
}

fn file(path: &Path, check: bool) -> Result<Done, Error> {
    let read = || {
        if !check && !path.metadata()?.is_file() {
            return Err(io::Error::other("it is no plain file to replace; `-` formats a stream"));
        }
        Formatted::read(File::open(path)?)
    };
    let contents = read().map_err(|cause| read_error(path, &cause))?;
    let is_map = has_ending(path, ".xml")
        || has_ending(path, ".tmx")
        || FileKind::of_contents(path, &contents) == Some(FileKind::Map);
    if is_map || !is_ours(path, &contents) {
        return Ok(Done::NotOurs);
    }
    let formatted = Formatted::of(path, &contents)?;
    Ok(match formatted.differs() {
        false => Done::Unchanged,
        true if check => Done::Differs(formatted),
        true => {
            replace_file(path, |out| out.write_all(&formatted.bytes)).map(|()| Done::Replaced)?
        }
    })
}

fn diff(path: &Path, formatted: &Formatted, out: &mut Output) -> Result<(), Stop> {
    let [before, after] = [&formatted.before, &formatted.after].map(|text| Source::new(path, text));
    out.labelled(style::STRONG, format!("--- {0}\n+++ {0}", path.display()), "")?;
    if before.text() == after.text() {
        return out.line("Its lines do not all end alike.\n");
    }
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before.text(), after.text());
    for hunk in diff.unified_diff().iter_hunks() {
        out.labelled(style::FAINT, hunk.header(), "")?;
        for change in hunk.iter_changes() {
            let style = match change.tag() {
                ChangeTag::Equal => style::PLAIN,
                ChangeTag::Delete => style::BAD,
                ChangeTag::Insert => style::GOOD,
            };
            let line = change.value().trim_end_matches('\n');
            out.labelled(style, format!("{}{line}", change.tag()), "")?;
            if change.missing_newline() {
                out.line("\\ No newline at end of file")?;
            }
        }
    }
    out.line("")
}
