//! Nodes and names in Markdown.

use std::path::Path;

use rowan::{Direction, NodeOrToken};

use super::elements::{head, section, token_at};
use super::manual;
use super::navigation::{declarations, is_shared};
use crate::analysis::{Occurrence, Project, Role, Symbol, SymbolKind};
use crate::reference::markdown::{code, escaped};
use crate::reference::{self, ArgumentDoc, NodeDoc};
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

const MOST_USERS: usize = 8;
const MOST_LINES: usize = 12;
const LONGEST_LINE: usize = 200;

/// A block of code, cut short if it is long.
pub(super) fn block(text: &str) -> String {
    let lines: Vec<_> = text.lines().take(MOST_LINES + 1).collect();
    // The first line has lost its indentation, which is the least of the others.
    let indents = lines.iter().skip(1).filter(|line| !line.trim().is_empty());
    let indent = indents.map(|it| it.len() - it.trim_start_matches([' ', '\t']).len()).min();
    let show = |(index, line): (usize, &&str)| {
        let line = line.get(indent.filter(|_| index > 0).unwrap_or(0)..).unwrap_or_default();
        let line = if index == MOST_LINES { "..." } else { line };
        line[..line.floor_char_boundary(LONGEST_LINE)].to_owned()
    };
    let text = lines.iter().enumerate().map(show).collect::<Vec<_>>().join("\n");
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}ron\n{text}\n{fence}")
}

