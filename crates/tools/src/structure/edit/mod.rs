//! The edits of a tree file. Each is a few small steps on a draft of its text.

mod declare;
mod editor;
mod fields;
mod nodes;
mod place;
mod slots;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ronwood::tools::Source;
use serde::{Deserialize, Serialize};

use super::types::Type;
use crate::analysis::Project;
use crate::editing;
use crate::editing::text::draft::Result;
use crate::editing::text::tidy::tidy;
use editor::Editor;
pub use place::Place;

/// One change to a tree file. Nodes and items are given by their ids.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "the variants' docs cover their fields")]
pub enum TreeEdit {
    /// Adds one or more nodes that are given as RON, with their comments. A name alone will do.
    Add { ron: String, place: Place },
    /// Moves nodes.
    Move { nodes: Vec<String>, place: Place },
    /// Moves a node among its siblings, by a number of places.
    Reorder { node: String, by: isize },
    /// Puts siblings in a new node.
    Wrap { nodes: Vec<String>, name: String },
    /// Puts a node's children in its place.
    Unwrap { node: String },
    /// Makes a node another, with its children and the arguments that both have.
    Change { node: String, name: String },
    /// Adds copies of nodes after the last of them.
    Duplicate { nodes: Vec<String> },
    /// Removes nodes.
    Delete { nodes: Vec<String> },
    /// Makes a new branch of siblings, and calls it in their place.
    Extract { nodes: Vec<String>, name: String },
    /// Sets an argument to what was typed in a form, or clears it.
    SetArgument {
        node: String,
        name: String,
        value: Option<String>,
        #[serde(default)]
        is_expression: bool,
    },
    /// Sets the comment of a node, an item, or with an empty id the file.
    SetComment { target: String, text: String },
    /// Adds or changes a key.
    SetKey {
        name: String,
        r#type: Type,
        #[serde(default)]
        shared: bool,
    },
    /// Adds an event, or changes its payload.
    SetEvent { name: String, payload: Option<Type> },
    /// Adds or changes a parameter.
    SetParam {
        name: String,
        direction: String,
        r#type: Option<Type>,
        key: Option<String>,
        doc: Option<String>,
    },
    /// Adds an empty branch.
    AddBranch { name: String },
    /// Removes a key, an event, a parameter or a branch.
    Remove { item: String },
    /// Renames one, in every file of the project.
    Rename { item: String, name: String },
    /// Renames a variant of an item's enum, in every file of the project.
    RenameVariant { item: String, variant: String, name: String },
    /// Includes a file.
    AddInclude { written: String },
    /// Stops including a file.
    RemoveInclude { written: String },
}

/// What an edit gives.
#[derive(Debug, Serialize)]
pub struct Edited {
    /// The file's new text.
    pub text: String,
    /// The id of what to select in it.
    pub select: Option<String>,
    /// The new texts of the other files that a renaming reaches.
    pub others: Vec<(PathBuf, String)>,
}

/// The text of a new tree.
pub fn new_tree() -> String {
    "Tree(\n    root: Idle,\n)\n".into()
}

/// The text that the file at `path` has after an edit. The project keeps its texts.
///
/// # Errors
///
/// Why the edit cannot be made, such as that the file has a syntax error.
pub fn apply(project: &mut Project, path: &Path, edit: &TreeEdit) -> Result<Edited> {
    match edit {
        TreeEdit::Rename { item, name } => return rename(project, path, item, None, name),
        TreeEdit::RenameVariant { item, variant, name } => {
            return rename(project, path, item, Some(variant), name);
        }
        _ => {}
    }
    let (select, new) = Editor::run(project, path, |editor| {
        let select = make(editor, edit)?;
        Ok((select, std::mem::take(&mut editor.draft.text)))
    })?;
    let text = finish(&project.text(path).unwrap_or_default(), new)?;
    Ok(Edited { text, select, others: Vec::new() })
}

