//! Where a name is declared and used.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::elements::{section, token_at};
use crate::analysis::{Occurrence, Project, Symbol, SymbolKind};

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The file.
    pub path: PathBuf,
    /// The bytes.
    pub range: Range<usize>,
}

/// The declarations of the name at `offset`, or the start of the file that a path there names.
pub fn definitions(project: &mut Project, path: &Path, offset: usize) -> Vec<Location> {
    let symbols = symbols_at(project, path, offset);
    let files = symbols.iter().filter(|it| it.kind == SymbolKind::File).flat_map(|it| &it.file);
    let files =
        files.filter(|file| project.text(file).is_some() || !project.related(file).is_empty());
    let mut declared: Vec<_> = symbols.iter().flat_map(|it| declarations(project, it)).collect();
    // Every enum with the same variants declares one, and those of other trees are no help.
    let related = project.related(path);
    if declared.iter().any(|it| related.contains(&*it.path)) {
        declared.retain(|it| it.symbol.kind == SymbolKind::Event || related.contains(&*it.path));
    }
    let declared = declared.iter().map(|it| (&it.path, it.range.clone()));
    let all = declared.chain(files.map(|file| (file, 0..0)));
    all.map(|(path, range)| Location { path: path.to_path_buf(), range }).collect()
}

/// Every declaration and use of the name at `offset` that a rename would take in, each place once.
pub fn references(project: &mut Project, path: &Path, offset: usize) -> Vec<Occurrence> {
    let symbols = symbols_at(project, path, offset);
    let mut all = linked(project, symbols);
    all.dedup_by(|a, b| (&a.path, &a.range) == (&b.path, &b.range));
    all
}

/// The declarations and uses of the name at `offset` within its own file.
pub fn highlights(project: &mut Project, path: &Path, offset: usize) -> Vec<Occurrence> {
    let Some(file) = project.file(path) else { return Vec::new() };
    let symbols: Vec<_> = file.at(offset).map(|found| &found.symbol).collect();
    let all = file.occurrences.iter().filter(|found| symbols.contains(&&found.symbol));
    let mut all: Vec<_> = all.cloned().collect();
    all.dedup_by(|a, b| a.range == b.range);
    all
}

/// The declarations in the whole project whose names have the letters of `query`, in order.
pub fn search(project: &mut Project, query: &str) -> Vec<Occurrence> {
    project.check_all();
    let query = query.to_lowercase();
    let fits = |name: String| {
        let mut letters = name.chars();
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let found =
        project.occurrences(|it| it.is_declaration() && fits(it.symbol.name.to_lowercase()));
    found.into_iter().cloned().collect()
}

/// Checks the whole project, since any file may use the name.
pub(super) fn symbols_at(project: &mut Project, path: &Path, offset: usize) -> BTreeSet<Symbol> {
    project.check_all();
    let is_there = |it: &Occurrence| {
        (it.range.start..=it.range.end).contains(&offset) && !it.is_implied && *it.path == *path
    };
    project.occurrences(is_there).into_iter().map(|found| found.symbol.clone()).collect()
}

/// For the event of a `Tell`, those of every tree that has one of that name.
pub(super) fn declarations<'a>(project: &'a Project, symbol: &Symbol) -> Vec<&'a Occurrence> {
    let is_meant = |other: &Symbol| match is_told(symbol) {
        true => other.kind == SymbolKind::Event && other.name == symbol.name,
        false => other == symbol,
    };
    project.occurrences(|found| found.is_declaration() && is_meant(&found.symbol))
}

fn is_told(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Event && symbol.file.is_none()
}

pub(super) fn is_shared(project: &Project, found: &Occurrence) -> bool {
    let token = || token_at(&project.syntax(&found.path)?, found.range.start);
    found.symbol.kind == SymbolKind::Key
        && found.is_declaration()
        && token().is_some_and(|token| section(&token)[0].as_deref() == Some("shared"))
}

/// What makes several symbols keep one name.
#[derive(PartialEq, Eq, Hash)]
enum Link<'a> {
    /// One word means them all: a part's, for each includer, or a scene's, for each tree.
    Place(&'a Path, usize, bool),
    /// The members of a group match their shared keys by name.
    Shared,
    /// A `Tell` reaches the event of that name in any tree.
    Told,
}

/// The occurrences of `symbols`, and of all that must have the same name as one of them.
pub(super) fn linked(project: &Project, mut symbols: BTreeSet<Symbol>) -> Vec<Occurrence> {
    let names: BTreeSet<_> = symbols.iter().map(|symbol| symbol.name.clone()).collect();
    let at_main_path = |found: &Occurrence| Occurrence {
        path: project.main_path(&found.path).into(),
        ..found.clone()
    };
    let named = project.occurrences(|found| names.contains(&found.symbol.name));
    let mut all: Vec<_> = named.into_iter().map(at_main_path).collect();
    all.sort_by_key(|it| (it.path.clone(), it.range.start, it.is_implied));
    let is_told = all.iter().any(|found| is_told(&found.symbol));
    let mut groups = HashMap::<_, BTreeSet<_>>::new();
    for found in &all {
        let links = [
            Some(Link::Place(&found.path, found.range.start, found.is_implied)),
            is_shared(project, found).then_some(Link::Shared),
            (is_told && found.symbol.kind == SymbolKind::Event).then_some(Link::Told),
        ];
        for link in links.into_iter().flatten() {
            groups.entry(link).or_default().insert(&found.symbol);
        }
    }
    let mut groups: BTreeSet<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    while let Some(group) =
        groups.iter().find(|it| it.iter().any(|it| symbols.contains(it))).cloned()
    {
        groups.remove(&group);
        symbols.extend(group.into_iter().cloned());
    }
    all.retain(|found| symbols.contains(&found.symbol));
    all
}
