//! The rows of the manual's tables, which say what a node, a function, a step or a field does.

use ronwood::tools::{EXPLORING_PAGE, LANGUAGE_PAGE, MATCHES_PAGE, SCENES_PAGE, TESTING_PAGE};

use crate::FileKind;

pub(super) struct Row {
    /// `Run(seconds)`.
    pub usage: &'static str,
    /// In Markdown.
    pub meaning: String,
}

pub(super) fn node(name: &str) -> Option<Row> {
    find(section(LANGUAGE_PAGE, "Nodes"), |usage| is_call(usage, name) || usage == name)
}

pub(super) fn function(name: &str) -> Option<Row> {
    find(section(LANGUAGE_PAGE, "Expressions"), |usage| is_call(usage, name))
}

/// A field of the file's own call, or else of one of a scene's actors.
pub(super) fn field(kind: FileKind, owner: &str, name: &str) -> Option<Row> {
    let text = match (kind, owner) {
        (FileKind::Tree | FileKind::Part, "Tree") => section(LANGUAGE_PAGE, "The file"),
        (FileKind::Tests, "Tests") => section(TESTING_PAGE, "The file"),
        (FileKind::Scene, "Scene") => section(SCENES_PAGE, "The file"),
        (FileKind::Scene, "Player" | "Bot" | "Vehicle") => section(SCENES_PAGE, "Actors"),
        _ => return None,
    };
    find(text, |usage| usage == name).filter(|row| !row.meaning.is_empty())
}

/// A step of a test, an action of a scene, or the like.
pub(super) fn call(kind: FileKind, name: &str) -> Option<Row> {
    let with_arguments = pages(kind).iter().find_map(|page| find(page, |it| is_call(it, name)));
    with_arguments.or_else(|| pages(kind).iter().find_map(|page| find(page, |it| it == name)))
}

/// Whether the manual writes a step, an action or the like with brackets.
pub(super) fn has_arguments(kind: FileKind, name: &str) -> bool {
    pages(kind).iter().any(|page| page.contains(&format!("`{name}(")))
}

fn pages(kind: FileKind) -> &'static [&'static str] {
    match kind {
        FileKind::Tests => &[TESTING_PAGE, EXPLORING_PAGE],
        FileKind::Scene => &[SCENES_PAGE, MATCHES_PAGE, TESTING_PAGE],
        _ => &[],
    }
}

fn is_call(usage: &str, name: &str) -> bool {
    usage.strip_prefix(name).is_some_and(|rest| rest.starts_with('('))
}

fn section(page: &'static str, title: &str) -> &'static str {
    page.split("\n## ").find(|section| section.lines().next() == Some(title)).unwrap_or_default()
}

/// The first row whose first cell has such a piece of code. Its last cell is the meaning.
fn find(text: &'static str, is_wanted: impl Fn(&str) -> bool) -> Option<Row> {
    text.lines().find_map(|line| {
        let cells = line.strip_prefix("| ")?.strip_suffix('|')?;
        let usage = code_spans(cells.split_once(" |")?.0).find(|usage| is_wanted(usage))?;
        Some(Row { usage, meaning: without_links(cells.rsplit_once(" |")?.1.trim()) })
    })
}

/// What stands between backticks.
pub(super) fn code_spans(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let parts: Vec<_> = text.split('`').collect();
    parts.into_iter().skip(1).step_by(2)
}

/// The manual's links lead nowhere in an editor.
fn without_links(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, target)) = text.split_once("](")
        && let Some(((start, words), (_, rest))) =
            before.rsplit_once('[').zip(target.split_once(')'))
    {
        plain.extend([start, words]);
        text = rest;
    }
    plain + text
}
