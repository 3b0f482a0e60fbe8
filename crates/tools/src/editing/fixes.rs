//! Edits that mend a mistake.

use std::ops::Range;
use std::path::Path;

use ronwood::tools::nearest;

use super::completion::completions;
use super::declare::declarations;
use super::edit::{Edit, edited};
use super::manual::code_spans;
use super::navigation;
use super::offer::CompletionKind;
use crate::analysis::{Problem, Project, SymbolKind};
use crate::check::Finding;

/// Most fixes are tried before they are offered, so only this many mistakes get them at once.
const MOST_PROBLEMS: usize = 4;
const MOST_PATHS: usize = 3;

/// One way to mend a mistake.
#[derive(Debug)]
pub struct Fix {
    /// What it does: "Write `Wait`".
    pub title: String,
    /// The mistake.
    pub problem: Problem,
    /// The edits, which may be in another file.
    pub edits: Vec<Edit>,
    /// Whether it is the first for its mistake.
    pub is_best: bool,
}

/// The fixes for the mistakes that touch `range`.
pub fn fixes(project: &mut Project, path: &Path, range: Range<usize>) -> Vec<Fix> {
    let Some(file) = project.file(path) else { return Vec::new() };
    let touches = |it: &Problem| it.range.start <= range.end && range.start <= it.range.end;
    let mut all = Vec::new();
    for problem in project.problems(path).into_iter().filter(touches).take(MOST_PROBLEMS) {
        let mut found = suggestions(project, path, &file.text, &problem).unwrap_or_default();
        let message = problem.finding.message();
        let is_meant =
            |name: &str| problem.finding.is_error() && code_spans(message).any(|it| it == name);
        let missing = file.within(problem.range.clone()).iter().find(|it| {
            it.symbol.kind != SymbolKind::Task
                && is_meant(&it.symbol.name)
                && navigation::declarations(project, &it.symbol).is_empty()
        });
        let mut names = file.within(problem.range.clone()).iter().filter(|it| !it.is_implied);
        if let Some(named) = names.find(|it| it.symbol.kind == SymbolKind::File)
            && named.symbol.file.as_deref().is_some_and(|file| project.text(file).is_none())
        {
            found.extend(similar_paths(project, path, &file.text, named.range.clone()));
        }
        found.extend(missing.and_then(|used| declarations(project, used)).unwrap_or_default());
        for (index, (title, edits)) in found.into_iter().enumerate() {
            all.push(Fix { title, problem: problem.clone(), edits, is_best: index == 0 });
        }
    }
    all
}

/// The files that the path at `range` may mean: with a like name, in any folder.
fn similar_paths(
    project: &mut Project,
    path: &Path,
    text: &str,
    range: Range<usize>,
) -> Vec<(String, Vec<Edit>)> {
    fn stem(path: &str) -> &str {
        let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
    let (written, offers) = (&text[range.clone()], completions(project, path, range.start));
    let files = offers.iter().filter(|it| it.kind == CompletionKind::File).map(|it| &*it.label);
    let mut similar: Vec<_> =
        files.filter(|it| nearest(stem(written), [stem(it)]).is_some()).collect();
    let best = nearest(written, similar.iter().copied());
    similar.sort_by_key(|it| (stem(it) != stem(written), Some(*it) != best));
    similar.into_iter().take(MOST_PATHS).map(|new| write(path, range.clone(), new)).collect()
}

fn write(path: &Path, range: Range<usize>, new: &str) -> (String, Vec<Edit>) {
    (format!("Write `{new}`"), vec![Edit::new(path, range, new)])
}

/// What the help of a mistake says to write.
fn suggestions(
    project: &Project,
    path: &Path,
    text: &str,
    problem: &Problem,
) -> Option<Vec<(String, Vec<Edit>)>> {
    let Finding::Placed(found) = &problem.finding else { return None };
    let Range { start, end } = problem.range;
    let (message, help, written) =
        (found.message(), found.help().unwrap_or_default(), text.get(start..end)?);
    if let Some(name) = help.strip_prefix("did you mean `").and_then(|it| it.strip_suffix("`?")) {
        let place =
            |old: &str| written.rfind(old).filter(|_| !old.is_empty()).map(|at| at..at + old.len());
        let quotes = written.find('"').zip(written.rfind('"')).filter(|(open, close)| open < close);
        let range = code_spans(message).rev().find_map(place);
        let range =
            range.or(quotes.map(|(open, close)| open + 1..close)).unwrap_or(0..written.len());
        return Some(vec![write(path, start + range.start..start + range.end, name)]);
    }

    let mut all = Vec::new();
    if message.starts_with("a comma is missing after") {
        all.push(("Add the comma".into(), vec![Edit::new(path, end..end, ",")]));
    }
    // Any other help may only give an example, so it is taken if it mends the mistake.
    let is_number = written.starts_with(|c: char| c.is_ascii_digit());
    let is_advice = help.starts_with("write") || help.starts_with("compare with");
    let quoted = help.rsplit_once(": ").map(|(_, last)| last).filter(|last| last.starts_with('"'));
    for new in code_spans(help).filter(|_| is_advice && !is_number).chain(quoted) {
        let is_in_quotes = text[..start].ends_with('"') && text[end..].starts_with('"');
        let range =
            if is_in_quotes && new.starts_with('"') { start - 1..end + 1 } else { start..end };
        all.push(write(path, range, new));
    }
    all.retain(|(_, edits)| mends(project, path, edits, problem));
    Some(all)
}

/// Whether the edits remove a mistake and leave nothing wrong in what they write.
fn mends(project: &Project, path: &Path, edits: &[Edit], problem: &Problem) -> bool {
    let mut trial = edited(project, edits);
    trial.check(path);
    let (start, length) = (edits[0].range.start, edits[0].text.len());
    let new = start.min(problem.range.start)..start + length;
    let after = trial.problems(path);
    let before = project.problems(path).iter().filter(|it| it.finding.is_error()).count();
    after.iter().filter(|it| it.finding.is_error()).count() <= before
        && !after.iter().any(|it| {
            new.contains(&it.range.start)
                && (it.finding.message() == problem.finding.message()
                    || it.finding.is_error() && it.range.end > start)
        })
}
