//! What the text editor asks of the analysis. Offsets count the bytes of the document's text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use ronwood::tools::has_ending;
use serde_json::{Value, json};

use super::markup::runs;
use super::request::{Handler, Reply, Target, now, parse};
use crate::editing::{self, Completion, Edit, Piece};
use crate::format::format;
use crate::studio::problems::problem;
use crate::studio::workspace::Workspace;
use crate::syntax::SyntaxKind;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("text/marks", marks),
    ("text/complete", complete),
    ("text/hover", hover),
    ("text/signature", signature),
    ("text/definition", definition),
    ("text/name", name),
    ("text/rename", rename),
    ("text/fixes", fixes),
    ("text/fix", fix),
    ("text/format", reformat),
];

fn place(workspace: &Workspace, params: &Value) -> Result<(Target, PathBuf, usize), String> {
    let (target, path) = Target::of(workspace, params)?;
    Ok((target, path, parse(&params["offset"])?))
}

fn word(value: impl std::fmt::Debug) -> String {
    format!("{value:?}").to_lowercase()
}

/// The colours, of which a later one covers an earlier, and the mistakes.
fn marks(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path) = Target::of(workspace, &params)?;
    workspace.project.check(&path);
    let syntax = workspace.project.syntax(&path).filter(|_| has_ending(&path, ".ron"));
    let tokens = syntax.iter().flat_map(|root| root.descendants_with_tokens());
    let tokens = tokens.filter_map(|it| it.into_token()).filter_map(|token| {
        let colour = match token.kind() {
            SyntaxKind::Comment => "comment",
            SyntaxKind::String | SyntaxKind::OpenString => "text",
            SyntaxKind::Number => "number",
            SyntaxKind::Word if token.parent()?.kind() == SyntaxKind::Field => "port",
            SyntaxKind::Word => "node",
            _ => return None,
        };
        Some((Range::<usize>::from(token.text_range()), colour.to_owned()))
    });
    let names = editing::colours(&mut workspace.project, &path);
    let colours = tokens.chain(names.into_iter().map(|(range, colour)| (range, word(colour))));
    let colours: Vec<_> = colours.map(|(range, colour)| (range.start, range.end, colour)).collect();
    let problems = workspace.project.problems(&path);
    let problems: Vec<_> = problems.iter().map(|it| problem(workspace, it)).collect();
    now(json!({"colours": colours, "problems": problems}))
}

fn complete(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path, offset) = place(workspace, &params)?;
    let offer = |it: Completion| {
        let mut parts = vec![String::new()];
        for piece in &it.pieces {
            match (piece, parts.last_mut()) {
                (Piece::Text(text), Some(last)) => last.push_str(text),
                _ => parts.push(String::new()),
            }
        }
        json!({
            "label": it.label,
            "kind": word(it.kind),
            "detail": it.detail,
            "doc": runs(&it.doc),
            "range": [it.range.start, it.range.end],
            "parts": parts,
        })
    };
    let all = editing::completions(&mut workspace.project, &path, offset);
    now(all.into_iter().map(offer).collect::<Value>())
}

fn hover(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path, offset) = place(workspace, &params)?;
    let found = editing::hover(&mut workspace.project, &path, offset);
    now(found.map(|it| runs(&workspace.folder.shorten(&it.markdown))))
}

/// The call around the cursor: its usage in three parts, of which the second is the argument there.
fn signature(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path, offset) = place(workspace, &params)?;
    now(editing::signature_help(&mut workspace.project, &path, offset).map(|help| {
        let active = help.active.and_then(|index| help.parameters.get(index).cloned());
        let (Range { start, end }, doc) = active.unwrap_or((0..0, help.doc));
        let usage = [&help.usage[..start], &help.usage[start..end], &help.usage[end..]];
        json!({"usage": usage, "doc": runs(&doc)})
    }))
}

fn definition(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path, offset) = place(workspace, &params)?;
    let found = editing::definitions(&mut workspace.project, &path, offset);
    now(found.first().and_then(|it| {
        Some(json!({"path": workspace.folder.name(&it.path)?, "range": [it.range.start, it.range.end]}))
    }))
}

/// The name that a rename there would change.
fn name(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path, offset) = place(workspace, &params)?;
    now(editing::renamed_range(&mut workspace.project, &path, offset)?.1)
}

fn rename(workspace: &mut Workspace, params: Value) -> Reply {
    let (target, path, offset) = place(workspace, &params)?;
    let name: String = parse(&params["name"])?;
    let edits = editing::rename(&mut workspace.project, &path, offset, &name)?;
    apply(workspace, &target, &edits)
}

fn fixes_at(
    workspace: &mut Workspace,
    path: &Path,
    params: &Value,
) -> Result<Vec<editing::Fix>, String> {
    let [start, end] = parse(&params["range"])?;
    Ok(editing::fixes(&mut workspace.project, path, start..end))
}

fn fixes(workspace: &mut Workspace, params: Value) -> Reply {
    let (_, path) = Target::of(workspace, &params)?;
    now(fixes_at(workspace, &path, &params)?.into_iter().map(|it| it.title).collect::<Value>())
}

fn fix(workspace: &mut Workspace, params: Value) -> Reply {
    let (target, path) = Target::of(workspace, &params)?;
    let found = fixes_at(workspace, &path, &params)?;
    let found = found.iter().find(|it| params["title"] == it.title);
    apply(workspace, &target, &found.ok_or("that fix no longer applies")?.edits)
}

fn apply(workspace: &mut Workspace, target: &Target, edits: &[Edit]) -> Reply {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    edits.iter().for_each(|edit| by_file.entry(&edit.path).or_default().push(edit));
    let text_of = |path| workspace.project.text(path).unwrap_or_default();
    let edited = by_file
        .into_iter()
        .map(|(path, edits)| (path.clone(), editing::apply(&text_of(path), edits)));
    let texts: Vec<_> = edited.collect();
    now(workspace.change_all(texts, target.label())?)
}

fn reformat(workspace: &mut Workspace, params: Value) -> Reply {
    let (target, path) = Target::of(workspace, &params)?;
    let text = format(&path, workspace.document(&target.path)?.text()).map_err(|error| {
        let why = error.diagnostics().first().map_or(error.message(), |it| it.message());
        format!("it cannot be formatted: {why}")
    })?;
    now(workspace.change(&target.path, text, target.label())?)
}