pub(super) fn paragraphs(all: impl IntoIterator<Item = String>) -> String {
    all.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// What a node does, without its arguments.
pub(super) fn summary(node: &NodeDoc<'_>) -> String {
    let rules = manual::node(node.name).filter(|_| !node.kind.ends_with("task"));
    let rules = rules.map(|row| format!("**Rules:** {}.", row.meaning));
    paragraphs([escaped(node.doc)].into_iter().chain(rules))
}

pub(super) fn node(node: &NodeDoc<'_>) -> String {
    let ports = node.ports.iter().map(|it| format!("- {}", argument(it).replace('\n', " ")));
    let ports = ports.collect::<Vec<_>>().join("\n");
    paragraphs([block(&format!("{} // {}", node.usage, node.kind)), summary(node), ports])
}

/// `In Place`.
pub(super) fn takes(argument: &ArgumentDoc<'_>) -> String {
    argument.direction.iter().chain([&argument.r#type]).cloned().collect::<Vec<_>>().join(" ")
}

pub(super) fn argument(argument: &ArgumentDoc<'_>) -> String {
    let key = argument.key.map(|key| format!(" Left out, it uses the key {}.", code(key)));
    let (name, takes, doc) = (code(argument.name), code(&takes(argument)), escaped(argument.doc));
    format!("{name}: {takes}. {doc}{}", key.unwrap_or_default()).trim_end().into()
}

pub(super) fn function(name: &str, parameters: &[&str]) -> String {
    let row = manual::function(name);
    let usage =
        row.as_ref().map_or(format!("{name}({})", parameters.join(", ")), |it| it.usage.into());
    paragraphs([block(&usage)].into_iter().chain(row.map(|row| row.meaning)))
}

/// `path` is the file in which the name is written.
pub(super) fn symbol(project: &Project, path: &Path, symbol: &Symbol) -> Option<String> {
    let tasks = || project.tasks(symbol.file.as_deref().unwrap_or(path));
    match &symbol.kind {
        SymbolKind::Task => {
            reference::nodes(&tasks()).iter().find(|it| it.name == symbol.name).map(node)
        }
        SymbolKind::Port(task) => {
            let tasks = tasks();
            let task = reference::nodes(&tasks).into_iter().find(|it| it.name == task)?;
            task.ports.iter().find(|port| port.name == symbol.name).map(argument)
        }
        SymbolKind::Variant(all) => {
            let all: Vec<_> = all.iter().take(MOST_LINES * 2).map(|it| code(it)).collect();
            Some(format!("A variant of the enum of {}.", all.join(", ")))
        }
        SymbolKind::File => file(project, symbol.file.as_deref()?),
        SymbolKind::Key | SymbolKind::Branch | SymbolKind::Event => {
            let declared = declaration(project, declarations(project, symbol).first()?)?;
            let uses = project.occurrences(|it| it.symbol == *symbol && !it.is_declaration());
            let groups: [(_, &[_]); 3] = [
                ("Written by", &[Role::Write, Role::ReadWrite]),
                ("Read by", &[Role::Read, Role::ReadWrite]),
                ("Named by", &[Role::Refer]),
            ];
            let groups = groups.map(|(title, roles)| {
                users(project, title, uses.iter().copied().filter(|it| roles.contains(&it.role)))
            });
            Some(paragraphs([declared].into_iter().chain(groups)))
        }
    }
}

/// The comment at the top of a tree's file, and its parameters.
fn file(project: &Project, path: &Path) -> Option<String> {
    let is_map = !ronwood::tools::has_ending(path, ".ron");
    let top = super::elements::top(&project.syntax(path).filter(|_| !is_map)?)?;
    let params = super::elements::named(&top, "params").map(|it| block(&format!("params: {it}")));
    Some(paragraphs([comment_above(&top)].into_iter().chain(params))).filter(|it| !it.is_empty())
}

/// A declaration as it is written, and its comments.
pub(super) fn declaration(project: &Project, declared: &Occurrence) -> Option<String> {
    let token = token_at(&project.syntax(&declared.path)?, declared.range.start)?;
    let entry =
        token.parent_ancestors().find(|it| matches!(it.kind(), Kind::Entry | Kind::Call))?;
    let mut comments = vec![comment_above(&entry), comment_after(&entry)];
    if declared.symbol.kind == SymbolKind::Key && comments[0].is_empty() {
        comments.push(heading(&entry));
    }
    if is_shared(project, declared) {
        comments.push("Shared by the members of a group.".into());
    }
    Some(paragraphs([block(&entry.to_string())].into_iter().chain(comments)))
}

fn comment_text(comment: &str) -> String {
    let block = comment.strip_prefix("/*").and_then(|rest| rest.strip_suffix("*/"));
    escaped(block.unwrap_or(comment.trim_start_matches('/')).trim())
}

fn line_ends(space: &str) -> usize {
    space.matches('\n').count().max(space.matches('\r').count())
}

/// The comments that have the lines right above a node to themselves.
fn comment_above(node: &SyntaxNode) -> String {
    let mut lines = Vec::new();
    let before = node.siblings_with_tokens(Direction::Prev).skip(1);
    for token in before.map_while(NodeOrToken::into_token) {
        let starts_line = token.prev_sibling_or_token().is_none_or(|before| {
            before.kind() == Kind::ByteOrderMark
                || before.as_token().is_some_and(|it| line_ends(it.text()) > 0)
        });
        match token.kind() {
            Kind::Comment if starts_line => lines.push(comment_text(token.text())),
            Kind::Whitespace if line_ends(token.text()) < 2 => {}
            _ => break,
        }
    }
    lines.reverse();
    lines.join("\n")
}

fn comment_after(node: &SyntaxNode) -> String {
    let after = node.siblings_with_tokens(Direction::Next).skip(1);
    let mut line = after
        .map_while(NodeOrToken::into_token)
        .take_while(|it| it.kind() != Kind::Whitespace || line_ends(it.text()) == 0);
    line.find(|it| it.kind() == Kind::Comment).map(|it| comment_text(it.text())).unwrap_or_default()
}

/// The comment above the lines of keys that this one is among.
fn heading(entry: &SyntaxNode) -> String {
    const MOST_SEARCHED: usize = 200;
    let is_gap = |it: &NodeOrToken<_, crate::syntax::SyntaxToken>| {
        it.as_token().is_some_and(|it| it.kind() == Kind::Whitespace && line_ends(it.text()) > 1)
    };
    let group = entry.siblings_with_tokens(Direction::Prev).take(MOST_SEARCHED);
    let first = group.take_while(|it| !is_gap(it)).filter_map(NodeOrToken::into_node).last();
    let comment = first.map(|first| comment_above(&first)).filter(|it| !it.is_empty());
    comment.map(|comment| format!("Under the comment: {comment}")).unwrap_or_default()
}

/// A list in which the uses in the declaring file come first.
fn users<'a>(project: &Project, title: &str, all: impl Iterator<Item = &'a Occurrence>) -> String {
    let mut all: Vec<_> = all.collect();
    all.sort_by_key(|found| found.symbol.file.as_ref() != Some(&found.path));
    let mut lines: Vec<_> =
        all.iter().take(MOST_USERS).filter_map(|it| user(project, it)).collect();
    if all.len() > MOST_USERS {
        lines.push(format!("{} more", all.len() - MOST_USERS));
    }
    if lines.is_empty() { String::new() } else { format!("**{title}**\n- {}", lines.join("\n- ")) }
}

/// "`Set` in `engage`, guard.ron:62".
fn user(project: &Project, found: &Occurrence) -> Option<String> {
    let (text, start) = (project.text(&found.path)?, found.range.start);
    let token = token_at(&project.syntax(&found.path)?, start)?;
    let mut calls = token.parent_ancestors().filter(|it| it.kind() != Kind::Field);
    let call = calls.find_map(|it| head(&it).filter(|name| name.text() != "Expr"));
    let [field, entry] = section(&token);
    let who = match (found.is_implied, token.kind()) {
        (true, Kind::String) => "the arena".into(),
        (true, _) => format!("{}, by default,", code(token.text())),
        _ => call.map_or("an expression".into(), |call| code(call.text())),
    };
    let place = entry.or(field).map(|it| format!(" in {}", code(&it.replace(['\n', '\r'], " "))));
    let file = escaped(&found.path.file_name()?.to_string_lossy());
    Some(format!("{who}{}, {file}:{}", place.unwrap_or_default(), line_ends(&text[..start]) + 1))
}
