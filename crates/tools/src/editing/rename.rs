//! Renaming, which keeps the meaning of every file or else is refused.
//!
//! The edits are made on a clone of the project, and that is checked. It must have no new error,
//! and the new name must stand for the renamed thing in exactly the places where the old one did.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use ronwood::tools::is_identifier;
use ronwood::{Direction, Type};

use super::edit::{Edit, edited};
use super::elements::{argument, token_at};
use super::insert::{Argument, Inserter};
use super::navigation::{linked, symbols_at};
use crate::FileKind;
use crate::analysis::{CheckedFile, LeftOutPort, Occurrence, Problem, Project, SymbolKind};
use crate::syntax::SyntaxKind as Kind;

/// Where the name at `offset` is written, and how it reads.
///
/// # Errors
///
/// Why it cannot be renamed, whatever the new name.
pub fn renamed_range(
    project: &mut Project,
    path: &Path,
    offset: usize,
) -> Result<(Range<usize>, String), String> {
    let (here, _) = uses(project, path, offset)?;
    Ok((here.range, here.symbol.name))
}

/// The edits that give the key, branch, event, variant, task or port at `offset` a new name.
///
/// # Errors
///
/// Why that is refused.
pub fn rename(
    project: &mut Project,
    path: &Path,
    offset: usize,
    name: &str,
) -> Result<Vec<Edit>, String> {
    let (here, all) = uses(project, path, offset)?;
    check_name(&here.symbol.kind, name)?;
    if name == here.symbol.name {
        return Ok(Vec::new());
    }
    let (implied, mut written): (Vec<_>, Vec<_>) = all.iter().partition(|found| found.is_implied);
    written.dedup_by_key(|found| (found.path.clone(), found.range.start));
    let mut edits: Vec<_> =
        written.iter().map(|found| Edit::new(&found.path, found.range.clone(), name)).collect();
    let mut places = edits.len();

    let mut calls = BTreeMap::<_, BTreeSet<_>>::new();
    for found in implied {
        calls.entry(&*found.path).or_default().insert(found.range.start);
    }
    for (path, calls) in calls {
        let Some(file) = project.file(path) else { continue };
        let is_renamed = |it: &&LeftOutPort| it.port.default_key() == Some(&here.symbol.name);
        for ports in file.left_out.chunk_by(|a, b| a.call == b.call) {
            let ports: Vec<_> = ports.iter().filter(is_renamed).collect();
            if ports.first().is_some_and(|first| calls.contains(&first.call.start)) {
                places += ports.len();
                edits.extend(connect(path, &file, &ports, name).unwrap_or_default());
            }
        }
    }
    verify(project, &edits, &here, places)
        .map_err(|cause| format!("`{}` cannot become `{name}`: {cause}", here.symbol.name))?;
    Ok(edits)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The name at `offset`, and all that would be renamed with it.
fn uses(
    project: &mut Project,
    path: &Path,
    offset: usize,
) -> Result<(Occurrence, Vec<Occurrence>), String> {
    let symbols = symbols_at(project, path, offset);
    let all = linked(project, symbols);
    let path = project.main_path(path);
    let is_here = |it: &&Occurrence| {
        *it.path == *path && (it.range.start..=it.range.end).contains(&offset) && !it.is_implied
    };
    let here = all.iter().find(is_here).filter(|here| here.symbol.kind != SymbolKind::File);
    let here = here.ok_or("there is no key, branch, event, variant, task or port here")?;
    let name = &here.symbol.name;
    if !all.iter().any(|found| found.is_declaration()) {
        return Err(format!("`{name}` is not declared in any file of this project"));
    }
    let is_scene = |path: &Path| project.files().any(|it| it == (path, FileKind::Scene));
    for found in all.iter().filter(|found| found.is_implied) {
        let file = file_name(&found.path);
        if is_scene(&found.path) {
            return Err(format!(
                "the arena knows `{name}` by that name, and {file} runs this tree"
            ));
        } else if found.symbol.kind != SymbolKind::Key {
            return Err(format!("a task in {file} needs a variant that is named `{name}`"));
        }
    }
    let declaring: BTreeSet<_> =
        all.iter().filter(|it| it.is_declaration()).map(|it| &it.path).collect();
    let related: BTreeSet<_> = declaring.into_iter().flat_map(|it| project.related(it)).collect();
    let cut_off = project.files().map(|it| it.0).filter(|it| fails_to_reach(project, it, &related));
    let mut doubtful = related.iter().copied().chain(cut_off);
    if let Some(broken) = doubtful.find(|path| may_hide_a_use(project, path, name)) {
        let file = file_name(broken);
        return Err(format!("{file} has errors that may hide a use of `{name}`: mend those first"));
    }
    Ok((here.clone(), all.clone()))
}

fn has_errors(project: &Project, path: &Path) -> bool {
    project.problems(path).iter().any(|problem| problem.finding.is_error())
}

/// Whether a file with errors has the name of one of `files` in it, and yet does not lead there.
fn fails_to_reach(project: &Project, path: &Path, files: &BTreeSet<&Path>) -> bool {
    let Some(text) = project.text(path).filter(|_| has_errors(project, path)) else { return false };
    let reached: HashSet<_> = project.related(path).into_iter().map(file_name).collect();
    let is_written =
        |name: &str| text.match_indices(name).any(|(at, _)| text[..at].ends_with(['"', '/', '\\']));
    files.iter().map(|file| file_name(file)).any(|it| !reached.contains(&it) && is_written(&it))
}

/// Whether a file with errors has the word in a place where the checker has found no name.
fn may_hide_a_use(project: &Project, path: &Path, name: &str) -> bool {
    let read = || project.text(path).zip(project.syntax(path));
    let Some((text, syntax)) = has_errors(project, path).then(read).flatten() else { return false };
    let known = project.occurrences(|it| it.symbol.name == name && *it.path == *path);
    let known: HashSet<_> = known.iter().map(|found| found.range.start).collect();
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let is_code = |at| token_at(&syntax, at).is_some_and(|token| token.kind() != Kind::Comment);
    text.match_indices(name).any(|(at, _)| {
        let is_whole =
            !text[..at].ends_with(is_word) && !text[at + name.len()..].starts_with(is_word);
        is_whole && !known.contains(&at) && is_code(at)
    })
}

pub(crate) fn check_name(kind: &SymbolKind, name: &str) -> Result<(), String> {
    let is_plain = !name.trim().is_empty()
        && !name.contains(|c: char| c.is_control() || matches!(c, '"' | '\'' | '\\'));
    match kind {
        SymbolKind::Branch | SymbolKind::Event if is_plain => Ok(()),
        SymbolKind::Branch | SymbolKind::Event => {
            Err("give a name of one line, without quotes or backslashes".into())
        }
        _ if is_identifier(name) => Ok(()),
        _ => Err("use letters, digits and `_`, and do not begin with a digit".into()),
    }
}

/// Makes one call name the key that these of its ports have taken by default.
fn connect(
    path: &Path,
    file: &CheckedFile,
    ports: &[&LeftOutPort],
    key: &str,
) -> Option<Vec<Edit>> {
    let inserter = Inserter { path, text: &file.text };
    let call = token_at(&file.syntax, ports.first()?.call.start)?.parent()?;
    let value = |LeftOutPort { port, .. }: &LeftOutPort| match (port.direction(), port.value_type())
    {
        (Direction::In, Type::Text) => format!("Expr(\"{key}\")"),
        _ => format!("\"{key}\""),
    };
    let of_task = |it: &&LeftOutPort| {
        Some(Argument { position: it.position?, name: it.port.name().into(), value: value(it) })
    };
    if let Some(arguments) = ports.iter().map(of_task).collect() {
        return Some(inserter.arguments(&call, arguments));
    }
    let entries: Vec<_> = ports.iter().map(|it| (it.port.name().to_owned(), value(it))).collect();
    Some(match argument(&call, "with", 1).filter(|with| with.kind() == Kind::Map) {
        Some(with) => inserter.entries(&with, entries),
        None => {
            let entries = entries.iter().map(|(name, value)| format!("{name:?}: {value}"));
            let value = format!("{{{}}}", entries.collect::<Vec<_>>().join(", "));
            inserter.arguments(&call, vec![Argument { position: 1, name: "with".into(), value }])
        }
    })
}

/// `places` is how often the edits write the new name.
fn verify(
    project: &Project,
    edits: &[Edit],
    here: &Occurrence,
    places: usize,
) -> Result<(), String> {
    let mut trial = edited(project, edits);
    trial.check_all();
    let errors = |project: &Project| {
        let errors = |(path, mut problems): (_, Vec<Problem>)| {
            problems.retain(|problem| problem.finding.is_error());
            (path, problems.iter().map(|it| it.finding.message().to_owned()).collect::<Vec<_>>())
        };
        project.all_problems().into_iter().map(errors).collect::<BTreeMap<_, _>>()
    };
    let mut before = errors(project);
    for (path, after) in errors(&trial) {
        let before = before.remove(&path).unwrap_or_default();
        if after.len() > before.len() {
            let new = after.iter().find(|message| !before.contains(message)).unwrap_or(&after[0]);
            return Err(format!("in {}, {new}", file_name(&path)));
        }
    }
    let earlier =
        edits.iter().filter(|it| *it.path == *here.path && it.range.end <= here.range.start);
    let offset = earlier.fold(here.range.start, |at, it| at + it.text.len() - it.range.len());
    let symbols = symbols_at(&mut trial, &here.path, offset);
    let after = linked(&trial, symbols);
    let after: BTreeSet<(&Rc<Path>, _)> =
        after.iter().map(|it| (&it.path, it.range.start)).collect();
    match after.len().cmp(&places) {
        std::cmp::Ordering::Equal => Ok(()),
        std::cmp::Ordering::Less => {
            Err("in some places that name would mean something else".into())
        }
        std::cmp::Ordering::Greater => Err("that name is in use already, perhaps as a port's \
            default key, by the arena or by another member of a group"
            .into()),
    }
}
