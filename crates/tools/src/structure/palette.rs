//! What can be added to a tree.

use std::path::Path;

use ronwood::Signatures;
use ronwood::tools::{BUILT_INS, Links, Takes};
use serde::Serialize;

use super::forms::Names;
use super::values::quoted;
use super::written::{Holds, Reader};
use crate::analysis::Project;
use crate::editing::elements::top;
use crate::editing::text::comments::Extent;
use crate::reference::{self, NodeDoc};

/// A node, a task, one of the file's branches or one of the project's trees.
#[derive(Debug, Serialize)]
pub struct PaletteItem {
    /// What it is found by.
    pub name: String,
    /// `composite`, `decorator`, `leaf`, `task`, `branch` or `subtree`.
    pub kind: String,
    /// `MoveTo(target, speed?)`.
    pub usage: String,
    /// What it does.
    pub doc: String,
    /// Whether it holds nodes.
    pub can_wrap: bool,
    /// Whether it is a standard task, and not the game's own.
    pub is_standard: bool,
    /// What adds it.
    pub ron: String,
}

/// The name of the node that calls a file, or else of the one that calls a branch.
pub(super) fn caller(of_file: bool) -> &'static str {
    let calls = |node: &&ronwood::tools::BuiltIn| {
        let takes = |takes| node.parameters.iter().any(|parameter| parameter.takes == takes);
        takes(Takes::Name) && takes(Takes::With) == of_file
    };
    BUILT_INS.iter().find(calls).map_or("", |node| node.name)
}

/// All that can be added to the tree at `path`.
pub fn palette(project: &mut Project, path: &Path) -> Vec<PaletteItem> {
    project.check_all();
    let (tasks, standard) = (project.tasks(path), Signatures::standard());
    let reader = Reader::new(project, path, &tasks);
    let node = |NodeDoc { name, kind, usage, doc, .. }| {
        let built_in = reader.built_in(name);
        let mut parameters = built_in.into_iter().flat_map(|node| node.parameters);
        PaletteItem {
            name: name.into(),
            kind: if built_in.is_some() { kind } else { "task".into() },
            usage,
            doc: doc.into(),
            can_wrap: parameters.any(|parameter| Holds::of(parameter.takes) != Holds::Value),
            is_standard: standard.get(name).is_some(),
            ron: name.into(),
        }
    };
    let call = |name: String, doc: String, of_file: bool| {
        let ron = format!("{}({})", caller(of_file), quoted(&name));
        let kind = if of_file { "subtree" } else { "branch" }.into();
        PaletteItem {
            name,
            kind,
            usage: ron.clone(),
            doc,
            can_wrap: false,
            is_standard: false,
            ron,
        }
    };
    let comment = |written: &str| {
        let file = Links::Ignore.beside(path, written);
        Some(Extent::of(&project.text(&file)?, &top(&project.syntax(&file)?)?).words())
    };
    let Names { branches, trees, .. } = Names::of(&reader);
    let branches =
        branches.into_iter().map(|it| call(it.name, it.doc.unwrap_or(it.comment), false));
    let trees =
        trees.into_iter().map(|it| call(it.clone(), comment(&it).unwrap_or_default(), true));
    reference::nodes(&tasks).into_iter().map(node).chain(branches).chain(trees).collect()
}
