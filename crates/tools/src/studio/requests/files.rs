//! Opening, changing, undoing and saving, for every kind of file.

use serde_json::{Value, json};

use super::request::{Handler, Reply, Target, now, parse};
use crate::studio::document::{Document, Late, OnDisk};
use crate::studio::history::Direction;
use crate::studio::problems::kind_name;
use crate::studio::templates::{Template, reference};
use crate::studio::workspace::Workspace;

pub const REQUESTS: &[(&str, Handler)] = &[
    ("open", open),
    ("create", create),
    ("change", change),
    ("undo", |workspace, params| now(workspace.step(&name(&params)?, Direction::Undo)?)),
    ("redo", |workspace, params| now(workspace.step(&name(&params)?, Direction::Redo)?)),
    ("save", |workspace, params| now(workspace.save(&name(&params)?)?)),
    ("revert", |workspace, params| now(workspace.revert(&name(&params)?)?)),
    ("reference", |_, params| now(reference(&name(&params)?, &parse::<String>(&params["to"])?))),
    ("compare", compare),
    ("resolve", resolve),
];

fn name(params: &Value) -> Result<String, String> {
    parse(&params["path"])
}

/// page/protocol.d.ts describes it.
pub fn describe(name: &str, document: &Document) -> Value {
    let next = |direction| document.history.next(direction).map(|label| &label.text);
    let conflict = document.conflict.as_ref().map(|disk| match disk {
        OnDisk::Text(..) => "changed",
        OnDisk::Missing => "deleted",
        OnDisk::Unreadable(..) => "unreadable",
    });
    json!({
        "path": name,
        "kind": kind_name(document.kind),
        "version": document.version,
        "text": document.text(),
        "unsaved": document.is_unsaved(),
        "undo": next(Direction::Undo),
        "redo": next(Direction::Redo),
        "read_only": document.read_only(),
        "conflict": conflict,
        "draft_error": document.draft_error,
    })
}

fn open(workspace: &mut Workspace, params: Value) -> Reply {
    let name = name(&params)?;
    now(describe(&name, workspace.open(&name)?))
}

fn create(workspace: &mut Workspace, params: Value) -> Reply {
    let name = name(&params)?;
    let (kind, text) = parse::<Template>(&params)?.fill(&name)?;
    now(workspace.create(&name, kind, text)?)
}

/// Gives the new version, or null if the page's text began from an older one.
fn change(workspace: &mut Workspace, params: Value) -> Reply {
    let target: Target = parse(&params)?;
    if workspace.document(&target.path)?.version != target.version {
        return now(Value::Null);
    }
    workspace.change(&target.path, parse(&params["text"])?, target.label())?;
    now(workspace.document(&target.path)?.version)
}

/// What each side of a conflict has changed.
fn compare(workspace: &mut Workspace, params: Value) -> Reply {
    let document = workspace.document(&name(&params)?)?;
    // A page with typing that came too late has a conflict of its own, with the document.
    let typed: Option<Late> = parse(&params["typed"])?;
    let (base, mine, theirs) = match &typed {
        Some(Late { base, text }) => (&**base, &**text, document.text()),
        None => {
            let disk = document.conflict.as_ref().and_then(OnDisk::text);
            (document.saved().unwrap_or_default(), document.text(), disk.unwrap_or_default())
        }
    };
    let merged = diffy::merge(base, mine, theirs).ok();
    now(json!({"mine": diff(base, mine), "theirs": diff(base, theirs), "merged": merged}))
}

/// Lines, each with its mark: `@` for the number of the next line, or `+`, `-` or a space.
fn diff(old: &str, new: &str) -> Vec<(char, String)> {
    let mut lines = Vec::new();
    for hunk in diffy::DiffOptions::new().set_context_len(2).create_patch(old, new).hunks() {
        lines.push(('@', hunk.new_range().start().to_string()));
        lines.extend(hunk.lines().iter().map(|line| match line {
            diffy::Line::Context(text) => (' ', text.trim_end().into()),
            diffy::Line::Delete(text) => ('-', text.trim_end().into()),
            diffy::Line::Insert(text) => ('+', text.trim_end().into()),
        }));
    }
    lines
}

fn resolve(workspace: &mut Workspace, params: Value) -> Reply {
    let (name, choice) = (name(&params)?, parse(&params["keep"])?);
    match parse(&params["typed"])? {
        Some(late) => now(workspace.resolve_late(&name, late, choice)?),
        None => now(workspace.resolve(&name, choice)?),
    }
}