/// Gives the id of what to select.
fn make(editor: &mut Editor<'_>, edit: &TreeEdit) -> Result<Option<String>> {
    use TreeEdit::*;
    Ok(Some(match edit {
        Add { ron, place } => nodes::add(editor, ron, place)?,
        Move { nodes, place } => nodes::move_to(editor, nodes, place.clone())?,
        Reorder { node, by } => nodes::reorder(editor, node, *by)?,
        Wrap { nodes, name } => nodes::wrap(editor, nodes, name)?,
        Unwrap { node } => nodes::unwrap(editor, node)?,
        Change { node, name } => nodes::change(editor, node, name)?,
        Duplicate { nodes } => nodes::duplicate(editor, nodes)?,
        Delete { nodes } => nodes::delete(editor, nodes)?,
        Extract { nodes, name } => nodes::extract(editor, nodes, name)?,
        SetArgument { node, name, value, is_expression } => {
            fields::set_typed(editor, node, name, value.as_deref(), *is_expression)
                .map(|()| node.clone())?
        }
        SetComment { target, text } => {
            fields::set_comment(editor, target, text)?;
            return Ok(Some(target.clone()).filter(|target| !target.is_empty()));
        }
        SetKey { name, r#type, shared } => declare::set_key(editor, name, r#type, *shared)?,
        SetEvent { name, payload } => declare::set_event(editor, name, payload.as_ref())?,
        SetParam { name, direction, r#type, key, doc } => declare::set_param(
            editor,
            name,
            direction,
            r#type.as_ref(),
            [key, doc].map(Option::as_deref),
        )?,
        AddBranch { name } => declare::add_branch(editor, name)?,
        Remove { item } => return declare::remove_item(editor, item).map(|()| None),
        AddInclude { written } => return declare::add_include(editor, written).map(|()| None),
        RemoveInclude { written } => {
            return declare::remove_include(editor, written).map(|()| None);
        }
        Rename { .. } | RenameVariant { .. } => return Ok(None),
    }))
}

/// The draft's steps each look at a part of the text. The limits are on the whole.
fn finish(old: &str, new: String) -> Result<String> {
    if new == old {
        return Ok(new);
    } else if new.len() > Source::RON_LIMIT << 20 {
        return Err(format!("the file would be larger than {} MiB", Source::RON_LIMIT));
    }
    tidy(old, new).map_err(|cause| format!("the file could no longer be read: {cause}"))
}

fn rename(
    project: &mut Project,
    path: &Path,
    id: &str,
    variant: Option<&str>,
    name: &str,
) -> Result<Edited> {
    let (offset, select) = Editor::run(project, path, |editor| {
        let item = editor.item(id)?;
        match variant {
            Some(variant) => Ok((declare::variant_offset(&item, variant)?, item.id)),
            None => Ok((editor.inside_quotes(item.name_range.start), item.section.id(name))),
        }
    })?;
    let edits = editing::rename(project, path, offset, name)?;
    let renamed = |file: &Path| {
        let old = project.text(file).unwrap_or_default();
        let new = editing::apply(&old, edits.iter().filter(|edit| edit.path == file));
        if new == old { new } else { tidy(&old, new.clone()).unwrap_or(new) }
    };
    let others: BTreeSet<_> =
        edits.iter().map(|edit| &edit.path).filter(|it| *it != path).collect();
    let others = others.into_iter().map(|file| (file.clone(), renamed(file))).collect();
    Ok(Edited { text: renamed(path), select: Some(select), others })
}

/// Nodes as RON, with their comments, for [`TreeEdit::Add`] or for a text editor.
///
/// # Errors
///
/// If the file has a syntax error, or lacks one of the nodes.
pub fn copy(project: &mut Project, path: &Path, nodes: &[String]) -> Result<String> {
    Editor::run(project, path, |editor| nodes::copy(editor, nodes))
}

/// The file with a field's text as a string, whatever it says, and where that text begins.
pub(super) fn with_string(
    project: &mut Project,
    path: &Path,
    (node, name): (&str, &str),
    typed: &str,
    is_expression: bool,
) -> Result<(String, usize)> {
    Editor::run(project, path, |editor| {
        let (input, _) = fields::argument(editor, node, name)?;
        fields::set_value(editor, node, name, Some(input.string(typed, is_expression)))?;
        let (_, value) = fields::argument(editor, node, name)?;
        let start = editor.inside_quotes(value.map_or(0, |it| it.text_range().start().into()));
        Ok((std::mem::take(&mut editor.draft.text), start))
    })
}
