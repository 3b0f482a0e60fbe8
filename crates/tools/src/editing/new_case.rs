//! Adding a case to a test file.

use std::path::{Path, PathBuf};

use ronwood::tools::Links;

use super::elements::{argument, named, string, top};
use super::text::arguments::set_argument;
use super::text::brackets::{Layout, Spot, insert};
use super::text::draft::Draft;
use super::text::piece::Piece;
use super::text::tidy::tidy;
use crate::analysis::Project;

/// The tree that a test file names, once the file has been checked.
pub fn tested_tree(project: &Project, path: &Path) -> Option<PathBuf> {
    let written = string(&argument(&top(&project.syntax(path)?)?, "tree", 0)?)?;
    Some(Links::Ignore.beside(path, &written))
}

/// `text` with one more case, after the others. `case` is `Case(...)`, and is not indented. A file
/// that was formatted stays so.
pub fn with_case(path: &Path, text: &str, name: &str, case: &str) -> Result<String, String> {
    let broken = || format!("`{}` has a syntax error", path.display());
    let mut draft = Draft::new(text).map_err(|_| broken())?;
    let tests = top(&draft.root).ok_or_else(broken)?;
    let cases = |draft: &Draft| argument(&top(&draft.root)?, "cases", 1);
    if cases(&draft).is_none() {
        set_argument(&mut draft, &tests, &["tree", "cases"], 1, Some(Piece::new("{}")))?;
    }
    let cases = cases(&draft).ok_or_else(broken)?;
    if named(&cases, name).is_some() {
        return Err(format!("there is a case `{name}` already"));
    }
    let piece = Piece { lines: case.lines().map(Into::into).collect(), ..Piece::default() };
    let entry = piece.between(&format!("{name:?}: "), "");
    let is_spaced = cases.to_string().contains(&draft.line_end.repeat(2));
    let layout = if is_spaced { Layout::Paragraphs } else { Layout::Lines };
    insert(&mut draft, &cases, Spot::End, vec![entry], layout)?;
    tidy(text, draft.text)
}
