//! The parameters of the call that is being typed.

use std::ops::Range;
use std::path::Path;

use ronwood::tools::Wanted;

use super::cursor::Cursor;
use super::elements::{bytes, elements, head, is_node, label, token_at};
use super::{describe, manual};
use crate::analysis::{Probed, Project};
use crate::reference;
use crate::syntax::{SyntaxKind as Kind, SyntaxNode};

/// How a node, a function, a step or the like is called.
#[derive(Debug)]
pub struct SignatureHelp {
    /// `Wait(seconds, jitter?)`.
    pub usage: String,
    /// What it does, in Markdown.
    pub doc: String,
    /// Each parameter's place in `usage`, and its meaning in Markdown.
    pub parameters: Vec<(Range<usize>, String)>,
    /// The parameter that the cursor is at, if there is one.
    pub active: Option<usize>,
}

/// The innermost call around `offset`.
pub fn signature_help(project: &mut Project, path: &Path, offset: usize) -> Option<SignatureHelp> {
    let file = project.file(path)?;
    let cursor = Cursor::at(path, &file, offset)?;
    let (probed, mark) = (cursor.probe(project)?, cursor.word.start);
    let is_expression = probed.file.expressions.iter().any(|string| string.contains(&mark));
    let brackets = if is_expression { cursor.open_brackets() } else { Vec::new() };
    if let Some(((name, all), commas)) =
        brackets.iter().rev().find_map(|it| Some((it.function?, it.commas)))
    {
        let (usage, places) =
            usage(name, &all.iter().map(|&it| (it.into(), true)).collect::<Vec<_>>());
        return Some(SignatureHelp {
            usage,
            doc: manual::function(name).map(|row| row.meaning).unwrap_or_default(),
            parameters: places.into_iter().map(|place| (place, String::new())).collect(),
            active: (commas < all.len()).then_some(commas),
        });
    }

    let call = call_around(&probed, mark)?;
    let tasks = project.tasks(path);
    let is_node = head(&call.node).is_some_and(|name| is_node(&probed.file, &name));
    let node = reference::nodes(&tasks).into_iter().find(|it| is_node && it.name == call.owner);
    let doc_of = |(name, _): &(String, bool)| match &node {
        Some(node) => node.ports.iter().find(|port| port.name == name).map(describe::argument),
        None => manual::field(file.kind, call.owner, name).map(|row| row.meaning),
    };
    let (usage, places) = usage(call.owner, call.parameters);
    let docs = call.parameters.iter().map(|it| doc_of(it).unwrap_or_default());
    let doc = || manual::call(file.kind, call.owner).map(|row| row.meaning);
    Some(SignatureHelp {
        usage,
        doc: node.as_ref().map(describe::summary).or_else(doc).unwrap_or_default(),
        parameters: places.into_iter().zip(docs).collect(),
        active: call.active(mark),
    })
}

/// `Wait(seconds, jitter?)`, and the place of each parameter in that.
pub(super) fn usage(owner: &str, parameters: &[(String, bool)]) -> (String, Vec<Range<usize>>) {
    let (mut usage, mut places) = (owner.to_owned(), Vec::new());
    for (name, required) in parameters {
        usage += if places.is_empty() { "(" } else { ", " };
        let start = usage.len();
        usage.extend([name.as_str(), if *required { "" } else { "?" }]);
        places.push(start..usage.len());
    }
    (usage + if places.is_empty() { "" } else { ")" }, places)
}

/// A call, or the map of a subtree's arguments, with the parameters that the checker gives it.
pub(super) struct Call<'a> {
    pub node: SyntaxNode,
    pub owner: &'a str,
    pub parameters: &'a [(String, bool)],
}

/// The innermost one that has `mark` between its brackets.
pub(super) fn call_around(probed: &Probed, mark: usize) -> Option<Call<'_>> {
    let token = token_at(&probed.file.syntax, mark)?;
    let around =
        token.parent_ancestors().filter(|node| matches!(node.kind(), Kind::Call | Kind::Map));
    around.filter(|node| head(node).as_ref() != Some(&token)).find_map(|node| {
        probed.wanted.iter().find_map(|(range, wanted)| match wanted {
            Wanted::Arguments { owner, parameters } if *range == bytes(node.text_range()) => {
                Some(Call { node: node.clone(), owner, parameters })
            }
            _ => None,
        })
    })
}

impl Call<'_> {
    /// The parameter that the argument at `mark` is for. Among named arguments, a new one is for
    /// the first that is not given yet.
    pub fn active(&self, mark: usize) -> Option<usize> {
        let all: Vec<_> = elements(&self.node).collect();
        let position = all.iter().rposition(|it| bytes(it.text_range()).start <= mark)?;
        let names: Vec<_> = all.iter().map(|it| label(it).map(|(name, _)| name)).collect();
        let mut known = self.parameters.iter().map(|(name, _)| Some(name.clone()));
        match names.iter().any(Option::is_some) {
            true => (known.clone().position(|name| name == names[position]))
                .or_else(|| known.position(|name| !names.contains(&name))),
            false => (position < self.parameters.len()).then_some(position),
        }
    }
}
