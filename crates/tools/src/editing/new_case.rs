//! Adding a case to a test file.

use std::path::{Path, PathBuf};

use ronwood::tools::Links;

use super::edit::apply;
use super::elements::{argument, bytes, elements, named, string, top};
use super::insert::{Argument, Inserter};
use crate::analysis::Project;
use crate::format::{format, line_end};
use crate::syntax::Parse;

const INDENT: &str = "    ";

/// The tree that a test file names, once the file has been checked.
pub fn tested_tree(project: &Project, path: &Path) -> Option<PathBuf> {
    let written = string(&argument(&top(&project.syntax(path)?)?, "tree", 0)?)?;
    Some(Links::Ignore.beside(path, &written))
}

/// `text` with one more case, after the others. `case` is `Case(...)`, and is not indented. A file
/// that was formatted stays so.
pub fn with_case(path: &Path, text: &str, name: &str, case: &str) -> Result<String, String> {
    let parse = Parse::new(path, text);
    let tests = top(&parse.tree()).filter(|_| parse.errors().is_empty());
    let tests = tests.ok_or_else(|| format!("`{}` has a syntax error", path.display()))?;
    let (inserter, end) = (Inserter { path, text }, line_end(text));
    let indented = |lines: &str, indent: &str| lines.replace('\n', &format!("{end}{indent}"));
    let edits = match argument(&tests, "cases", 1) {
        Some(cases) if named(&cases, name).is_some() => {
            return Err(format!("there is a case `{name}` already"));
        }
        Some(cases) => {
            let last = elements(&cases).last().map_or(0, |it| bytes(it.text_range()).start);
            let line = text[..last].rsplit(['\n', '\r']).next().unwrap_or_default();
            let indent = &line[..line.len() - line.trim_start().len()];
            let mut edits = inserter.entries(&cases, vec![(name.into(), indented(case, indent))]);
            let is_spaced = cases.to_string().contains(&end.repeat(2));
            if let Some(edit) = edits.last_mut().filter(|it| is_spaced && it.text.starts_with(end))
            {
                edit.text.insert_str(0, end);
            }
            edits
        }
        None => {
            let entry = format!("\n{name:?}: {case},").replace('\n', &format!("\n{INDENT}"));
            let value = indented(&format!("{{{entry}\n}}"), INDENT);
            inserter.arguments(&tests, vec![Argument { position: 1, name: "cases".into(), value }])
        }
    };
    let added = apply(text, &edits);
    let was_formatted = format(path, text).is_ok_and(|formatted| formatted == text);
    Ok(was_formatted.then(|| format(path, &added).ok()).flatten().unwrap_or(added))
}
