//! Declaring a key, a branch or an event that is used and missing.
//!
//! A key's type is found by trial: the types with which the checker finds the fewest errors are
//! those that all its uses allow.

use std::path::Path;

use ronwood::Type;
use ronwood::tools::Wanted;

use super::edit::{Edit, edited};
use super::elements::{argument, bytes, elements, token_at, top};
use super::insert::{Argument, Inserter};
use super::text::brackets::Spot;
use crate::analysis::{Occurrence, Project, SymbolKind};
use crate::syntax::SyntaxKind as Kind;

/// In the order of preference. Those that can be unset come first, because `has` takes any.
const TYPES: [&str; 11] = [
    "Vec3",
    "Entity",
    "Bool",
    "Int",
    "Float",
    "List(Entity)",
    "List(Vec3)",
    "List(Int)",
    "List(Float)",
    "Text",
    "List(Text)",
];
const MOST_TYPES: usize = 3;
const MOST_ENUMS: usize = 4;

/// Each way to declare the name, with its title. The best comes first.
pub(super) fn declarations(
    project: &mut Project,
    used: &Occurrence,
) -> Option<Vec<(String, Vec<Edit>)>> {
    let (name, file) = (&used.symbol.name, used.symbol.file.as_deref()?);
    let (what, field, value) = match used.symbol.kind {
        SymbolKind::Key => ("key", "blackboard", ""),
        SymbolKind::Branch => ("branch", "branches", "Success"),
        SymbolKind::Event => ("event", "events", "On(run: Success)"),
        _ => return None,
    };
    let position = position(project, file, field)?;
    let declare =
        |project: &Project, value: &str| entry(project, file, (field, position), name, value);
    let place = match *used.path == *file {
        true => String::new(),
        false => format!(" in {}", file.file_name()?.display()),
    };
    if used.symbol.kind != SymbolKind::Key {
        return Some(vec![(
            format!("Declare the {what} `{name}`{place}"),
            declare(project, value)?,
        )]);
    }

    let mut types = TYPES.map(String::from).to_vec();
    if prefers_float(project, used) {
        types.swap(3, 4);
    }
    let with = |ty: &str| Some(checked(edited(project, &declare(project, ty)?), used));
    let (first, last) = enums(&with("Enum([\"_\"])")?, used);
    let tried = first.into_iter().chain(types).chain(last);
    let tried: Vec<_> = tried.filter_map(|ty| Some((errors(&with(&ty)?, used), ty))).collect();
    let least =
        tried.iter().map(|(errors, _)| *errors).min().filter(|&it| it < errors(project, used))?;
    let best = tried.into_iter().filter(|(errors, _)| *errors == least).take(MOST_TYPES);
    best.map(|(_, ty)| {
        Some((format!("Declare the {what} `{name}` as {ty}{place}"), declare(project, &ty)?))
    })
    .collect()
}

fn checked(mut trial: Project, used: &Occurrence) -> Project {
    files(used).for_each(|path| trial.check(path));
    trial
}

/// The file of the use, and that of the declaration if it is another.
fn files(used: &Occurrence) -> impl Iterator<Item = &Path> {
    [&*used.path].into_iter().chain(used.symbol.file.as_deref().filter(|file| **file != *used.path))
}

fn errors(project: &Project, used: &Occurrence) -> usize {
    files(used).flat_map(|path| project.problems(path)).filter(|it| it.finding.is_error()).count()
}

/// The enums to try before the other types, and those to try after them. In `trial` the key is
/// an enum of the one variant `_`, so the checker has mentioned each variant that it lacks.
fn enums(trial: &Project, used: &Occurrence) -> (Option<String>, Vec<String>) {
    let (mut needed, mut declared) = (Vec::new(), Vec::<Vec<&str>>::new());
    for found in trial.occurrences(|it| files(used).any(|path| *it.path == *path)) {
        let (SymbolKind::Variant(all), name) = (&found.symbol.kind, &*found.symbol.name) else {
            continue;
        };
        let all: Vec<_> = all.iter().map(|variant| variant.as_str()).collect();
        if all == ["_"] && name != "_" && !needed.contains(&name) {
            needed.push(name);
        } else if all != ["_"] && declared.len() < MOST_ENUMS && !declared.contains(&all) {
            declared.push(all);
        }
    }
    let show = |variants: &Vec<&str>| format!("Enum({variants:?})");
    let whole = declared.iter().find(|all| needed.iter().all(|name| all.contains(name)));
    let first = (!needed.is_empty()).then(|| show(whole.unwrap_or(&needed)));
    let last = declared.iter().map(show).filter(|ty| Some(ty) != first.as_ref()).collect();
    (first, last)
}

/// An `Int` will do wherever a `Float` is read, so the errors cannot decide between the two.
fn prefers_float(project: &mut Project, used: &Occurrence) -> bool {
    let Some(probed) = project.probe(&used.path, used.range.start) else { return false };
    let string = token_at(&probed.file.syntax, used.range.start).map(|it| it.text().to_owned());
    let is_fraction = |it: &[u8]| it[0] == b'.' && it[1].is_ascii_digit();
    probed.wanted.iter().any(|(_, wanted)| matches!(wanted, Wanted::Type(Type::Float)))
        || string.is_some_and(|string| string.as_bytes().windows(2).any(is_fraction))
}

/// Where a field of a tree goes, if the fields are given by position.
fn position(project: &mut Project, path: &Path, field: &str) -> Option<usize> {
    let tree = bytes(top(&project.syntax(path)?)?.text_range());
    project.probe(path, tree.start)?.wanted.iter().find_map(|(_, wanted)| match wanted {
        Wanted::Arguments { owner, parameters } if owner == "Tree" => {
            parameters.iter().position(|(name, _)| name == field)
        }
        _ => None,
    })
}

/// Adds an entry to a field of a tree, and the field if the tree lacks it.
fn entry(
    project: &Project,
    path: &Path,
    (field, position): (&str, usize),
    name: &str,
    value: &str,
) -> Option<Vec<Edit>> {
    let (text, tree) = (project.text(path)?, top(&project.syntax(path)?)?);
    let (inserter, given) = (Inserter { path, text: &text }, argument(&tree, field, position));
    if let Some(map) = given.as_ref().filter(|map| map.kind() == Kind::Map) {
        return Some(inserter.entries(map, vec![(name.into(), value.into())]));
    }
    let value = format!("{{{name:?}: {value}}}");
    if field == "blackboard" && given.is_none() && elements(&tree).next()?.kind() == Kind::Field {
        return Some(inserter.insert(&tree, Spot::Before(0), vec![format!("{field}: {value}")]));
    }
    Some(inserter.arguments(&tree, vec![Argument { position, name: field.into(), value }]))
}
