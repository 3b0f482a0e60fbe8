//! What to say of the word under the pointer.

use std::ops::Range;
use std::path::Path;

use ronwood::tools::{TokenKind, Wanted};

use super::describe::{self, block, paragraphs};
use super::elements::{bytes, head, is_node, token_at};
use super::{expression, manual, signature};
use crate::analysis::{CheckedFile, Project};
use crate::reference;
use crate::syntax::{SyntaxKind as Kind, SyntaxToken};

/// Help on a word.
#[derive(Debug)]
pub struct Hover {
    /// The word.
    pub range: Range<usize>,
    /// The help, in which users' text is never markup.
    pub markdown: String,
}

/// Help on the node, name, function, step or field at `offset`.
pub fn hover(project: &mut Project, path: &Path, offset: usize) -> Option<Hover> {
    project.check_all();
    let file = project.file(path)?;
    let of_name = file.at(offset).find_map(|found| {
        let markdown = describe::symbol(project, path, &found.symbol)?;
        Some(Hover { range: found.range.clone(), markdown })
    });
    of_name.or_else(|| {
        let there = [Some(offset), offset.checked_sub(1)].into_iter().flatten();
        let mut there = there.filter_map(|offset| token_at(&file.syntax, offset));
        let token = there.find(|token| matches!(token.kind(), Kind::Word | Kind::String))?;
        if token.kind() == Kind::String {
            return in_expression(&file, &token, offset);
        }
        Some(Hover {
            range: bytes(token.text_range()),
            markdown: word(project, path, &file, &token)?,
        })
    })
}

fn in_expression(file: &CheckedFile, string: &SyntaxToken, offset: usize) -> Option<Hover> {
    let start = file.expressions.iter().find(|&it| *it == bytes(string.text_range()))?.start;
    let tokens = expression::tokens(string.text());
    let index = tokens.iter().position(|(kind, range)| {
        *kind == TokenKind::Word && (start + range.start..=start + range.end).contains(&offset)
    })?;
    let spelling = |index: usize| tokens.get(index).map(|(_, range)| &string.text()[range.clone()]);
    let markdown = match (spelling(index)?, spelling(index + 1)) {
        (word, Some("(")) => expression::function(word).map(|it| describe::function(it.0, it.1))?,
        (word, _) => expression::keyword(word)?.into(),
    };
    Some(Hover { range: start + tokens[index].1.start..start + tokens[index].1.end, markdown })
}

fn word(
    project: &mut Project,
    path: &Path,
    file: &CheckedFile,
    word: &SyntaxToken,
) -> Option<String> {
    let (tasks, parent) = (project.tasks(path), word.parent()?);
    let node = |name: &SyntaxToken| {
        let mut all = reference::nodes(&tasks).into_iter();
        all.find(|node| node.name == name.text()).filter(|_| is_node(file, name))
    };
    let is_field = parent.kind() == Kind::Field;
    let call = if is_field { parent.parent()? } else { parent };
    if let Some(node) = head(&call).as_ref().and_then(node) {
        return match is_field {
            true => node.ports.iter().find(|it| it.name == word.text()).map(describe::argument),
            false => Some(describe::node(&node)),
        };
    }
    let probed = project.probe(path, word.text_range().start().into())?;
    let (owner, parameters) = probed.wanted.iter().find_map(|(range, wanted)| match wanted {
        Wanted::Arguments { owner, parameters }
            if range.start == bytes(call.text_range()).start =>
        {
            Some((owner, parameters))
        }
        _ => None,
    })?;
    let row = match is_field {
        true => manual::field(file.kind, owner, word.text()),
        false => manual::call(file.kind, owner),
    };
    let usage = (!is_field || row.is_none()).then(|| block(&signature::usage(owner, parameters).0));
    Some(paragraphs(usage.into_iter().chain(row.map(|row| row.meaning))))
}
