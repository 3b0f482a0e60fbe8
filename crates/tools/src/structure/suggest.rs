//! Completion in a field of a form: that of an editor, with the field's text put in the file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::edit::with_string;
use super::values::escaped;
use crate::analysis::Project;
use crate::editing::elements::{string, top};
use crate::editing::text::draft::parse;
use crate::editing::{Completion, Piece, completions};

/// What is being typed for an argument. Offsets count UTF-16 units, as a browser does.
#[derive(Clone, Debug, Deserialize)]
pub struct Field {
    /// The node's id.
    pub node: String,
    /// The argument's name.
    pub name: String,
    /// All that the field holds.
    pub value: String,
    /// Whether that is an expression, where it could also be text.
    #[serde(default)]
    pub is_expression: bool,
    /// Where the cursor is in it.
    pub cursor: usize,
}

/// Something that can be written at the cursor.
#[derive(Debug, Serialize)]
pub struct Suggestion {
    /// Its name.
    pub label: String,
    /// `key`, `variant`, `function` and so on.
    pub kind: String,
    /// Its type or its usage.
    pub detail: String,
    /// What it means, in Markdown.
    pub doc: String,
    /// The start of what it replaces.
    pub from: usize,
    /// The end of what it replaces.
    pub to: usize,
    /// What it writes.
    pub text: String,
    /// Where the cursor is then.
    pub cursor: usize,
}

/// What fits at the cursor and holds the letters before it, the best first.
pub fn suggest(project: &mut Project, path: &Path, field: &Field) -> Vec<Suggestion> {
    let Field { node, name, value, is_expression, .. } = field;
    let Ok((text, start)) = with_string(project, path, (node, name), value, *is_expression) else {
        return Vec::new();
    };
    suggest_in(project, path, (&text, start), value, field.cursor)
}

/// The same for a field that is the contents of a string, between these two parts of a file.
pub(crate) fn suggest_at(
    project: &Project,
    path: &Path,
    (before, after): (&str, &str),
    value: &str,
    cursor: usize,
) -> Vec<Suggestion> {
    let contents: String = value.chars().map(escaped).collect();
    suggest_in(project, path, (&[before, &contents, after].concat(), before.len()), value, cursor)
}

/// `text` has the field's value from `start` on.
fn suggest_in(
    project: &Project,
    path: &Path,
    (text, start): (&str, usize),
    value: &str,
    cursor: usize,
) -> Vec<Suggestion> {
    // Where each character begins, in the field and in the file.
    let mut places = vec![(0, start)];
    for c in value.chars() {
        let (in_field, in_file) = places[places.len() - 1];
        places.push((in_field + c.len_utf16(), in_file + escaped(c).len()));
    }
    let cursor = places[places.partition_point(|place| place.0 <= cursor) - 1].1;
    let in_field = |offset| Some(places[places.binary_search_by_key(&offset, |it| it.1).ok()?].0);
    let suggestion = |offer: Completion| {
        let typed = text.get(offer.range.start..cursor)?.to_lowercase();
        let is_late = offer.label.to_lowercase().find(&typed)? > 0;
        let (from, to) = (in_field(offer.range.start)?, in_field(offer.range.end)?);
        let before = offer
            .pieces
            .iter()
            .map_while(|it| if let Piece::Text(text) = it { Some(&**text) } else { None });
        let cursor = from + unescaped(&before.collect::<String>())?.encode_utf16().count();
        let (text, kind) = (unescaped(&offer.text())?, format!("{:?}", offer.kind).to_lowercase());
        let Completion { label, detail, doc, .. } = offer;
        Some((is_late, Suggestion { label, kind, detail, doc, from, to, text, cursor }))
    };
    let mut trial = project.clone();
    trial.open(path, text);
    let mut all: Vec<_> =
        completions(&mut trial, path, cursor).into_iter().filter_map(suggestion).collect();
    all.sort_by_key(|&(is_late, _)| is_late);
    all.into_iter().map(|(_, suggestion)| suggestion).collect()
}

fn unescaped(contents: &str) -> Option<String> {
    string(&top(&parse(&format!("\"{contents}\"")).ok()?)?)
}
