//! Formatting what an edit has changed, where that changes nothing else.

use std::collections::HashMap;
use std::path::Path;

use super::arguments::value_of;
use super::draft::{Result, parse, range};
use crate::editing::elements::{elements, label, top};
use crate::editing::{Edit, apply};
use crate::format::format;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// Formats `new` if `old` was formatted. If not, it formats each declaration that was.
/// An error if `new` does not parse.
pub fn tidy(old: &str, new: String) -> Result<String> {
    let tidy_new = match format("", &new) {
        Ok(tidy_new) if tidy_new != new => tidy_new,
        Ok(_) => return Ok(new),
        Err(_) => return parse(&new).map(|_| new),
    };
    Ok(match format("", old) {
        Ok(tidy_old) if tidy_old == old => tidy_new,
        Ok(tidy_old) => {
            let [was, tidy_was, is, tidy_is] = [old, &tidy_old, &new, &tidy_new].map(declarations);
            let edit = |(name, node): (&Name, &SyntaxNode)| {
                let was_tidy = was.get(name)?.text() == tidy_was.get(name)?.text();
                let text = tidy_is.get(name).filter(|_| was_tidy)?.to_string();
                let indent = |text, node| super::lines::indentation(text, range(node).start);
                (indent(&new, node) == indent(&tidy_new, &tidy_is[name]))
                    .then(|| Edit::new(Path::new(""), range(node), text))
            };
            apply(&new, &is.iter().filter_map(edit).collect::<Vec<_>>())
        }
        Err(_) => new,
    })
}

/// The name of a field, and of an entry in it.
type Name = [Option<String>; 2];

/// The fields of a file, with the entries of a map in the place of that field.
fn declarations(text: &str) -> HashMap<Name, SyntaxNode> {
    let name = |element: &SyntaxNode| label(element).map(|(name, _)| name);
    let mut all = HashMap::new();
    for field in parse(text).iter().filter_map(top).flat_map(|top| elements(&top)) {
        match Some(value_of(&field)).filter(|value| value.kind() == Kind::Map) {
            Some(map) => all.extend(elements(&map).map(|it| ([name(&field), name(&it)], it))),
            None => drop(all.insert([name(&field), None], field)),
        }
    }
    all
}
